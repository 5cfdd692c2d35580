#include "tests/ui/window.h"
#include "ui/views/viewid/matrix.h"

#include <gmock/gmock.h>

namespace dxlens::ui {
namespace {

using test::Window;
using testing::HasSubstr;
using testing::Not;

TEST(ViewIdView, LeadsFromACellThroughItsChainToTheCode) {
    Window window({"examples/stereo_viewid.vs.dxil", "examples/stereo_viewid.ps.dxil"}, "viewid");
    EXPECT_THAT(window.text(), HasSubstr("8 of 17 output scalars differ between views; all 4 views fit."));
    window.click("cell/SV_ViewID/SV_Position.x");
    EXPECT_THAT(window.inspector(), HasSubstr("SV_Position.x depends on SV_ViewID"));
    EXPECT_THAT(window.text(), HasSubstr("StoreOutput SV_Position.x"));
    EXPECT_THAT(window.text(), HasSubstr("stereo_viewid.hlsl:47"));
    window.click("step 0/%17 = ViewID");
    EXPECT_EQ(window.view(), "code");
}

TEST(ViewIdView, SelectsSemanticsAndCopiesTheState) {
    Window window({"examples/stereo_viewid.vs.dxil"}, "viewid");
    window.click("cell/SV_ViewID/COLOR.x");
    EXPECT_THAT(window.inspector(), HasSubstr("does not depend"));
    window.click("output/NORMAL");
    EXPECT_EQ(window.selected(), Subject::semantic("NORMAL"));
    EXPECT_THAT(window.inspector(), HasSubstr("NORMAL.x: NORMAL"));
    window.click("Copy as text");
    EXPECT_THAT(window.clipboard(), HasSubstr("Outputs dependent on ViewId: { 0, 1, 2, 3, 4, 5, 6, 7 }"));
}

TEST(ViewIdView, ShowsWhereTheThreeAnalysesDiffer) {
    Window window({"viewid_gaps/u1.vs.dxil"}, "viewid");
    EXPECT_THAT(window.text(), HasSubstr("DXC misses 1 dependency"));
    window.click("cell/SV_ViewID/O.x");
    EXPECT_THAT(window.inspector(), HasSubstr("the dependency is real"));
    EXPECT_THAT(window.text(), HasSubstr("DXC loses the condition"));

    window.click("Analysis/Sound");
    window.click("cell/SV_ViewID/O.y");
    EXPECT_THAT(window.inspector(), HasSubstr("O.y does not depend on SV_ViewID"));
    window.click("cell/SV_ViewID/O.x");
    EXPECT_THAT(window.inspector(), HasSubstr("DXC misses this"));

    window.click("Analysis/Conservative");
    window.click("cell/SV_ViewID/O.y");
    EXPECT_THAT(window.inspector(), HasSubstr("O.y depends on SV_ViewID"));
    EXPECT_THAT(window.text(), Not(HasSubstr("Chain of")));
}

TEST(ViewIdView, MeasuresStorageAgainstTheLimit) {
    Window window({"examples/viewid_overflow.vs.dxil", "examples/viewid_overflow.ps.dxil"}, "viewid", {1280, 720});
    EXPECT_THAT(window.text(), HasSubstr("only 2 views fit"));
    window.click("storage/PS inputs/4");
    EXPECT_THAT(window.inspector(), HasSubstr("Needs: 46 of 32 rows"));
    EXPECT_THAT(window.inspector(), HasSubstr("D3D12 refuses"));
}

TEST(ViewIdView, MarksWhatInheritsTheViewFromAnEarlierStage) {
    Window window({"viewid/chain.vs.dxil", "viewid/chain.hs.dxil", "viewid/chain.ds.dxil"}, "viewid");
    window.request(Activate{1});
    window.click("cell/SV_ViewID/1:SV_TessFactor0");
    EXPECT_THAT(window.inspector(), HasSubstr("depends on an input that does"));
}

TEST(ViewIdView, ShowsTheConservativeMapOfLlvmsForm) {
    Window window({"forms/semantic_signatures.ll"}, "viewid");
    EXPECT_FALSE(window.has("Analysis/Sound"));
    EXPECT_THAT(window.text(), HasSubstr("\n0.x\ny\n1.x\ny")) << "the rows of WEIGHT0-1";
    window.click("cell/WEIGHT1.y/FOG");
    EXPECT_THAT(window.inspector(), HasSubstr("FOG depends on WEIGHT1.y"));
}

TEST(ViewIdMatrix, GivesEveryCellASubjectOfItsOwn) {
    const viewid::Cell cell{3, 127, {viewid::Source::Kind::PatchConstant, 126}};
    EXPECT_EQ(cellOf(subjectOf(cell)), cell);
    EXPECT_EQ(cellOf(Subject::semantic("COLOR")), std::nullopt);
}

}  // namespace
}  // namespace dxlens::ui
