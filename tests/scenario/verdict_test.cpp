#include "core/run/verdict.h"
#include "core/scenario/file.h"
#include "core/scenario/generate.h"
#include "core/support/near_miss.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::scenario {
namespace {

using testing::HasSubstr;

/// Judges a device that gives the listed contents of "Out", one list for each run.
struct ScriptedRuns {
    Scenario scenario{.resources = {{"Out", Buffer{Values::zeros(ScalarType::F32, 2)}}}};
    std::vector<dxil::ShaderPtr> shaders;
    std::string device = "a GPU";
    std::string passes = "none";
    std::vector<run::RunRequest> requests;

    run::RunResult resultOf(std::array<double, 2> numbers) const {
        run::Output output{.name = "Out", .values = Values::zeros(ScalarType::F32, 2), .isWritten = true};
        output.values.set(0, numbers[0]);
        output.values.set(1, numbers[1]);
        output.hasChanged = !output.values.isZero();
        return {.device = device, .outputs = {output}};
    }

    /// With more than one list, the first is the original's.
    Expected<run::RunReport> tryToJudge(const std::vector<std::array<double, 2>>& runs) {
        const run::RunResult original = resultOf(runs.front());
        const bool compares = runs.size() > 1;
        requests.clear();
        return run::runAndJudge({.passes = passes}, scenario, shaders, compares ? &original : nullptr,
                                [&](const run::RunRequest& request, const Scenario&, auto) -> Expected<run::RunResult> {
                                    requests.push_back(request);
                                    return resultOf(runs.at(requests.size() - (compares ? 0 : 1)));
                                });
    }

