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
                                         "spirv/ends.run.json"),
                         [](const auto& info) { return test::testName(info.param); });

ByteBuffer& bytesAt(Bench& bench, dxil::ResourceClass resourceClass, uint32_t index) {
    const View& view = bench.scenario.bindings.at({resourceClass, 0, index});
    return std::get<Buffer>(bench.scenario.resources.at(view.resource)).data.bytes;
}

TEST(BoundBuffers, AnIndexWhoseOffsetWrapsAroundIsPastTheEnd) {
    Bench bench("run/cs_buffer_raw_structured.run.json");
    // Each item's `link` indexes OutItems, and 36 times 2^30 is 0 in 32 bits.
    constexpr uint32_t kLink = 1U << 30;
    ByteBuffer& items = bytesAt(bench, dxil::ResourceClass::Srv, 1);
    for (size_t offset = 0; offset < items.size(); offset += sizeof kLink)
        std::memcpy(&items[offset], &kLink, sizeof kLink);
    EXPECT_FALSE(bench.run().find(bench.scenario.bindings.at({dxil::ResourceClass::Uav, 0, 1}).resource)->hasChanged);
}

TEST(BoundBuffers, EndAtTheSameWordAsThoseThatGoByAddress) {
    for (const char* file : {"run/cs_buffer_raw_structured.run.json", "run/cs_cbuffer_packing.run.json"}) {
        Bench bench(file);
        const run::RunResult whole = bench.run();
        for (const auto& [place, view] : bench.scenario.bindings)
            if (ByteBuffer& bytes = bytesAt(bench, place.resourceClass, place.index);
                place.resourceClass != dxil::ResourceClass::Uav)
                bytes.resize(view.offset + (bytes.size() - view.offset) / 32 * 16 + 4);
        const run::RunResult bound = bench.run();
        abilitiesOf(bench).robustness.robustBufferAccess2 = VK_FALSE;
        EXPECT_EQ(bench.differences(bound, bench.run()), "") << file;
        EXPECT_NE(bench.differences(bound, whole), "") << file;
    }
}

TEST(OtherDevices, QuadsAreMadeFromRowsOfFour) {
    const Bench bench("spirv/offsets.run.json");
    abilitiesOf(bench).computeDerivatives.computeDerivativeGroupQuads = VK_FALSE;
    EXPECT_EQ(bench.unmet(bench.run()), "");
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
