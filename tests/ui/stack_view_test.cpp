#include "core/run/result.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::ui {
namespace {

using testing::HasSubstr;

TEST(StackView, TheRecursionDepthChangesTheTotal) {
    test::Window window({"stack/bounces.lib.dxil"}, "stack");
    EXPECT_THAT(window.text(), HasSubstr("256 bytes of stack"));
    window.click("Recursion depth/+");
    EXPECT_THAT(window.text(), HasSubstr("336 bytes of stack"));
    window.click("chain/4");
    EXPECT_EQ(window.selected(), Subject::exported("Hit"));
    EXPECT_THAT(window.inspector(), HasSubstr("Starts at stack byte: 256"));
    window.click("total");
    EXPECT_THAT(window.inspector(), HasSubstr("RTStack"));
}

TEST(StackView, ASpillLeadsToItsValueAndItsCall) {
    test::Window window({"stack/triangles.lib.dxil"}, "stack");
    window.click("RayGen/call 1/0");
    EXPECT_THAT(window.inspector(), HasSubstr("%6 = extractvalue"));
    EXPECT_THAT(window.inspector(), HasSubstr("Lives across: TraceRay"));
    EXPECT_TRUE(window.has("Show the value"));
    window.click("Show the call");
    EXPECT_EQ(window.view(), "code");
}

TEST(StackView, WithoutScratchMemoryEveryAllocaIsInTheFrame) {
    test::Window window({"stack/liveness.lib.dxil"}, "stack");
    window.click("Scratch memory");
    window.click("Arrays");
    EXPECT_THAT(window.inspector(), HasSubstr("Allocas: 52 bytes"));
}

TEST(StackView, ShowsWhatTheDeviceReports) {
    test::Window window({"stack/triangles.lib.dxil"}, "stack");
    const run::RunResult run{.device = "Test device", .stackSizes = {{"Hit", 72}}};
    window.request(PublishRun{std::make_shared<const run::RunResult>(run)});
    EXPECT_THAT(window.text(), HasSubstr("72 B on the device"));
}

}  // namespace
}  // namespace dxlens::ui
