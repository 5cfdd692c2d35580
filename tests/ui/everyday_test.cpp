// What a user does all day in any view: help, searching, Escape and undo.
#include "core/scenario/scenario.h"
#include "core/support/assets.h"
#include "core/support/files.h"
#include "tests/support/program.h"
#include "tests/ui/window.h"
#include "ui/help/markdown.h"

#include <gmock/gmock.h>
#include <imgui.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr int kUndo = ImGuiMod_Ctrl | ImGuiKey_Z;
constexpr int kRedo = ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z;

TEST(Welcome, StandsInFrontOfTheExamplesAtTheFirstStartOnly) {
    Window window;
    window.driver().shell().start({}, {});
    window.driver().settle();
    EXPECT_THAT(window.text(), HasSubstr("What do you want to do?"));
    window.click("files/pbr_forward");
    EXPECT_TRUE(window.has("tab/Signatures"));
    window.driver().shell().start({}, {});
    window.driver().settle();
    EXPECT_THAT(window.text(), Not(HasSubstr("What do you want to do?")));
}

TEST(Welcome, HasAnExampleAndAPageForEachProblem) {
    for (const auto& [problem, sign] : {std::pair("PSO creation fails", "2 errors"),
                                        {"The GPU hangs in DispatchRays", "recursion"},
                                        {"This pixel is NaN", "ball.hlsl:33"},
                                        {"Did my change cost anything?", "After the change from"}}) {
        Window window;
        window.click(text("{}/Read how", problem));
        EXPECT_THAT(window.text(), HasSubstr(problem));
        EXPECT_TRUE(window.has("manual/Contents"));
        window.press(ImGuiKey_Escape);
        window.click(text("{}/Show me an example", problem));
        EXPECT_THAT(window.text(), HasSubstr(sign));
        EXPECT_THAT(window.errors(), IsEmpty());
    }
}

TEST(Help, OpensTheManualAtTheViewAndFollowsLinks) {
    Window window({"examples/path_tracer.lib.dxil"}, "stack");
    window.press(ImGuiKey_F1);
    EXPECT_THAT(window.text(), HasSubstr("spill"));
    window.click("manual/Contents");
    window.click("link/This pixel is NaN");
    EXPECT_THAT(window.text(), HasSubstr("--sanitize"));
    window.click("manual/Back");
    window.click("manual/Back");
    EXPECT_THAT(window.text(), HasSubstr("spill"));
    window.press(ImGuiKey_Escape);
    EXPECT_TRUE(window.has("tab/Stack"));
}

TEST(Help, HasAPageAndItsHeadingForEveryView) {
    for (const ui::Tab& tab : ui::makeTabs()) {
        const auto [file, anchor] = llvm::StringRef(tab.manualPage).split('#');
        const std::string page = valueOf(readTextFile(assetPath("../doc/dxlens/docs/" + file.str())));
        EXPECT_TRUE(anchor.empty() || ui::layOutMarkdown(page, 800).picture.findRegion("#" + anchor.str())) << tab.id;
    }
}

TEST(Help, LaysMarkdownOutWithinItsWidth) {
    const ui::MarkdownPage page = ui::layOutMarkdown(
        "# A `b`, c\r\n\r\nSome **bold** and [a `link`](x.md#y) [plain].\n- one\n  two\n\n"
        "| Key | Is |\n| --- | --- |\n| `a\\|b` | " +
            std::string(300, 'w') + " |\n\n```sh\nrun " + std::string(200, 'x') + "\n```\n![no](a.png)",
        400);
    std::string shown;
    for (const ui::Shape& shape : page.picture.shapes())
        if (const auto* label = std::get_if<ui::Label>(&shape))
            shown += label->text;
    EXPECT_THAT(shown, testing::StartsWith("A b, cSome bold and a link [plain].·one twoKeyIsa|b" +
                                           std::string(300, 'w') + "run"));
    EXPECT_THAT(page.targets, testing::ElementsAre("x.md#y", "x.md#y", "run " + std::string(200, 'x')));
    EXPECT_TRUE(page.picture.findRegion("#a-b-c"));
    EXPECT_LE(page.picture.size().width, 400);
}

