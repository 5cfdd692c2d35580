#include "tests/ui/window.h"
#include "ui/shell/html_report.h"

#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

using test::Window;
using testing::HasSubstr;

size_t countBrokenWires(const Window& window) {
    return llvm::count_if(window.picture("pipeline").shapes(), [](const Shape& shape) {
        const auto* line = std::get_if<Line>(&shape);
        return line && line->color == Role::Error;
    });
}

std::vector<std::string> regionsLitBySelection(const Window& window) {
    std::vector<std::string> names;
    for (const Region& region : window.picture("pipeline").regions())
        if (llvm::is_contained(region.litBy, window.selected()))
            names.push_back(region.name);
    return names;
}

TEST(PipelineView, LightsBothEndsOfAFindingAndAppliesItsFix) {
    Window window({"examples/link_mismatch.vs.dxil", "examples/link_mismatch.ps.dxil"}, "pipeline");
    EXPECT_EQ(countBrokenWires(window), 2U);
    window.click("findings/0");
    EXPECT_THAT(window.inspector(), HasSubstr("D3D12 message: 660"));
    EXPECT_THAT(regionsLitBySelection(window),
                testing::ElementsAre("VS", "VS/output/TEXCOORD", "PS", "PS/input/TEXCOORD"));

    window.click("finding/Fix: relink");
    EXPECT_EQ(countBrokenWires(window), 0U);
    EXPECT_THAT(window.text(), HasSubstr("no error in what could be checked"));
}

TEST(PipelineView, GivesTheAllClearOnlyIfNothingIsUnchecked) {
    const Window whole({"check/root_offsets_version_1_1.cs.dxil", "check/root_offsets_version_1_1.rts"}, "pipeline");
    EXPECT_THAT(whole.text(), HasSubstr("nothing here that D3D12 would refuse"));
    EXPECT_FALSE(whole.has("unchecked/0"));
}

TEST(PipelineView, ListsWhatWasNotChecked) {
    Window window({"features/work_graph.lib.dxil"}, "overview");
    EXPECT_THAT(window.text(), testing::Not(HasSubstr("found nothing wrong")));
    window.showView("pipeline");
    window.click("unchecked/0");
    EXPECT_THAT(window.inspector(), HasSubstr("without the application's overrides"));
}

TEST(HtmlReport, ListsWhatWasNotChecked) {
    const Recipe recipe{{.name = "gaps",
                         .files = {test::dataPath("viewid/chain.ps.dxil"), test::dataPath("viewid/chain.face.dxil"),
                                   test::dataPath("viewid/gone.vs.dxil")}}};
    EXPECT_THAT(test::valueOf(htmlReport(recipe, {}, "")),
                testing::AllOf(HasSubstr("<h2>Not checked</h2>"), HasSubstr("gone.vs.dxil: This cannot be used"),
                               testing::Not(HasSubstr("found nothing wrong"))));
}

TEST(PipelineView, ChecksAgainForMoreViews) {
    Window window({"examples/viewid_overflow.vs.dxil", "examples/viewid_overflow.ps.dxil"}, "pipeline", {1280, 720});
    window.click("Views/+");
    EXPECT_FALSE(window.has("findings/0"));
    window.click("Views/+");
    window.click("findings/0");
    EXPECT_THAT(window.inspector(), HasSubstr("At 3 views, PS inputs would take"));
}

TEST(PipelineView, WiresRootParametersToResources) {
    Window window({"check/root_wrong_visibility.vs.dxil", "check/root_wrong_visibility.ps.dxil",
                   "check/root_wrong_visibility.rts"},
                  "pipeline");
    EXPECT_EQ(countBrokenWires(window), 1U);
    window.click("resource/elevation");
    EXPECT_EQ(window.selected(), Subject::resource("elevation"));
    EXPECT_THAT(window.inspector(), HasSubstr("hidden from that stage by the visibility"));
    window.doubleClick("PS");
    EXPECT_EQ(window.scene().shader().stage, dxil::Stage::Pixel);
}

TEST(PipelineView, LeadsFromALibrarysFindingToItsCode) {
    Window window({"examples/raytracing_mistakes.lib.dxil"}, "pipeline");
    window.click("LIB/SkyMiss");
    EXPECT_THAT(window.inspector(), HasSubstr("Raise MaxPayloadSizeInBytes to 28"));
    window.click("findings/0");
    EXPECT_THAT(regionsLitBySelection(window), testing::Contains("resource/normalMap"));
    window.click("Show in the code");
    EXPECT_EQ(window.view(), "code");
}

}  // namespace
}  // namespace dxlens::ui
