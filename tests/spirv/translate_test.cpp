#include "core/spirv/translate.h"

#include "core/input/input.h"
#include "core/ir/builder.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <random>

namespace dxlens::spirv {
namespace {

using test::errorOf;
using test::loadShader;
using test::valueOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::vector<Feature> featuresOf(std::string_view name) {
    return valueOf(translate(*loadShader(name))).features;
}

TEST(Translate, AsksOnlyForTheFeaturesThatTheCodeUses) {
    EXPECT_THAT(featuresOf("run/cs_int_bits.cs.dxil"), testing::ElementsAre(Feature::ShaderInt64));
    EXPECT_THAT(featuresOf("run/cs_double.cs.dxil"), Contains(Feature::ShaderFloat64));
    EXPECT_THAT(featuresOf("features/ray_query.cs.dxil"), Contains(Feature::RayQuery));
    EXPECT_THAT(featuresOf("run/rt_demo.lib.dxil"),
                testing::AllOf(Contains(Feature::RayTracingPipeline), Not(Contains(Feature::RayQuery))));
    EXPECT_EQ(nameOf(Feature::MeshShader), "meshShader");
}

TEST(Translate, GivesResourcesConsecutiveDescriptorsByDefault) {
    const dxil::ShaderPtr shader = loadShader("run/cs_buffer_typed.cs.dxil");
    const Translation translation = valueOf(translate(*shader));
    ASSERT_EQ(translation.resources.size(), shader->resources.size());
    uint32_t next = 1;
    for (const auto& [resource, source] : translation.resources) {
        EXPECT_EQ(source.range.first, next);
        next += resource->count;
    }
}

TEST(Translate, LocatesEachUsedResourceOnce) {
    const dxil::ShaderPtr library = loadShader("run/rt_table_unbounded.lib.dxil");
    std::vector<std::string> asked;
    const auto locate = [&](const dxil::Shader&, const dxil::Resource& resource) -> Expected<ResourceSource> {
        asked.push_back(resource.name);
        return ResourceSource{};
    };
    valueOf(translate(*library, *library->findEntry("Hit"), {.locate = locate}));
    EXPECT_THAT(asked, testing::UnorderedElementsAre("Record", "Bounded", "First", "Rest"));
}

TEST(Translate, PassesOnTheLocatorsError) {
    const auto locate = [](const dxil::Shader&, const dxil::Resource&) -> Expected<ResourceSource> {
        return failure("nothing is bound");
    };
    EXPECT_THAT(errorOf(translate(*loadShader("run/cs_int_bits.cs.dxil"), {.locate = locate})),
                testing::EndsWith("cs_int_bits.cs.dxil: main: nothing is bound"));
}

TEST(Translate, FindsCalleesInOtherLibraries) {
    const dxil::ShaderPtr caller = loadShader("spirv/linked.lib.dxil");
    EXPECT_THAT(errorOf(translate(*caller)), HasSubstr("it calls Weigh, which no given library defines"));
    EXPECT_EQ(errorOf(translate(*caller, {.libraries = {loadShader("spirv/linked.callee.lib.dxil")}})), "");
}

TEST(Translate, RefusesRecursion) {
    dxil::Shader shader = *loadShader("run/cs_int_bits.cs.dxil");
    const ir::FunctionId main = shader.entry().function;
    ir::Builder(shader.module, shader.module.instructions(main).front()).call(main, {});
    EXPECT_THAT(errorOf(translate(shader)), HasSubstr("recursion"));
}

TEST(Translate, OutputGrowsLinearly) {
    const auto wordsPerValue = [](std::string_view name) {
        const dxil::ShaderPtr shader = loadShader(name);
        return static_cast<double>(valueOf(translate(*shader)).words.size()) / shader->module.valueCount();
    };
    EXPECT_LT(wordsPerValue("large/uber_x10.ps.dxil"), 1.25 * wordsPerValue("large/uber_x1.ps.dxil"));
}

TEST(Translate, SurvivesFlippedBits) {
    std::mt19937 random(3);
    size_t translated = 0;
    for (const char* name :
         {"run/cs_flow_nested.cs.dxil", "run/cs_texture_sample.cs.dxil", "run/rt_every_stage.lib.dxil",
          "run/tess_tri_dynamic_index.hs.dxil", "run/mesh_amplification.ms.dxil"}) {
        const ByteBuffer original = valueOf(readFile(test::dataPath(name)));
        for (uint32_t round = 0; round < 100; ++round) {
            ByteBuffer bytes = original;
            bytes[bytes.size() - 1 - random() % (bytes.size() / 3)] ^= 1U << random() % 8;
            Expected<input::InputFile> file = input::loadBytes(name, bytes);
            const std::string refusal = file ? errorOf(translate(*file->shaders.at(0))) : errorOf(file.takeError());
            if (refusal.empty())
                ++translated;
            else
                EXPECT_THAT(refusal, testing::StartsWith(name));
        }
    }
    EXPECT_GT(translated, 0);
}

}  // namespace
}  // namespace dxlens::spirv