    std::string judge(const std::vector<std::array<double, 2>>& runs) {
        const run::RunReport report = test::valueOf(tryToJudge(runs));
        return (report.passed() ? "pass: " : "fail: ") + verdictOf(report, scenario);
    }
};

TEST(RunVerdict, AComparisonOfNothingFails) {
    ScriptedRuns runs;
    const double nan = std::nan("");
    EXPECT_EQ(runs.judge({{1, 0}, {1, 0}}), "pass: Before and after none, the results agree in 2 values.");
    EXPECT_THAT(runs.judge({{0, 0}, {0, 0}}),
                HasSubstr("fail: Nothing was drawn or written, so the comparison proves"));
    EXPECT_THAT(runs.judge({{nan, 0}, {nan, 0}}), HasSubstr("fail: All that was written is NaN"));
    runs.scenario.expectations["Out"] = {.data = {0.0, 0.0}};
    EXPECT_THAT(runs.judge({{0, 0}, {0, 0}}), HasSubstr("fail: Nothing was drawn or written"));
    runs.scenario.expectations["Out"] = {.tolerance = 1e30};
    EXPECT_THAT(runs.judge({{1, 2}, {3, 4}}), HasSubstr("fail: All that was written is NaN, or within the tolerance"));
}

TEST(RunVerdict, CountsOnlyTheValuesThatWereChecked) {
    ScriptedRuns runs;
    const Expectation hollow[] = {{}, {.data = {std::nullopt, std::nullopt}}, {.data = {5.0}, .tolerance = HUGE_VAL}};
    for (const Expectation& expectation : hollow) {
        runs.scenario.expectations["Out"] = expectation;
        EXPECT_EQ(runs.judge({{1, 2}}), "pass: The run gave 2 values, and none was checked.");
    }
    runs.scenario.expectations["Out"] = {.data = {1.0}};
    EXPECT_EQ(runs.judge({{1, 2}}), "pass: 1 value is as expected (of 2 written).");
    runs.scenario.expectations["Out"] = {.data = {1.0, 2.0, std::nullopt}};
    EXPECT_THAT(runs.judge({{1, 2}}), HasSubstr("fail: The results are not as expected: the size of Out is 2 values"));
}

TEST(RunVerdict, AnEditSetsExpectationsAsideAndTheFileKeepsThem) {
    ScriptedRuns runs;
    runs.scenario.shaders = {"a"};
    runs.scenario.expectations["Out"] = {.data = {7.0}};
    runs.scenario.outdateExpectations();
    runs.scenario.outdateExpectations();
    EXPECT_EQ(runs.judge({{1, 2}, {1, 2}}), "pass: Before and after none, the results are the same in 2 values. The "
                                            "inputs were edited, so the expected values of Out are not checked.");
    EXPECT_TRUE(test::valueOf(parseScenario(writeScenario(runs.scenario, ""), "")) == runs.scenario);
}

TEST(RunVerdict, OnLavapipeADifferenceMustRecurOnOneThread) {
    ScriptedRuns runs{.shaders = {test::loadShader("run/cs_counter.cs.dxil")}, .device = "llvmpipe (LLVM)"};
    EXPECT_THAT(runs.judge({{1, 2}, {2, 1}, {1, 2}, {1, 2}}), HasSubstr("pass: Before and after none"));
    EXPECT_TRUE(runs.requests.at(1).usesOneThread && runs.requests.at(1).passes.empty());
    EXPECT_TRUE(runs.requests.at(2).usesOneThread && runs.requests.at(2).passes == "none");
    EXPECT_THAT(runs.judge({{1, 2}, {2, 1}, {1, 2}, {2, 1}}), HasSubstr("fail: After none the results differ"));
}

TEST(RunVerdict, OnAGpuTheOrderOfThreadsNeitherBlamesNorClearsThePatch) {
    ScriptedRuns runs{.shaders = {test::loadShader("run/cs_counter.cs.dxil")}};
    EXPECT_THAT(runs.judge({{1, 2}, {2, 1}}),
                HasSubstr("fail: The comparison of Out says nothing about none: the results may depend on the order"));
    runs.shaders = {test::loadShader("proof/add.dxil")};
    EXPECT_THAT(runs.judge({{1, 2}, {2, 1}, {2, 2}}), HasSubstr("two runs of the original differ there too"));
    EXPECT_THAT(runs.judge({{1, 2}, {2, 1}, {1, 2}}), HasSubstr("fail: After none the results differ"));
}

TEST(RunVerdict, APinnedViewMustBeOneOfTheScenarios) {
    ScriptedRuns runs{.shaders = {test::loadShader("proof/eyes.vs.dxil")}, .passes = "view=3"};
    runs.scenario.work = Draw{.views = 2};
    EXPECT_THAT(test::errorOf(runs.tryToJudge({{1, 2}, {2, 1}})), HasSubstr("draws 2 views; set draw.views to 4"));
    const auto steps = test::valueOf(patch::parseSteps("repack,view=2"));
    EXPECT_EQ(std::get<Draw>(test::valueOf(generateScenario(runs.shaders, {}, steps)).work).views, 3U);
}

TEST(RunVerdict, APinnedViewIsNotBlamedForWhatOtherViewsWroteToAUav) {
    ScriptedRuns runs{.shaders = {test::loadShader("proof/eyes.vs.dxil"), test::loadShader("proof/add.dxil")},
                      .passes = "view=1"};
    runs.scenario.work = Draw{.views = 2};
    EXPECT_THAT(runs.judge({{1, 2}, {0, 2}, {1, 2}}),
                HasSubstr("says nothing about view=1: the views share their UAVs"));
}

TEST(RunVerdict, APinnedViewIsCheckedOnlyAgainstItsOwnExpectedValues) {
    const Scenario scenario{.work = Draw{.views = 2}, .expectations = {{"SV_Target0", {.data = {1.0, 1.0}}}}};
    const run::Output target{.name = "SV_Target0", .values = Values::zeros(ScalarType::F32, 4)};
    EXPECT_EQ(checkedCount(scenario, target, std::vector<patch::Step>{{"view", 0}}), 2U);
    EXPECT_EQ(checkedCount(scenario, target, std::vector<patch::Step>{{"view", 1}}), 0U);
}

TEST(RunVerdict, NamesTheExpectedViewsThatAPinLeavesUnchecked) {
    ScriptedRuns runs{.scenario{.work = Draw{.views = 2}, .expectations = {{"Out", {.data = {99.0, 2.0}}}}},
                      .passes = "view=1"};
    EXPECT_EQ(runs.judge({{2, 2}}), "pass: 1 value is as expected (of 2 written). Every view shows view 1, so what is "
                                    "expected of the others in Out was not checked.");
    EXPECT_THAT(runs.judge({{3, 2}}), HasSubstr("fail: The results are not as expected: Out[0] is 3, not 2"));
}

run::RunResult withMixedWord(Number number) {
    run::Output output{.name = "Out", .values = Values::zeros(ScalarType::Mixed, 1), .hasChanged = true};
    output.values.set(0, number);
    return {.outputs = {output}};
}

Scenario expectingMixedWord(std::optional<Number> number, double tolerance) {
    return {.resources = {{"Out", Buffer{Values::zeros(ScalarType::Mixed, 1)}}},
            .expectations = {{"Out", {{number}, tolerance}}}};
}

TEST(RunVerdict, AMixedWordHasTheTypeOfItsExpectedNumber) {
    const auto unmet = [](Number found, Number expected, double tolerance) {
        const auto differences = checkExpectations(expectingMixedWord(expected, tolerance), withMixedWord(found));
        return differences.empty() ? "" : differences.front().sentence();
    };
    EXPECT_EQ(unmet(uint64_t{1000000900}, uint64_t{1000000000}, 0.001), "Out[0] is 1000000900, not 1000000000");
    EXPECT_EQ(unmet(1.0, uint64_t{1}, 0), "Out[0] is 1065353216, not 1");
    EXPECT_EQ(unmet(int64_t{-3}, int64_t{-1}, 1), "Out[0] is -3, not -1");
    EXPECT_EQ(unmet(int64_t{-2}, int64_t{-1}, 1), "");
    EXPECT_EQ(unmet(1e-13, 0.0, 1e-6), "");
    EXPECT_EQ(unmet(-0.0, 0.0, 0), "");
    EXPECT_EQ(unmet(1e-20, 1.1e-20, 1e-6), "");
}

TEST(RunVerdict, AMixedWordWithoutAnExpectedNumberIsComparedByItsBits) {
    const auto differ = [](Number before, Number after, std::optional<Number> expected) {
        return !compareRuns(expectingMixedWord(expected, 0.001), withMixedWord(before), withMixedWord(after)).empty();
    };
    EXPECT_TRUE(differ(uint64_t{1000000000}, uint64_t{1000000900}, std::nullopt));
    EXPECT_TRUE(differ(uint64_t{1000000000}, uint64_t{1000000900}, uint64_t{1000000000}));
    EXPECT_TRUE(differ(int64_t{-1}, int64_t{-2}, std::nullopt));
    EXPECT_FALSE(differ(1.0, 1.0001, 1.0));
}

TEST(RunVerdict, NanTellsNothingInAMixedWordOrOverAPattern) {
    const Scenario mixed = expectingMixedWord(std::nullopt, 0);
    EXPECT_FALSE(isTelling(mixed, withMixedWord(std::nan("")).outputs[0]));
    EXPECT_FALSE(isTelling(mixed, withMixedWord(-std::nan("")).outputs[0]));
    EXPECT_TRUE(isTelling(mixed, withMixedWord(int64_t{-1}).outputs[0]));

    const Scenario white{
        .resources = {{"Out", Texture{.format = Format::R32F, .size = {2, 1, 1}, .pattern = Pattern::White}}}};
    EXPECT_FALSE(isTelling(white, ScriptedRuns().resultOf({std::nan(""), 1}).outputs[0]));
    EXPECT_TRUE(isTelling(white, ScriptedRuns().resultOf({std::nan(""), 0}).outputs[0]));
}

TEST(RunVerdict, ComparesSizesAndOutputsThatOnlyLookAlike) {
    EXPECT_FALSE(run::agree(~uint64_t{0}, ~uint64_t{0} - 100, 1));
    EXPECT_TRUE(run::agree(int64_t{-1}, int64_t{1}, 2));

    const run::RunResult original = ScriptedRuns().resultOf({1, 2});
    run::RunResult patched = original;
    patched.outputs.push_back({.name = "SV_Target1", .hasChanged = true});
    patched.outputs[0].values.bytes.resize(12);
    const std::vector<run::Difference> differences = compareRuns({}, original, patched);
    ASSERT_EQ(differences.size(), 2U);
    EXPECT_EQ(differences[0].sentence(), "the size of Out is 3 values, not 2");
    EXPECT_EQ(differences[1].sentence(), "SV_Target1 is written, not absent");
}

TEST(NearMiss, TellsSlipsFromOtherWords) {
    const std::vector<std::string> known = {"expect", "depth_test", "data", "count", "id", "hit", "version"};
    for (const char* word : {"expected", "expectations", "Expect", "epxect", "except", "expec"})
        EXPECT_EQ(nearMiss(word, known), "expect") << word;
    EXPECT_EQ(nearMiss("depthTest", known), "depth_test");
    EXPECT_EQ(nearMiss("hits", known), "hit");
    for (const char* word :
         {"expect", "_expect", "comment", "aspect", "author", "notes", "ix", "bit", "revision", "", " "})
        EXPECT_EQ(nearMiss(word, known), std::nullopt) << word;
}

TEST(ScenarioFile, RefusesANearMissAtEveryLevel) {
    const std::string whole = R"({"version": 1, "shaders": ["a"], "heap": [{"resource": "B", "offset": 0}],
        "resources": {"B": {"kind": "buffer", "type": "u32", "count": 1, "counter": 0},
                      "T": {"kind": "texture", "dimension": "2d", "format": "r32f", "size": [1], "mips": 1},
                      "S": {"kind": "sampler", "filter": "point"},
                      "W": {"kind": "scene", "instances": [{"mask": 1, "geometries": [{"aabbs": [], "opaque": true}]}]}},
        "trace": {"size": [1], "raygen": {"export": "R", "args": [{"constants": [1], "type": "u32"}]},
                  "strides": {"callable": 32}},
        "expect": {"B": {"data": [1], "tolerance": 1}}})";
    ASSERT_EQ(test::errorOf(parseScenario(whole, "")), "");
    for (const std::string key : {"shaders", "heap", "offset", "counter", "mips", "filter", "mask", "opaque", "args",
                                  "constants", "strides", "callable", "expect", "data", "tolerance"}) {
        std::string misspelt = whole;
        misspelt.insert(misspelt.find('"' + key + '"') + 2, 1, key[1]);
        EXPECT_THAT(test::errorOf(parseScenario(misspelt, "")),
                    HasSubstr("is no key of a scenario; write `" + key + '`'));
    }
}

}  // namespace
}  // namespace dxlens::scenario
