#include "tests/support/data.h"
#include "tests/support/program.h"

#include "core/support/platform/platform.h"
#include <filesystem>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

TEST(CostCommand, CountsFromTheCodeAlone) {
    const ProgramResult result = runDxlens({"cost", dataPath("examples/tiled_blur.cs.dxil"), "--json"});
    ASSERT_EQ(result.status, 0) << result.errors;
    const auto report = nlohmann::json::parse(result.output);
    EXPECT_EQ(report.at("groupshared_bytes"), (24 * 24 + 24 * 16) * 12);
    EXPECT_EQ(report.at("loops"), 3);
    EXPECT_EQ(report.at("kinds").at("texture"), 2);
    EXPECT_FALSE(report.at("lines").empty());
    EXPECT_FALSE(report.contains("gpu"));
}

TEST(CostCommand, WithoutTheDriverSaysHowToGetItAndStillCounts) {
    const ScratchFolder empty;
    const ProgramResult result = runDxlensWith({"DXLENS_DRIVERS=" + empty.path()},
                                               {"cost", dataPath("examples/tiled_blur.cs.dxil"), "--gpu", "amd"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr(platform::kIsWindows ? "use WSL" : "./dev drivers"));
    EXPECT_THAT(result.output, HasSubstr("11520"));
}

TEST(CostCommand, ALimitOnTheChangeFailsOnlyForTheShaderThatGrew) {
    const ScratchFolder before;
    const ScratchFolder after;
    const std::string small = dataPath("run/cs_counter.cs.dxil");
    for (const std::string& path : {before.path("grew.dxil"), before.path("kept.dxil"), after.path("kept.dxil")})
        std::filesystem::copy_file(small, path);
    std::filesystem::copy_file(dataPath("examples/tiled_blur.cs.dxil"), after.path("grew.dxil"));

    const ProgramResult grown = runDxlens({"cost", after.path(), "--before", before.path(), "--sort",
                                           "change:instructions", "--limit", "instructions=+5%"});
    EXPECT_EQ(grown.status, 1);
    EXPECT_THAT(grown.errors, testing::AllOf(HasSubstr("grew.dxil"), testing::Not(HasSubstr("kept.dxil"))));
    EXPECT_THAT(grown.output.substr(grown.output.find("grew.dxil")), HasSubstr("kept.dxil"));
    EXPECT_EQ(runDxlens({"cost", before.path(), "--before", after.path(), "--limit", "instructions=+5%"}).status, 0);
}

TEST(CostCommand, RefusesALimitThatItCannotJudge) {
    const std::string shader = dataPath("run/cs_counter.cs.dxil");
    EXPECT_THAT(runDxlens({"cost", shader, "--limit", "registers=64"}).errors, HasSubstr("needs a driver's figures"));
    EXPECT_THAT(runDxlens({"cost", shader, "--limit", "loops=+0"}).errors, HasSubstr("add --before or --patch"));
}

}  // namespace
}  // namespace dxlens::test
