#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens {
namespace {

TEST(SelfTestCommand, GoesOnAfterAFailureAndNamesIt) {
    const test::ScratchFolder folder;
    const test::ProgramResult result = test::runDxlens(
        {"selftest", folder.write("broken.run.json", "{"), test::dataPath("run/cs_counter.run.json"), "--json"});
    EXPECT_EQ(result.status, 1) << result.errors;
    const auto report = nlohmann::json::parse(result.output);
    std::vector<std::string> rows;
    for (const auto& trial : report.at("trials"))
        rows.push_back(trial.at("scenario").get<std::string>() + " " + trial.at("result").get<std::string>());
    EXPECT_THAT(rows, testing::ElementsAre("broken failed", "cs_counter passed", "cs_counter passed"));
}

TEST(SelfTestCommand, RefusesADeviceThatIsNotThere) {
    const test::ProgramResult result = test::runDxlens({"selftest", "--device", "abacus"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, testing::HasSubstr("no device matches 'abacus'"));
}

TEST(CompileOnlyRun, WorksOnAnInstalledDevice) {
    const test::ProgramResult result = test::runDxlens(
        {"run", test::dataPath("run/tess_tri_affine.run.json"), "--compile-only", "--patch", "urb", "--validate"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, testing::HasSubstr("Nothing was run."));
}

}  // namespace
}  // namespace dxlens
