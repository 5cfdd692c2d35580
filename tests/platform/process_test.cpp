#include "core/support/process.h"
#include "tests/support/mock_tool.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::test {
namespace {

TEST(Process, GetsEachArgumentAsItIs) {
    const ScratchFolder folder;
    const std::string tool = mockTool(folder, "Program Files é/dxc", "print-arguments");
    const std::vector<llvm::StringRef> command = {tool,       R"(C:\my shaders\)", R"(-DNAME="a b")", "",
                                                  R"(a\\"b)", "%PATH% ^ & | *",    "Zoë 影"};
    EXPECT_EQ(runProcess(command).output, llvm::join(llvm::drop_begin(command), "\n") + '\n');
}

TEST(Process, GivesItsStatusAndItsStreams) {
    const ScratchFolder folder;
    const std::string tool = mockTool(folder, "tool", "print a\ncomplain b\nexit 3");
    EXPECT_THAT(runProcess({tool}), testing::FieldsAre(true, 3, "status 3", "a\nb\n", ""));
    EXPECT_THAT(runProcess({tool}, {ProcessOptions::Streams::Apart}),
                testing::FieldsAre(true, 3, "status 3", "a\n", "b\n"));
}

TEST(Process, HasOurVariablesButForTheChanges) {
    const ScratchFolder folder;
    const std::string tool = mockTool(folder, "tool", "print-variable PATH\nprint-variable DXLENS_NEW");
    EXPECT_THAT(runProcess({tool}, {.environment = {"DXLENS_NEW=é=1"}}).output,
                testing::AllOf(testing::Not(testing::StartsWith("unset")), testing::EndsWith("\né=1\n")));
    EXPECT_EQ(runProcess({tool}, {.environment = {"PATH="}}).output, "unset\nunset\n");
}

TEST(Process, ThatDoesNotEndByItselfHasNoStatus) {
    const ScratchFolder folder;
    const ProcessEnd missing = runProcess({folder.path("missing")});
    EXPECT_FALSE(missing.hasStarted);
    EXPECT_LT(missing.status, 0);

    const ProcessEnd crashed = runProcess({mockTool(folder, "tool", "crash")}, {.limitSeconds = 30});
    EXPECT_LT(crashed.status, 0);
    EXPECT_THAT(crashed.cause, testing::AnyOf(testing::StartsWith("Aborted"), "exception 0xC0000409"));

    const ProcessEnd stopped =
        runProcess({mockTool(folder, "tool", "wait-while " + folder.path())}, {.limitSeconds = 1});
    EXPECT_LT(stopped.status, 0);
    EXPECT_EQ(stopped.cause, "stopped after 1 s");
}

}  // namespace
}  // namespace dxlens::test
