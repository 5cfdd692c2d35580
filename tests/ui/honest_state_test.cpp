// What the window must not go on showing, and must not forget.
#include "core/support/files.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::HasSubstr;

TEST(Baseline, ThatCannotBeReadIsNamed) {
    const ScratchFolder folder;
    Window window({"examples/pbr_forward.vs.dxil"});
    window.workspace().compareWith(folder.write("junk.dxil", "no shader"));
    window.showView("overview");
    EXPECT_THAT(window.text(), HasSubstr("Not compared: "));
}

TEST(UrbValues, GoWhenAPatchChangesTheLayout) {
    Window window({"examples/pn_triangles.run.json"}, "run");
    ASSERT_TRUE(window.workspace().pipelines().front().urbReadBack);
    window.showView("urb");
    window.request(ui::ApplyPatch{"repack"});
    EXPECT_FALSE(window.workspace().pipelines().front().urbReadBack);
}

TEST(SavedWorkspace, KeepsWhatWasNotChecked) {
    const ScratchFolder folder;
    Window window({"examples/pbr_forward.vs.dxil", "examples/pbr_forward.ps.dxil", "examples/link_mismatch.ps.dxil"});
    ASSERT_THAT(window.scene().unchecked, testing::Contains(HasSubstr("were opened too")));
    ASSERT_EQ(errorOf(saveWorkspace(window.workspace().snapshot(), folder.path("a.dxlens"))), "");
    EXPECT_EQ(Window({folder.path("a.dxlens")}).scene().unchecked, window.scene().unchecked);
}

}  // namespace
}  // namespace dxlens::test
