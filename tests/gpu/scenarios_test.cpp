#include "core/run/selftest.h"
#include "core/scenario/limits.h"
#include "core/support/files.h"
#include "tests/gpu/runs.h"

#include <bit>
#include <gmock/gmock.h>

namespace dxlens::scenario {
namespace {

using test::Bench;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> scenarioFiles() {
    std::vector<std::string> files = test::dataFiles("run", kFileSuffix);
    for (const char* folder : {"spirv", "own_data"})
        llvm::append_range(files, test::dataFiles(folder, kFileSuffix));
    return files;
}

class Corpus : public testing::TestWithParam<std::string> {};

TEST_P(Corpus, GivesTheResultsOfD3D12BeforeAndAfterItsPatches) {
    const Bench bench(GetParam());
    ASSERT_FALSE(bench.scenario.expectations.empty());
    const run::RunResult original = bench.run();
    EXPECT_EQ(bench.unmet(original), "");
    for (const std::string& pass : run::passesThatSuit(bench.scenario)) {
        const run::RunResult patched = bench.run(pass);
        EXPECT_EQ(bench.unmet(patched, pass), "") << pass;
        EXPECT_EQ(bench.differences(original, patched, pass), "") << pass;
    }
}

INSTANTIATE_TEST_SUITE_P(Scenarios, Corpus, testing::ValuesIn(scenarioFiles()),
                         [](const auto& info) { return test::testName(info.param); });

class Example : public testing::TestWithParam<std::string> {};

TEST_P(Example, DrawsAPictureThatItsPatchKeeps) {
    const Bench bench(GetParam());
    const run::RunResult original = bench.run();
    EXPECT_GT(test::looksOf(original).coverage, 0.25);
    EXPECT_GT(test::looksOf(original).colours, 300U);
    const std::string pass = run::passesThatSuit(bench.scenario).back();
    EXPECT_EQ(bench.differences(original, bench.run(pass), pass), "");
}

INSTANTIATE_TEST_SUITE_P(Scenarios, Example, testing::ValuesIn(test::dataFiles("examples", kFileSuffix)),
                         [](const auto& info) { return test::testName(info.param); });

TEST(Run, NamesItsDeviceAndTakesTime) {
    const Bench bench("run/cs_counter.run.json");
    const run::RunResult result = bench.run();
    EXPECT_EQ(result.device, bench.device->name());
    EXPECT_EQ(result.milliseconds.value_or(0) > 0, bench.device->timestampBits() > 0);
    EXPECT_TRUE(result.find("Log")->isWritten);
    EXPECT_FALSE(result.find("In")->isWritten);
}

TEST(Run, ReadsBackTheHullEntryWithItsFactorsInReverse) {
    const run::RunResult result = Bench("run/tess_quad_factors.run.json").run("urb");
    ASSERT_FALSE(result.urbEntries.empty());
    std::vector<float> factors;
    for (size_t dword = 2; dword < 8; ++dword)
        factors.push_back(std::bit_cast<float>(result.urbEntries[0].at(dword)));
    EXPECT_THAT(factors, ElementsAre(4, 3, 6, 4, 3, 2));
    EXPECT_EQ(result.find("Urb"), nullptr);
}

TEST(Run, GivesEachInstanceItsOwnEntries) {
    const run::RunResult result = Bench("examples/terrain_quads.run.json").run("urb");
    ASSERT_EQ(result.urbEntries.size(), 64U);
    EXPECT_NE(result.urbEntries[0], result.urbEntries[27]);
}

TEST(Run, ListsTheRecordsOfOneRay) {
    Bench bench("examples/path_tracer.run.json");
    auto& trace = std::get<Trace>(bench.scenario.work);
    trace.size = {9, 9, 1};
    const auto visitsOf = [&](Extent ray) {
        std::vector<std::string> visits;
        for (const run::RecordVisit& visit : test::valueOf(gpu::run(*bench.device, bench.prepare(), ray)).visits) {
            if (visit.stage != dxil::Stage::Intersection)
                visits.push_back(visit.record.label());
        }
        return visits;
    };
    EXPECT_THAT(visitsOf({4, 0, 0}), ElementsAre("raygen record 0", "miss record 0"));
    EXPECT_THAT(visitsOf({4, 4, 0}),
                ElementsAre("raygen record 0", "hit record 3", "callable record 0", "miss record 1"));
}

TEST(Run, GivesTheDevicesStackSizeOfEachShader) {
    std::vector<std::string> names;
    for (const run::StackSize& size : Bench("run/rt_const_single.run.json").run().stackSizes)
        names.push_back(size.name);
    EXPECT_THAT(names, testing::IsSupersetOf({"RayGen", "Miss"}));
}

TEST(Run, RefusesARecursionDeeperThanTheDevices) {
    Bench bench("run/rt_recursion.run.json");
    const uint32_t depth = bench.device->features().rayLimits.maxRayRecursionDepth + 1;
    bench.scenario.application.subobjects = {
        {.kind = raytracing::SubobjectKind::PipelineConfig, .name = "Deep", .maxRecursionDepth = depth}};
    EXPECT_THAT(test::errorOf(gpu::run(*bench.device, bench.prepare())),
                HasSubstr(text("Deep asks for a recursion depth of {}", depth)));
}

TEST(Run, RefusesMoreDescriptorsThanTheLimit) {
    Bench bench("run/cs_counter.run.json");
    bench.scenario.heap.resize(kMaxDescriptors);
    EXPECT_THAT(test::errorOf(gpu::run(*bench.device, bench.prepare())),
                HasSubstr("takes the run past 1000000 descriptors; use lower registers, or shorten the heaps"));
}

TEST(Run, NamesAWaveSizeThatTheDeviceLacks) {
    Bench bench("run/cs_counter.run.json");
    dxil::Shader shader = *bench.shaders.front();
    shader.entries.front().waveSize.min = 2 * bench.device->features().limits13.maxSubgroupSize;
    bench.shaders = {std::make_shared<const dxil::Shader>(shader)};
    EXPECT_THAT(test::errorOf(gpu::run(*bench.device, bench.prepare())),
                HasSubstr("cs_counter.cs.dxil: it asks for waves of"));
}

}  // namespace
}  // namespace dxlens::scenario
