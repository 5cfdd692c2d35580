#include "core/support/files.h"
#include "tests/ui/window.h"

#include "core/support/assets.h"
#include <gmock/gmock.h>
#include <imgui.h>

namespace dxlens::ui {
namespace {

using test::Window;
using testing::HasSubstr;

TEST(DebugView, FindsTheLineBehindANanPixelAndShowsTheMendedPictureBesideIt) {
    const test::ScratchFolder folder;
    const auto copy = [&](const std::string& from, const std::string& to) {
        return folder.write("nan_across_stages" + to,
                            asText(test::valueOf(readFile(test::dataPath("faults/nan_across_stages" + from)))));
    };
    copy(".vs.dxil", ".vs.dxil");
    copy(".ps.dxil", ".ps.dxil");
    Window window({copy(".run.json", ".run.json")}, "run");
    window.click("Find faults");
    window.click("faults/0");
    EXPECT_THAT(window.inspector(), HasSubstr("Sqrt of -1 gives NaN"));
    window.click("start/Debug vertex 0,0");
    EXPECT_EQ(window.view(), "debug");
    EXPECT_THAT(window.text(), HasSubstr("about to run line 15 of nan_across_stages.hlsl"));

    copy(".clean.vs.dxil", ".vs.dxil");
    window.press(ImGuiKey_F5);
    EXPECT_THAT(window.text(), HasSubstr("First difference: "));
    window.showView("run");
    EXPECT_TRUE(window.has("image/Last build") && window.has("image/This build") && window.has("image/Difference"));
    EXPECT_FALSE(window.has("faults/0"));
    EXPECT_THAT(window.text(), HasSubstr("Live values at the peak: "));
}

TEST(LastBuild, HasTheEarlierVersionOfEveryStageAndNotOnlyOfTheActiveOne) {
    const test::ScratchFolder folder;
    const auto copy = [&](const std::string& from, const std::string& to) {
        return folder.write(to, asText(test::valueOf(readFile(assetPath("problems/nan/" + from)))));
    };
    copy("ball.vs.dxil", "ball.vs.dxil");
    copy("ball.ps.dxil", "ball.ps.dxil");
    Window window({copy("ball.run.json", "ball.run.json")}, "run");
    ASSERT_EQ(window.scene().shader().stage, dxil::Stage::Vertex);
    copy("ball_fixed.ps.dxil", "ball.ps.dxil");
    window.press(ImGuiKey_F5);
    EXPECT_TRUE(window.has("image/Last build") && window.has("image/Difference"));
    EXPECT_THAT(window.text(), testing::Not(HasSubstr("agree")));
}

TEST(DebugView, FollowsAColourBackIntoTheDomainShader) {
    Window window({"debug/tessellation.run.json"}, "debug");
    window.click("Stage");
    window.click("Stage/pixel");
    window.fill("At", "5,2");
    window.click("hlsl/39");
    window.click("Continue");
    EXPECT_THAT(window.text(), HasSubstr("cell = (5.5, 2.5)"));
    window.click("variables/4");
    EXPECT_THAT(window.text(), HasSubstr("Where cell.x came from"));
    window.click("cause 0/link.uv.x, from TEXCOORD.x = 0.6875");
    window.click("cause 2/domain 0,0.5,0.5 weight 0.625");
    EXPECT_THAT(window.text(), HasSubstr("The invocation domain 0,0.5,0.5 is about to run line 33"));
    window.click("trail 0/Back to pixel 5,2");
    EXPECT_THAT(window.text(), HasSubstr("The invocation pixel 5,2"));
}

TEST(DebugView, ShowsWhichRecordARayReached) {
    Window window({"debug/rays.run.json"}, "run");
    window.click("values/1");
    window.click("start/Debug the thread that wrote it");
    EXPECT_THAT(window.text(), HasSubstr("The invocation ray 1,0,0"));
    window.click("shader 1/hit record 0: Hit");
    EXPECT_THAT(window.text(), HasSubstr("Hit, line 14, from hit record 0"));
    window.click("Out");
    EXPECT_THAT(window.text(), HasSubstr("in Generate"));
}

TEST(DebugView, ShowsGroupMemoryAsOtherThreadsFillIt) {
    Window window({"debug/compute.run.json"}, "debug");
    window.click("Show/Group memory");
    EXPECT_THAT(window.text(), HasSubstr("not written"));
    window.click("Continue");
    EXPECT_THAT(window.text(), HasSubstr("mailbox[4]\n49"));
}

}  // namespace
}  // namespace dxlens::ui
