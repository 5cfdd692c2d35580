#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

ProgramResult runScenario(std::string_view file, std::vector<std::string> options) {
    options.insert(options.begin(), {"run", dataPath(file)});
    return runDxlens(options);
}

TEST(RunOnCpu, ReportsFaultsWithTheirLines) {
    const ProgramResult result = runScenario("faults/nan_origin.run.json", {"--sanitize", "--json"});
    const json report = json::parse(result.output);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(report["device"], "cpu");
    EXPECT_EQ(report["faults"][0]["kind"], "non-finite");
    EXPECT_EQ(report["faults"][0]["source"]["line"], 11);
    EXPECT_EQ(report["non_finite"], json({{"L", 1}}));
}

TEST(RunOnCpu, FailsAComparisonWhosePatchedShaderNeverRan) {
    const ProgramResult result = runScenario("reference/patch-never-ran/all_miss.run.json",
                                             {"--patch", "records", "--compare", "--device", "cpu"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr("the patched code of Touch in"));
}

TEST(RunOnCpu, SaysThatEveryEditRan) {
    const ProgramResult result =
        runScenario("run/tess_tri_dynamic_index.run.json", {"--patch", "urb", "--compare", "--device", "CPU"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, HasSubstr("Every edit of the patch ran."));
}

TEST(RunOnCpu, TakesWorkGraphsUnasked) {
    const ProgramResult result = runScenario("reference/work-graph/squares.run.json", {"--json"});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(json::parse(result.output)["records"].back()["count"], 8);
}

TEST(RunOnCpu, NamesTheLoopThatNeverEnds) {
    const ProgramResult result = runScenario("cpu/endless.run.json", {"--device", "cpu", "--timeout", "1"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("stopped after 1 second, in the loop at endless.hlsl:9"));
}

TEST(RunOnCpu, RefusesOptionsThatContradictEachOther) {
    const auto errorWith = [](std::vector<std::string> options) {
        return runScenario("run/cs_wave.run.json", std::move(options)).errors;
    };
    EXPECT_THAT(errorWith({"--wave", "12"}), HasSubstr("--wave takes 4, 8"));
    EXPECT_THAT(errorWith({"--sanitize", "--device", "llvmpipe"}), HasSubstr("leave out --device llvmpipe"));
    EXPECT_THAT(errorWith({"--reference", "--device", "cpu"}), HasSubstr("--reference needs a Vulkan device"));
}

}  // namespace
}  // namespace dxlens::test
