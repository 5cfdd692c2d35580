#include "core/chips/chips.h"
#include "core/chips/reply.h"
#include "core/run/child.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "tests/support/data.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace dxlens {
namespace {

using testing::HasSubstr;

TEST(CompileOnly, GivesFiguresAndAssemblyForEachVendor) {
    for (const auto& [gpu, instruction] : {std::pair("amd", "s_endpgm"), {"intel", "send"}}) {
        const test::ProgramResult result = test::runDxlens({"run", test::dataPath("run/cs_counter.cs.dxil"),
                                                            "--compile-only", "--device", gpu, "--assembly", "--json"});
        ASSERT_EQ(result.status, 0) << result.output;
        const auto report = nlohmann::json::parse(result.output);
        EXPECT_THAT(report.at("driver").get<std::string>(), HasSubstr("Mesa"));
        const auto& executable = report.at("executables").at(0);
        EXPECT_EQ(executable.at("stages"), nlohmann::json::array({"compute"}));
        EXPECT_GT(executable.at("registers").get<int>(), 0);
        EXPECT_THAT(executable.at("assembly").get<std::string>(), HasSubstr(instruction));
    }
}

TEST(CompileOnly, SaysHowToGetAMissingDriver) {
    const test::ScratchFolder empty;
    const test::ProgramResult result =
        test::runDxlensInShell(text("DXLENS_DRIVERS='{}' \"$@\"", empty.path()),
                               {"run", test::dataPath("run/cs_counter.run.json"), "--compile-only", "--device", "amd"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("navi31 needs Mesa's Vulkan driver RADV"));
    EXPECT_THAT(result.errors, HasSubstr("./dev drivers"));
}

// Mesa's stub aborts on a chip that it does not know.
TEST(CompileOnly, ACrashNamesItsPhase) {
    const chips::Chip unknown{.name = "unknown", .vendor = chips::Vendor::Amd, .stubId = "unknown"};
    const scenario::Scenario scenario =
        test::valueOf(scenario::loadScenario(test::dataPath("run/cs_counter.run.json")));
    const run::ChildSetting setting{chips::kCompileArgument, test::valueOf(environmentFor(unknown))};
    EXPECT_THAT(test::errorOf(run::askChild({}, scenario, test::valueOf(run::loadShaders(scenario)), setting)),
                testing::ContainsRegex("crashed .* while opening the device"));
}

}  // namespace
}  // namespace dxlens