TEST(Help, ListsTheKeys) {
    Window window({}, {}, {1280, 1600});
    window.click("menu/Help");
    window.click("menu/Help/Keys");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("Ctrl+Shift+P"), HasSubstr("Escape"), HasSubstr("F9")));
}

TEST(Tabs, StandInGroupsThatFitASmallWindow) {
    Window window({"examples/pbr_forward.vs.dxil"}, {}, {1280, 720});
    EXPECT_THAT(window.text(), HasSubstr("Does it link?\nSignatures\nPipeline\nViewID\nWhere in memory?\nURB"));
    EXPECT_LT(window.driver().locate("tab/Cost").value().right(),
              window.driver().locate("inspector splitter").value().x);
}

TEST(Search, FindsTheHlslFromAnyView) {
    Window window({"examples/pbr_forward.ps.dxil"});
    window.press(ImGuiMod_Ctrl | ImGuiKey_F);
    window.driver().type("first cascade");
    EXPECT_EQ(window.view(), "code");
    EXPECT_THAT(window.text(), HasSubstr("1 of 1"));
    window.fill("Search", "struct Material");
    EXPECT_THAT(window.text(), HasSubstr("struct Material"));
    window.press(ImGuiKey_Escape);
    EXPECT_FALSE(window.has("Search/→"));
}

TEST(Search, FindsALineOfTheSourceEditor) {
    const ScratchFolder folder;
    Window window({folder.write("long.hlsl", std::string(300, '\n') + "// needle\n")});
    window.press(ImGuiMod_Ctrl | ImGuiKey_F);
    window.driver().type("NEEDLE");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("1 of 1"), HasSubstr("// needle")));
}

TEST(Escape, ClosesOneThingAtATimeFromTheTop) {
    Window window({"examples/pbr_forward.vs.dxil"}, "signatures");
    window.click("output/FOG");
    window.request(ui::Toast{"A message"});
    window.click("menu/File");
    window.press(ImGuiKey_Escape);
    EXPECT_TRUE(!window.has("menu/File/Quit") && window.has("toast"));
    window.click("Show");
    window.press(ImGuiKey_Escape);
    EXPECT_TRUE(!window.has("Show/Findings") && window.has("toast"));
    window.press(ImGuiKey_Escape);
    EXPECT_TRUE(!window.has("toast") && window.selected());
    window.press(ImGuiKey_Escape);
    EXPECT_FALSE(window.selected());
}

TEST(Escape, LeavesALessonToWhichUndoReturns) {
    Window window;
    window.click("welcome/Packing signatures");
    window.fill("Prediction", "1");
    window.click("lesson/Next");
    window.press(ImGuiKey_Escape);
    EXPECT_FALSE(window.has("lesson/Leave the lesson"));
    window.press(kUndo);
    EXPECT_THAT(window.text(), HasSubstr("STEP 2 OF 3"));
}

TEST(Undo, TakesWhatIfEditsAndPatchesBackInTheirOrder) {
    Window window({"examples/stereo_viewid.vs.dxil", "examples/stereo_viewid.ps.dxil"}, "signatures");
    window.request(ui::ApplyPatch{"none"});
    window.click("Mode/What if");
    window.click("draft/struct/COLOR");
    window.click("Remove");
    EXPECT_THAT(window.text(), HasSubstr("With these edits: 4 rows"));
    window.request(ui::ApplyPatch{"urb"});  // which is refused
    window.showView("overview");
    window.press(kUndo);
    EXPECT_THAT(window.text(), HasSubstr("Pick a member"));
    EXPECT_EQ(window.scene().patches.size(), 1U);
    window.press(kUndo);
    EXPECT_THAT(window.scene().patches, IsEmpty());
    window.press(kRedo);
    EXPECT_EQ(window.scene().patches.size(), 1U);
    window.press(kRedo);
    EXPECT_THAT(window.text(), HasSubstr("With these edits: 4 rows"));
    EXPECT_EQ(window.workspace().redoName(), "");
}

