#include "core/input/input.h"
#include "tests/support/data.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(DiffView, ShowsAPinnedViewWithBothMatricesAndAReasonForEachEdit) {
    Window window({"examples/stereo_viewid.vs.dxil"}, "diff");
    EXPECT_THAT(window.text(), HasSubstr("No patch is applied"));
    window.click("Pin view");
    EXPECT_THAT(window.text(), HasSubstr("After view=1"));
    EXPECT_TRUE(window.picture("pairs").findRegion("before/cell/SV_ViewID/SV_Position.x"));
    EXPECT_TRUE(window.picture("pairs").findRegion("after/cell/SV_ViewID/SV_Position.x"));
    window.click("Next change");
    EXPECT_THAT(window.inspector(), HasSubstr("SV_ViewID is fixed to view 1."));
}

TEST(DiffView, StacksUndoesAndRedoesPatches) {
    Window window({"examples/stereo_viewid.vs.dxil", "examples/stereo_viewid.ps.dxil"}, "diff");
    window.click("Pin view");
    window.click("Repack");
    EXPECT_THAT(window.text(), HasSubstr("After view=1, repack"));
    window.click("patch 2/2. repack");
    EXPECT_THAT(window.text(), HasSubstr("After repack"));
    window.click("Undo");
    EXPECT_EQ(window.scene().patches.size(), 1U);
    EXPECT_THAT(window.text(), HasSubstr("repack (undone)"));
    window.click("Redo");
    EXPECT_EQ(window.scene().patches.size(), 2U);
}

TEST(DiffView, DrawsMovedElementsAndSavesASignedContainer) {
    const ScratchFolder folder;
    Window window({"examples/wasteful_signature.vs.dxil", "examples/wasteful_signature.ps.dxil"}, "diff");
    window.click("Repack");
    window.click("after/Outputs/FOG");
    EXPECT_THAT(window.inspector(), HasSubstr("before: float in register 2.w"));
    window.click("Save as…");
    window.chooseFile(folder.path("saved.dxil"));
    const dxil::ShaderPtr saved = valueOf(input::loadShader(folder.path("saved.dxil")));
    EXPECT_EQ(saved->container.hash, container::HashStatus::Valid);
    EXPECT_EQ(saved->entry().outputs(), window.scene().shader().entry().outputs());
}

TEST(DiffView, MarksAnAttributeThatMovesWithinItsUrbSlot) {
    Window window({"examples/wasteful_signature.vs.dxil", "examples/wasteful_signature.ps.dxil"}, "diff");
    window.click("Repack");
    window.click("after/URB entry of an output vertex/CORNERU");
    EXPECT_THAT(window.inspector(), testing::ContainsRegex("before: slot 3.*x\nafter: slot 3.*w\n"));
}

TEST(DiffView, ShowsTheChangedValueOfATable) {
    const Window window({"diff_pairs/table.before.dxil", "diff_pairs/table.after.dxil"}, "diff");
    EXPECT_THAT(window.text(), HasSubstr("the global variables differ"));
    EXPECT_THAT(window.text(), HasSubstr("weights[3]"));
}

TEST(DiffView, ComparesTwoBuildsAndUnfoldsUnchangedCode) {
    Window window({"diff/edits.base.dxil", "diff/edits.constant.dxil"}, "diff");
    EXPECT_THAT(window.text(), HasSubstr("1 instruction changed."));
    EXPECT_THAT(window.text(), Not(HasSubstr("LoadInput")));
    window.click("changes/1");
    EXPECT_THAT(window.text(), HasSubstr("LoadInput"));
}

}  // namespace
}  // namespace dxlens::test
