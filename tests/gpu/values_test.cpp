#include "core/gpu/resources.h"
#include "core/run/messages.h"
#include "core/spirv/translate.h"
#include "tests/gpu/runs.h"

#include <gmock/gmock.h>

// The scenarios in tests/data/spirv hold D3D12's values. These tests run them on devices with other abilities.
namespace dxlens::scenario {
namespace {

using spirv::Feature;
using test::abilitiesOf;
using test::Bench;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Values, ComputedOffsetsNeedNoExtension) {
    const Bench bench("spirv/offsets.run.json");
    abilitiesOf(bench).maintenance8.maintenance8 = VK_FALSE;
    EXPECT_EQ(bench.unmet(bench.run()), "");
}

TEST(Values, AModuleAsksForTheShadersDenormalMode) {
    const auto featuresOf = [](std::string_view name) {
        return test::valueOf(spirv::translate(*test::loadShader(name))).features;
    };
    EXPECT_THAT(featuresOf("spirv/denormals.any.dxil"), ElementsAre(Feature::ShaderInt64));
    EXPECT_THAT(featuresOf("spirv/denormals.preserve.dxil"), Contains(Feature::ShaderDenormPreserveFloat32));
    EXPECT_THAT(featuresOf("spirv/denormals.ftz.dxil"), Contains(Feature::ShaderDenormFlushToZeroFloat32));
    EXPECT_THAT(featuresOf("run/cs_double.cs.dxil"), Contains(Feature::ShaderDenormPreserveFloat64));
    EXPECT_THAT(featuresOf("run/cs_16bit.cs.dxil"), Contains(Feature::ShaderDenormPreserveFloat16));
}

TEST(Values, ADenormalModeThatTheDeviceLacksIsACaveat) {
    const auto resultOf = [](const std::string& name) {
        const Bench bench(std::vector{name});
        abilitiesOf(bench).limits12.shaderDenormPreserveFloat32 = VK_FALSE;
        abilitiesOf(bench).limits12.shaderDenormFlushToZeroFloat32 = VK_FALSE;
        return test::valueOf(run::decode<run::RunResult>(encode(bench.run())));
    };
    EXPECT_THAT(resultOf("spirv/denormals.any.dxil").caveats, IsEmpty());
    EXPECT_THAT(resultOf("spirv/denormals.preserve.dxil").caveats,
                ElementsAre(HasSubstr("preserve denormals in 32-bit floats")));
    EXPECT_THAT(resultOf("spirv/denormals.ftz.dxil").caveats, ElementsAre(HasSubstr("flush denormals to zero")));
}

TEST(Values, OtherGapsOfTheDeviceAreCaveats) {
    const Bench lines("spirv/diamond.run.json");
    abilitiesOf(lines).lines.bresenhamLines = VK_FALSE;
    EXPECT_THAT(lines.run().caveats, ElementsAre(HasSubstr("lacks bresenhamLines")));

    const Bench textures("run/cs_texture_load.run.json");
    abilitiesOf(textures).robustness.robustImageAccess2 = VK_FALSE;
    EXPECT_THAT(textures.run().caveats, ElementsAre(HasSubstr("lacks robustImageAccess2")));
}

TEST(Values, AMinimumPrecisionStoreWithoutASignIsACaveat) {
    const Bench bench(std::vector<std::string>{"verdict_edges/narrow_store.cs.dxil"});
    EXPECT_THAT(bench.run().caveats, ElementsAre(HasSubstr("min16uint")));
}

TEST(Values, MoreOutputsThanTheDevicePromisesAreACaveat) {
    const Bench bench(std::vector<std::string>{"features/full_signature.vs.dxil", "features/full_signature.ps.dxil"});
    uint32_t& limit = abilitiesOf(bench).properties.properties.limits.maxVertexOutputComponents;
    limit = 128;
    EXPECT_THAT(bench.run().caveats, IsEmpty());
    limit = 124;
    EXPECT_THAT(bench.run().caveats, ElementsAre(HasSubstr("vertex shader has 128 output components")));
}

TEST(Values, ASamplerWithoutNormalizedCoordinatesIsRefused) {
    const Bench bench("spirv/offsets.run.json");
    gpu::Resources resources(*bench.device, bench.scenario);
    EXPECT_THAT(test::errorOf(resources.addSampler({.flags = 2})), HasSubstr("NON_NORMALIZED_COORDINATES"));
}

TEST(Values, OutputsThatGoNowhereAreCaveats) {
    EXPECT_THAT(Bench("spirv/last_vertex.run.json").run().caveats, ElementsAre(HasSubstr("Stream 1")));
    Bench depth("spirv/layers.run.json");
    EXPECT_THAT(depth.run().caveats, IsEmpty());
    std::get<Draw>(depth.scenario.work).testsDepth = false;
    EXPECT_THAT(depth.run().caveats, ElementsAre(HasSubstr("SV_Depth was not examined")));
}

TEST(Values, WideAtomicsOnAHeapsTextureNeedItsFormat) {
    Bench bench("spirv/wide.run.json");
    bench.scenario.resources["Summed"] = Texture{.format = Format::R32U};
    EXPECT_THAT(test::errorOf(run::prepare(bench.scenario, bench.shaders)), HasSubstr("give 'Summed' the format r64u"));

    const Bench generated(std::vector<std::string>{"spirv/wide.cs.dxil"});
    EXPECT_GT(toDouble(generated.run().find(generated.scenario.heap[3].resource)->values.at(0)), 0xFFFFFFFF);
}

TEST(Values, AWaveSizeThatAStageCannotSetIsRefused) {
    Bench bench("run/cs_counter.run.json");
    VkPhysicalDeviceVulkan13Properties& limits = abilitiesOf(bench).limits13;
    dxil::Shader shader = *bench.shaders.front();
    shader.entries.front().waveSize.min = limits.maxSubgroupSize;
    bench.shaders = {std::make_shared<const dxil::Shader>(shader)};
    limits.maxSubgroupSize *= 2;
    limits.requiredSubgroupSizeStages = 0;
    EXPECT_THAT(test::errorOf(gpu::run(*bench.device, bench.prepare())), HasSubstr("cannot set in this stage"));
}

}  // namespace
}  // namespace dxlens::scenario