TEST(Undo, TakesScenarioEditsBackAndEditsGoOnFromThere) {
    Window window({assetPath("problems/nan/ball.run.json")}, "run");
    const auto draw = [&] { return std::get<scenario::Draw>(window.scene().scenario->work); };
    window.click("Cells/-");
    window.click("Cells/-");
    window.press(kUndo);
    EXPECT_EQ(draw().mesh.value().detail, 31U);
    window.press(kUndo);
    EXPECT_THAT(window.workspace().unsavedIn(*window.workspace().active()), IsEmpty());
    window.click("Cells/+");
    EXPECT_EQ(draw().mesh.value().detail, 33U);
    window.command("discard scenario edits");
    EXPECT_EQ(draw().mesh.value().detail, 32U);
    window.press(kUndo);
    EXPECT_EQ(draw().mesh.value().detail, 33U);
}

TEST(Undo, OpensAClosedPipelineWithItsPatchesAndDiscardedWork) {
    Window window({assetPath("problems/nan/ball.run.json")}, "run");
    window.click("Cells/-");
    window.request(ui::ApplyPatch{"repack"});
    window.press(ImGuiMod_Ctrl | ImGuiKey_W);
    window.click("unsaved/Discard");
    EXPECT_THAT(window.workspace().pipelines(), IsEmpty());
    window.click("menu/Edit");
    window.click("menu/Edit/Undo closing ball.run.json");
    EXPECT_EQ(window.view(), "run");
    EXPECT_EQ(window.scene().patches.size(), 1U);
    EXPECT_EQ(window.workspace().unsavedIn(*window.workspace().active()).size(), 1U);
    window.press(kUndo);
    window.press(kUndo);
    EXPECT_THAT(window.workspace().unsavedIn(*window.workspace().active()), IsEmpty());
}

TEST(Undo, DoesNotListAReopenedPipelineTwice) {
    Window window({"examples/tiled_blur.cs.dxil"});
    window.request(ui::ApplyPatch{"none"});
    window.press(ImGuiMod_Ctrl | ImGuiKey_W);
    window.open({"examples/tiled_blur.cs.dxil"});
    window.press(kUndo);
    EXPECT_EQ(window.workspace().pipelines().size(), 1U);
    EXPECT_EQ(window.scene().patches.size(), 1U);
}

TEST(PatchMenu, SaysWhatEachPassDoesAndWhyOneDoesNotApply) {
    Window window({"examples/pbr_forward.vs.dxil", "examples/pbr_forward.ps.dxil"});
    window.click("menu/Patch");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("Drop unread outputs"), HasSubstr("No shader here reads SV_ViewID."),
                                     HasSubstr("no hull or domain shader"), Not(HasSubstr("neighbouring stage"))));
    window.click("menu/Patch/Apply urb");
    EXPECT_THAT(window.errors(), IsEmpty());
    window.click("menu/Patch/Apply repack");
    EXPECT_EQ(window.scene().patches.size(), 1U);
}

TEST(Rebuilding, NeverLeavesTheViewBlank) {
    Window window({"examples/pbr_forward.vs.dxil", "examples/pbr_forward.ps.dxil"}, "signatures");
    const auto expectPictureUntilRest = [&](ui::Request request) {
        window.workspace().apply(std::move(request));
        for (int frame = 0; frame < 6; ++frame) {
            window.driver().frame();
            EXPECT_THAT(window.driver().context().drawnCanvases(), Not(IsEmpty())) << window.view() << frame;
            window.workspace().jobs().waitForAll();
        }
    };
    expectPictureUntilRest(ui::ShowView{"cost"});
    expectPictureUntilRest(ui::ApplyPatch{"repack"});
    expectPictureUntilRest(ui::ShowView{"signatures"});
    expectPictureUntilRest(ui::Activate{1});
    expectPictureUntilRest(ui::ShowView{"cost"});
    EXPECT_THAT(window.text(), HasSubstr("Live values along PSMain"));
}

}  // namespace
}  // namespace dxlens::test
