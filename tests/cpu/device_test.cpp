#include "core/run/selftest.h"
#include "core/scenario/generate.h"
#include "core/support/half.h"
#include "tests/cpu/runs.h"

#include <gmock/gmock.h>

namespace dxlens::cpu {
namespace {

using test::CpuBench;
using test::scenariosIn;
using testing::HasSubstr;

TEST(ReferenceDevice, GivesTheResultsOfD3D12BeforeAndAfterPatches) {
    for (const std::string& file : scenariosIn({"run", "spirv", "cpu"})) {
        const CpuBench bench(file);
        if (bench.scenario.expectations.empty())
            continue;
        EXPECT_EQ(bench.unmet(), "") << file;
        for (const std::string& pass : run::passesThatSuit(bench.scenario))
            EXPECT_EQ(bench.unmet({}, pass), "") << file << " after " << pass;
    }
}

TEST(ReferenceDevice, GivesTheSameBitsOnAnyNumberOfThreadsAndUnderTheSanitizer) {
    for (const std::string& file : scenariosIn({"run", "faults"})) {
        const CpuBench bench(file);
        const run::RunResult alone = bench.run({.sanitizes = true, .threads = 1});
        const run::RunResult together = bench.run({.sanitizes = true, .threads = 5});
        EXPECT_EQ(alone.outputs, together.outputs) << file;
        EXPECT_EQ(alone.faults, together.faults) << file;
        EXPECT_EQ(alone.outputs, bench.run({.threads = 3}).outputs) << file;
    }
}

TEST(ReferenceDevice, GivesTheSameResultsAtEveryWaveSize) {
    for (const std::string& file : scenariosIn({"run"}))
        for (const uint32_t lanes : {4U, 128U})
            EXPECT_EQ(CpuBench(file).unmet({.waveSize = lanes}), "") << file << " with " << lanes;
}

TEST(ReferenceDevice, RunsEveryFeatureOrRefusesItByName) {
    std::vector<std::string> refusals;
    for (const std::string& file : test::dataFiles("features")) {
        const std::vector<dxil::ShaderPtr> shaders = {test::loadShader(file)};
        auto generated = llvm::expectedToOptional(scenario::generateScenario(shaders, {}));
        if (auto* draw = generated ? std::get_if<scenario::Draw>(&generated->work) : nullptr)
            draw->target = {16, 16};
        else if (auto* trace = generated ? std::get_if<scenario::Trace>(&generated->work) : nullptr)
            trace->size = {8, 8, 1};
        else if (auto* dispatch = generated ? std::get_if<scenario::Dispatch>(&generated->work) : nullptr)
            dispatch->groups = {2, 1, 1};
        const auto program = generated ? llvm::expectedToOptional(run::prepare(*generated, shaders)) : std::nullopt;
        if (const std::string error = program ? test::errorOf(runProgram(*program, {.sanitizes = true})) : "";
            !error.empty())
            refusals.push_back(error);
    }
    EXPECT_THAT(refusals, testing::ElementsAre(HasSubstr("SV_InnerCoverage needs")));
}

TEST(ReferenceDevice, CanBeCancelled) {
    const CpuBench bench("examples/terrain_quads.run.json");
    EXPECT_EQ(test::errorOf(bench.tryToRun({.onProgress = [](double) { return false; }})), "the run was cancelled");
}

TEST(Halves, RoundTripAndRoundToEven) {
    for (uint32_t bits = 0; bits < 0x10000; ++bits) {
        if ((bits & 0x7FFF) > 0x7C00)
            continue;
        ASSERT_EQ(toHalf(fromHalf(bits)), bits);
        ASSERT_EQ(toHalfTowardsZero(fromHalf(bits)), bits);
        if ((bits & 0x7FFF) < 0x7BFF) {
            const float between = (fromHalf(bits) + fromHalf(bits + 1)) / 2;
            ASSERT_EQ(toHalf(between), bits + bits % 2);
            ASSERT_EQ(toHalfTowardsZero(between), bits);
        }
    }
    EXPECT_EQ(toHalf(65520), 0x7C00U);
    EXPECT_EQ(toHalfTowardsZero(1e30F), 0x7BFFU);
}

}  // namespace
}  // namespace dxlens::cpu
