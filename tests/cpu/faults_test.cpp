#include "core/support/files.h"
#include "tests/cpu/runs.h"

#include <gmock/gmock.h>

namespace dxlens::cpu {
namespace {

std::vector<run::Fault> faultsOf(std::string_view file) {
    return test::CpuBench(file).run({.sanitizes = true}).faults.value();
}

TEST(Sanitizer, FindsEachFaultAtAMarkedLineAndNoneInItsCleanTwin) {
    std::set<run::FaultKind> kinds;
    for (const std::string& source : test::dataFiles("faults", ".hlsl")) {
        const std::string stem = source.substr(0, source.rfind('.'));
        const std::string contents = test::valueOf(readTextFile(test::dataPath(source)));
        const auto lines = llvm::to_vector(llvm::split(contents, '\n'));
        const std::vector<run::Fault> faults = faultsOf(stem + ".run.json");
        EXPECT_FALSE(faults.empty()) << source;
        for (const run::Fault& fault : faults) {
            ASSERT_TRUE(fault.source) << source;
            EXPECT_THAT(lines[fault.source.line - 1].str(),
                        testing::HasSubstr(text("// fault: {}", nameOf(fault.kind))))
                << fault.message;
            kinds.insert(fault.kind);
        }
        EXPECT_THAT(faultsOf(stem + ".clean.run.json"), testing::IsEmpty()) << source;
    }
    EXPECT_EQ(kinds.size(), static_cast<size_t>(run::FaultKind::Recursion) + 1);
}

TEST(Sanitizer, ReportsNothingOnCorrectShaders) {
    for (const std::string& file : test::scenariosIn({"run"}))
        for (const run::Fault& fault : faultsOf(file))
            ADD_FAILURE() << file << ": " << fault.message;
}

TEST(Sanitizer, NamesTheFirstInvocationAndCountsTheRest) {
    const run::Fault fault = faultsOf("faults/buffer_overrun.run.json").at(0);
    EXPECT_THAT(fault.invocation, testing::ElementsAre(13, 0, 0));
    EXPECT_EQ(fault.count, 3U);
    EXPECT_THAT(fault.message, testing::HasSubstr("element 13 of S, whose view has 13 elements"));
}

TEST(Sanitizer, BlamesTheStageWhereANanAroseAndMarksThePixelsThatItReached) {
    const run::RunResult result = test::CpuBench("faults/nan_across_stages.run.json").run({.sanitizes = true});
    const run::Fault& fault = result.faults.value().at(0);
    EXPECT_EQ(fault.stage, dxil::Stage::Vertex);
    EXPECT_THAT(fault.message, testing::StartsWith("Sqrt of -1 gives NaN"));
    EXPECT_EQ(fault.pixels.size(), result.find("SV_Target0")->nonFiniteCount());
}

}  // namespace
}  // namespace dxlens::cpu
