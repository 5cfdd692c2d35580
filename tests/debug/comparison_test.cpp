#include "core/debug/isolation.h"
#include "core/scenario/generate.h"
#include "tests/cpu/runs.h"
#include "tests/project/engine_files.h"

namespace dxlens::test {
namespace {

nlohmann::json compared(std::string_view scenario, std::string_view build, int status) {
    return lastJson({"debug", dataPath(text("verdict_edges/{}.run.json", scenario)), "--stage", "compute", "--at", "0",
                     "--against", dataPath(text("verdict_edges/{}.cs.dxil", build))},
                    status);
}

TEST(DebugComparison, TellsStoresApartByTheirPlaceAndManner) {
    EXPECT_TRUE(compared("stores", "stores", 0)["first_difference"].is_null());
    EXPECT_TRUE(compared("stores", "stores_5", 0)["first_difference"].is_null());
    for (const auto& [build, words] : {std::pair("stores_1", "at byte 4"),
                                       {"stores_2", "through descriptor"},
                                       {"stores_3", "atomic umax"},
                                       {"stores_4", "absent"}})
        EXPECT_THAT(compared("stores", build, 1)["first_difference"].dump(), HasSubstr(words));
}

TEST(DebugComparison, FindsSwappedStoresToOneWordHoweverItIsSpelled) {
    EXPECT_TRUE(compared("overlap", "overlap", 0)["first_difference"].is_null());
    for (const auto& [build, words] : {std::pair("overlap_1", "later store to byte 4 of Q"),
                                       {"overlap_2", "later store to byte 4 of T"},
                                       {"overlap_3", "later store to byte 8 of T"}})
        EXPECT_THAT(compared("overlap", build, 1)["first_difference"].dump(), HasSubstr(words));
}

TEST(DebugComparison, ProvesNothingWithARecordingThatIsCutShort) {
    EXPECT_EQ(compared("long_loop", "long_loop", 1)["compared_to_end"], false);
}

TEST(DebugTarget, RunsAloneOnlyIfEveryThreadKeepsToItsOwnTexel) {
    const auto runsAlone = [](std::string_view name, scenario::Extent groups) {
        const std::vector shaders = {loadShader(name)};
        scenario::Scenario generated = valueOf(scenario::generateScenario(shaders));
        std::get<scenario::Dispatch>(generated.work).groups = groups;
        return debug::canRunAlone(valueOf(run::prepare(generated, shaders)), dxil::Stage::Compute, {3, 0, 0});
    };
    EXPECT_TRUE(runsAlone("verdict_edges/accumulate.cs.dxil", {2, 2, 1}));
    EXPECT_FALSE(runsAlone("verdict_edges/accumulate.cs.dxil", {2, 2, 2}));
    EXPECT_FALSE(runsAlone("verdict_edges/accumulate_mirrored.cs.dxil", {2, 2, 1}));

    const CpuBench tracer("examples/path_tracer.run.json");
    EXPECT_TRUE(
        debug::canRunAlone(valueOf(run::prepare(tracer.scenario, tracer.shaders)), dxil::Stage::RayGeneration, {}));
}

TEST(DebugTarget, SeesWhatEarlierGroupsStored) {
    const ProgramResult result = runDxlens(
        {"debug", dataPath("verdict_edges/chain.run.json"), "--stage", "compute", "--at", "321", "--break", "11"});
    EXPECT_THAT(result.output, testing::ContainsRegex("before +321"));
}

}  // namespace
}  // namespace dxlens::test
