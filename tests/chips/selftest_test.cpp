#include "core/report/selftest.h"
#include "core/run/messages.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::run {
namespace {

using testing::HasSubstr;

Expected<RunResult> crashWhileCompiling(const RunRequest&, const scenario::Scenario&,
                                        std::span<const dxil::ShaderPtr>) {
    return crashFailure("Aborted", "last words", Phase::Compiling);
}

TEST(SelfTest, ReportsACrashWithItsPhase) {
    const std::vector<Trial> trials =
        tryScenario(test::dataPath("run/cs_counter.run.json"), {}, {}, crashWhileCompiling);
    ASSERT_EQ(trials.size(), 1U);
    EXPECT_THAT(report::selfTestRow(trials[0]), testing::ContainsRegex("cs_counter +. original . failed"));
    const std::string ending = report::selfTestEnding(trials);
    EXPECT_THAT(ending, HasSubstr("1 failed."));
    EXPECT_THAT(ending, HasSubstr("crashed (Aborted) while the driver was compiling the pipeline"));
    EXPECT_THAT(ending, HasSubstr("\n    last words\n"));
}

TEST(SelfTest, DoesNotTryWhatTheDeviceLacks) {
    const std::vector<Trial> trials = tryScenario(test::dataPath("examples/meshlet_culling.run.json"), {},
                                                  {.gaps = {"mesh shaders"}}, crashWhileCompiling);
    ASSERT_EQ(trials.size(), 1U);
    EXPECT_EQ(trials[0].outcome, TrialOutcome::Unsupported);
}

TEST(SelfTest, AMissingFeatureIsNoFailure) {
    const auto lacking = [](const auto&...) -> Expected<RunResult> {
        return within("cs_counter.cs.dxil", shortfallFailure("it needs shaderFloat64, which the device lacks"));
    };
    const std::vector<Trial> trials = tryScenario(test::dataPath("run/cs_counter.run.json"), {}, {}, lacking);
    ASSERT_EQ(trials.size(), 1U);
    EXPECT_EQ(trials[0].outcome, TrialOutcome::Unsupported);
    EXPECT_THAT(report::selfTestEnding(trials), HasSubstr("it needs shaderFloat64"));
}

TEST(SelfTest, PassesNothingOnADeviceThatWritesNothing) {
    const auto idle = [](const auto&...) -> Expected<RunResult> { return RunResult(); };
    const std::vector<Trial> trials = tryScenario(test::dataPath("examples/terrain_quads.run.json"), {}, {}, idle);
    ASSERT_EQ(trials.size(), 3U);
    for (const Trial& trial : trials)
        EXPECT_THAT(trial.outcome, testing::AnyOf(TrialOutcome::Unproved, TrialOutcome::Failed)) << trial.passes;
}

}  // namespace
}  // namespace dxlens::run
