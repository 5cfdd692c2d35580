#include "tests/gpu/runs.h"

#include <gmock/gmock.h>

// Takes features and limits away from the device, to reach the code that other devices need.
namespace dxlens::scenario {
namespace {

using test::abilitiesOf;
using test::Bench;
using testing::Contains;
using testing::HasSubstr;

class WithoutOwnBindings : public testing::TestWithParam<std::string> {};

TEST_P(WithoutOwnBindings, BuffersGoByAddress) {
    const Bench bench(GetParam());
    abilitiesOf(bench).robustness.robustBufferAccess2 = VK_FALSE;
    EXPECT_EQ(bench.unmet(bench.run()), "");
}

INSTANTIATE_TEST_SUITE_P(Scenarios, WithoutOwnBindings,
                         testing::Values("run/cs_16bit.run.json", "run/cs_atomics.run.json",
                                         "run/cs_buffer_raw_structured.run.json", "run/cs_buffer_typed.run.json",
                                         "run/cs_cbuffer_packing.run.json", "run/cs_int64.run.json",
                                         "spirv/ends.run.json", "spirv/bounds.run.json"),
                         [](const auto& info) { return test::testName(info.param); });

TEST(OtherDevices, QuadsAreMadeFromRowsOfFour) {
    for (const char* file : {"spirv/offsets.run.json", "spirv/quads.run.json"}) {
        const Bench bench(file);
        abilitiesOf(bench).computeDerivatives.computeDerivativeGroupQuads = VK_FALSE;
        EXPECT_EQ(bench.unmet(bench.run()), "") << file;
    }
}

TEST(OtherDevices, LanesThatMayStayApartAreACaveat) {
    const Bench bench("run/cs_wave.run.json");
    abilitiesOf(bench).reconvergence.shaderMaximalReconvergence = VK_FALSE;
    EXPECT_THAT(bench.run().caveats, Contains(HasSubstr("lacks shaderMaximalReconvergence")));
}

TEST(OtherDevices, ALimitThatIsTooLowIsNamed) {
    using Limits = VkPhysicalDeviceLimits;
    const std::tuple<const char*, uint32_t Limits::*, const char*> cases[] = {
        {"run/cs_groupshared.run.json", &Limits::maxComputeSharedMemorySize, "maxComputeSharedMemorySize"},
        {"run/cs_texture_load.run.json", &Limits::maxPerStageDescriptorSampledImages, "SampledImages"},
        {"run/draw_interpolation.run.json", &Limits::maxFragmentInputComponents, "maxFragmentInputComponents"},
        {"run/draw_interpolation.run.json", &Limits::maxFramebufferWidth, "maxFramebufferWidth"},
        {"run/draw_gs_sprites.run.json", &Limits::maxGeometryOutputVertices, "maxGeometryOutputVertices"},
        {"run/tess_tri_affine.run.json", &Limits::maxTessellationPatchSize, "maxTessellationPatchSize"},
        {"run/tess_clip_distance.run.json", &Limits::maxClipDistances, "maxClipDistances"}};
    for (const auto& [file, limit, name] : cases) {
        const Bench bench(file);
        abilitiesOf(bench).properties.properties.limits.*limit = 0;
        EXPECT_THAT(test::errorOf(gpu::run(*bench.device, bench.prepare())), HasSubstr(name));
    }
}

TEST(OtherDevices, AStageThatCannotWriteIsRefused) {
    const Bench bench("run/tess_tri_affine.run.json");
    abilitiesOf(bench).base.features.vertexPipelineStoresAndAtomics = VK_FALSE;
    EXPECT_THAT(test::errorOf(gpu::run(*bench.device, bench.prepare("urb"))),
                HasSubstr("needs vertexPipelineStoresAndAtomics"));
}

}  // namespace
}  // namespace dxlens::scenario
