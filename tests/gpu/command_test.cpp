#include "core/scenario/file.h"
#include "core/scenario/generate.h"
#include "core/support/files.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <random>

namespace dxlens {
namespace {

using test::dataPath;
using test::runDxlens;
using test::valueOf;
using testing::HasSubstr;

TEST(DevicesCommand, ListsTheDeviceThatRunUses) {
    const test::ProgramResult devices = runDxlens({"devices", "--json"});
    ASSERT_EQ(devices.status, 0) << devices.errors;
    const auto first = nlohmann::json::parse(devices.output.substr(0, devices.output.find('\n')));
    const test::ProgramResult run = runDxlens({"run", dataPath("run/cs_counter.run.json"), "--json", "--validate"});
    ASSERT_EQ(run.status, 0) << run.output;
    const auto report = nlohmann::json::parse(run.output);
    EXPECT_EQ(report["device"], first["name"]);
    EXPECT_EQ(report["passed"], true);
    EXPECT_EQ(report["results"]["Taken"], nlohmann::json::array({496}));
    EXPECT_EQ(report["counters"]["Log"], 5);
}

TEST(RunCommand, ReportsTheFirstUnexpectedValueWithStatusOne) {
    const test::ScratchFolder folder;
    scenario::Scenario wrong = valueOf(scenario::loadScenario(dataPath("run/cs_counter.run.json")));
    wrong.expectations["Taken"].data = {int64_t{495}};
    ASSERT_EQ(test::errorOf(saveScenario(wrong, folder.path("wrong.run.json"))), "");
    const test::ProgramResult result = runDxlens({"run", folder.path("wrong.run.json")});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr("Taken[0] is 496, not 495"));
}

TEST(RunCommand, ComparesAndSavesAPicture) {
    const test::ScratchFolder folder;
    const test::ProgramResult result = runDxlens({"run", dataPath("run/tess_tri_affine.run.json"), "--patch",
                                                  "repack,urb", "--compare", "--png", folder.path("out.png")});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("Before and after repack,urb, the results agree"));
    EXPECT_EQ(asText(valueOf(readFile(folder.path("out.png")))).substr(1, 3), "PNG");
}

TEST(RunCommand, FailsAComparisonWhenThePatchChangesTheResult) {
    const test::ProgramResult result =
        runDxlens({"run", dataPath("examples/link_mismatch.vs.dxil"), dataPath("examples/link_mismatch.ps.dxil"),
                   "--patch", "relink", "--compare"});
    EXPECT_EQ(result.status, 1) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("After relink the results differ: SV_Target0 at ("));
}

TEST(RunCommand, SaysThatAnEmptyPictureProvesNothing) {
    const test::ProgramResult result =
        runDxlens({"run", dataPath("examples/link_mismatch.vs.dxil"), dataPath("examples/link_mismatch.ps.dxil"),
                   "--patch", "none", "--compare"});
    EXPECT_THAT(result.output, HasSubstr("Nothing was drawn or written, so the comparison proves nothing"));
    EXPECT_EQ(result.status, 1);
}

TEST(RunCommand, FailsAComparisonOfNoThreads) {
    const test::ProgramResult result =
        runDxlens({"run", dataPath("proof/nothing.run.json"), "--patch", "none", "--compare", "--json"});
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(nlohmann::json::parse(result.output).at("passed"), false);
}

TEST(RunCommand, GeneratesTheViewThatThePatchPins) {
    const test::ProgramResult result = runDxlens(
        {"run", dataPath("proof/eyes.vs.dxil"), dataPath("proof/eyes.ps.dxil"), "--patch", "view=3", "--compare"});
    EXPECT_EQ(result.status, 0) << result.output;
    EXPECT_THAT(result.output, HasSubstr("4 layers"));
}

TEST(RunCommand, DoesNotBlameThePatchForTheOrderOfAtomics) {
    // Each thread changes a texel that another group reads.
    scenario::Scenario racing =
        valueOf(scenario::generateScenario(std::vector{test::loadShader("features/atomics.cs.dxil")}));
    auto& image = std::get<scenario::Texture>(racing.resources.at("image"));
    image.data = scenario::Values::zeros(scenario::ScalarType::U32, image.valueCount());
    std::mt19937 random(1);
    for (size_t index = 0; index < image.data.size(); ++index)
        image.data.set(index, uint64_t{random() >> 12});
    const test::ScratchFolder folder;
    ASSERT_EQ(test::errorOf(saveScenario(racing, folder.path("racing.run.json"))), "");
    for (int round = 0; round < 3; ++round) {
        const test::ProgramResult result =
            runDxlens({"run", folder.path("racing.run.json"), "--patch", "none", "--compare", "--device", "llvmpipe"});
        EXPECT_EQ(result.status, 0) << result.errors;
        EXPECT_THAT(result.output, HasSubstr("the results agree"));
    }
}

TEST(RunCommand, SavesAGeneratedScenarioThatRunsTheSame) {
    const test::ScratchFolder folder;
    const auto resultsOf = [](const std::vector<std::string>& arguments) {
        return nlohmann::json::parse(runDxlens(arguments).output).at("results");
    };
    const auto generated =
        resultsOf({"run", dataPath("run/cs_int_bits.cs.dxil"), "--json", "--save", folder.path("saved.run.json")});
    EXPECT_FALSE(generated.empty());
    EXPECT_EQ(resultsOf({"run", folder.path("saved.run.json"), "--json"}), generated);
}

// On a real GPU an endless shader would hang the display until its driver resets.
TEST(RunCommand, StopsAShaderThatNeverEnds) {
    const test::ScratchFolder folder;
    const scenario::Scenario endless{
        .shaders = {dataPath("scenario/endless.cs.dxil")},
        .resources = {{"State", scenario::Buffer{scenario::Values::zeros(scenario::ScalarType::U32, 2)}}},
        .bindings = {{{dxil::ResourceClass::Uav}, {"State"}}},
        .work = scenario::Dispatch{{65535, 16384, 1}}};
    ASSERT_EQ(test::errorOf(saveScenario(endless, folder.path("endless.run.json"))), "");
    const test::ProgramResult result =
        runDxlens({"run", folder.path("endless.run.json"), "--timeout", "1", "--device", "llvmpipe"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("endless.run.json: the run was stopped after 1 second"));
}

TEST(RunCommand, RefusesWrongUsage) {
    const std::string file = dataPath("run/cs_counter.run.json");
    const std::pair<std::vector<std::string>, std::string> cases[] = {
        {{"--compare"}, "--compare needs --patch"},
        {{"--patch", "shrink"}, "there is no pass 'shrink'"},
        {{"--device", "abacus"}, "no Vulkan 1.3 device matches 'abacus'"},
        {{"--ray", "1,1"}, "launches no ray 1,1"},
        {{"--local-root-signature", dataPath("proof/local.txt")}, "--local-root-signature has no effect"},
        {{"--save", file}, "this is an input"},
        {{file}, "give no other file"},
    };
    for (auto [arguments, message] : cases) {
        arguments.insert(arguments.begin(), {"run", file});
        const test::ProgramResult result = runDxlens(arguments);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr(message));
    }
}

}  // namespace
}  // namespace dxlens
