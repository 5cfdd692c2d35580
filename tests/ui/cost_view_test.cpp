#include "core/chips/chips.h"
#include "tests/ui/window.h"

#include "core/support/files.h"
#include <gmock/gmock.h>

namespace dxlens::ui {
namespace {

using testing::HasSubstr;

TEST(CostView, ThePeakTellsWhatIsLiveAndLeadsToTheCode) {
    test::Window window({"cost/held.cs.dxil"}, "cost");
    window.click("peak");
    EXPECT_THAT(window.inspector(), HasSubstr("shapes.hlsl:39: 2 values"));
    window.click("inspector/Show in Code");
    EXPECT_EQ(window.view(), "code");
}

TEST(CostView, LinesAndLoopsExplainThemselves) {
    test::Window window({"cost/counted.cs.dxil"}, "cost");
    window.click("loop/1");
    EXPECT_THAT(window.inspector(), HasSubstr("Trips: at most 5"));
    window.click("hlsl/9");
    EXPECT_THAT(window.inspector(), HasSubstr("1 buffer"));
}

TEST(CostView, NamesArraysAndSaysHowTheyAreIndexed) {
    test::Window window({"cost/arrays.cs.dxil"}, "cost");
    window.click("Show/Figures");
    for (const char* cell : {"groupshared tile", "local window", "table weights", "[8 x float] with a computed index"})
        EXPECT_THAT(window.text(), HasSubstr(cell));
}

TEST(CostView, KeepsTheLastColumnOfItsPlacesInANarrowWindow) {
    test::Window window({"examples/path_tracer.lib.dxil"}, "cost", {960, 540});
    window.click("Show/Figures");
    EXPECT_THAT(window.text(), HasSubstr("Holds"));
}

TEST(CostView, TwoBuildsStandSideBySide) {
    test::Window window({"cost/lamp.ps.dxil", "cost/lamp_edited.ps.dxil"}, "cost");
    EXPECT_THAT(window.text(), HasSubstr("After the change from lamp.ps.dxil"));
    EXPECT_TRUE(window.has("before/hlsl/0"));
    window.click("before/texture");
    EXPECT_THAT(window.inspector(), HasSubstr("Before: 1\nAfter: 2"));
    window.click("Show/Figures");
    EXPECT_THAT(window.text(), HasSubstr("+1 (+100.0%)"));
}

TEST(CostView, APatchIsComparedWithTheOriginal) {
    test::Window window({"cost/lamp.vs.dxil", "cost/lamp.ps.dxil"}, "cost");
    EXPECT_FALSE(window.has("before/peak"));
    window.request(ApplyPatch{"repack"});
    EXPECT_THAT(window.text(), HasSubstr("After the patch repack"));
    window.click("before/special");  // the fog's exp2, which the patch removes
    EXPECT_THAT(window.inspector(), HasSubstr("Before: 1\nAfter: 0"));
}

TEST(CostView, AGpuShowsItsDriversFiguresOrHowToGetTheDriver) {
    const std::string missing = test::errorOf(chips::requireDriver(*chips::findChip("amd")));
    test::Window window({"cost/lamp.ps.dxil"}, "cost");
    window.click("Show/Assembly");
    window.click("AMD");
    EXPECT_THAT(window.text(), HasSubstr(missing.empty() ? "From the Vulkan driver radv" : missing));
    window.click("Show/GPUs");
    EXPECT_EQ(window.has("amd/registers"), missing.empty());
    window.click("Show/Code");
    EXPECT_TRUE(window.has("peak"));
}

TEST(CostView, AFolderSortsByAnyFigureAndOpensItsShaders) {
    test::Window window({"cost/lamp.ps.dxil"}, "cost");
    window.click("Show/Folder");
    window.click("Measure");
    EXPECT_THAT(window.text(), HasSubstr("8 shaders."));
    window.click("Sort by");
    window.click("Sort by/wave");
    window.click("folder/0");
    window.click("Open this shader");
    EXPECT_EQ(fileName(window.scene().shader().path), "arrays.cs.dxil");
}

}  // namespace
}  // namespace dxlens::ui
