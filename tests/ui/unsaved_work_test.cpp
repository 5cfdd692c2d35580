// Edited scenarios and state-object drafts.
#include "core/scenario/file.h"
#include "core/support/files.h"
#include "tests/ui/window.h"
#include "ui/views/run/input_editor.h"

#include <gmock/gmock.h>
#include <imgui.h>

namespace dxlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class UnsavedWork : public testing::Test {
protected:
    void draftAStateObject() {
        window.open({"features/dxr_no_subobjects.lib.dxil"});
        window.showView("records");
        window.click("Page/State object");
        window.click("Add/Configs");
        window.click("Add subobject");
    }

    /// Its description tells the versions apart.
    std::string writeScenario(const std::string& description) const {
        scenario::Scenario written = valueOf(scenario::loadScenario(dataPath("run/cs_counter.run.json")));
        written.description = description;
        EXPECT_EQ(errorOf(saveScenario(written, folder.path("a.run.json"))), "");
        return folder.path("a.run.json");
    }
    void editAScenario() {
        window.open({writeScenario("old")});
        scenario::Scenario edited = *window.scene().scenario;
        edited.description = "mine";
        window.request(ui::SetScenario{std::make_shared<const scenario::Scenario>(edited)});
    }

    void quit() { window.press(ImGuiMod_Ctrl | ImGuiKey_Q); }
    bool hasQuit() const { return window.driver().shell().wantsToQuit(); }
    std::string descriptionIn(std::string_view name) const {
        return valueOf(scenario::loadScenario(folder.path(name))).description;
    }

    const ScratchFolder folder;
    Window window;
};

TEST_F(UnsavedWork, ThatUndoBroughtBackIsSavedWithoutBeingShown) {
    editAScenario();
    window.open({"examples/tiled_blur.cs.dxil"});
    window.command("close all");
    window.click("unsaved/Discard");
    window.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    std::vector<std::string> written;
    EXPECT_EQ(errorOf(window.workspace().rescueUnsaved(folder.path(), written)), "");
    EXPECT_EQ(descriptionIn("1-a.edited.run.json"), "mine");
}

TEST_F(UnsavedWork, ADraftStaysWithItsPipeline) {
    draftAStateObject();
    window.open({"examples/path_tracer.lib.dxil"});
    EXPECT_FALSE(window.has("Discard changes"));
    window.rightClick("files/dxr_no_subobjects");
    window.click("Add to the active pipeline");
    window.click("files/dxr_no_subobjects");
    EXPECT_THAT(window.text(), HasSubstr("shader_config"));
    window.click("Discard changes");
    EXPECT_THAT(window.text(), Not(HasSubstr("shader_config")));
    quit();
    EXPECT_TRUE(hasQuit());
}

TEST_F(UnsavedWork, UndoBringsADiscardedDraftBackAndStopsAtASave) {
    draftAStateObject();
    window.click("Discard changes");
    window.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_THAT(window.text(), HasSubstr("shader_config"));
    window.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_THAT(window.text(), Not(HasSubstr("shader_config")));
    window.press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z);
    EXPECT_EQ(window.workspace().undoName(), "the state-object edit");
    window.click("Save and apply…");
    window.chooseFile(folder.path("state.json"));
    EXPECT_THAT(window.text(), HasSubstr("shader_config"));
    EXPECT_EQ(window.workspace().undoName(), "");
    EXPECT_EQ(window.workspace().redoName(), "");
}

TEST_F(UnsavedWork, UndoPutsNoDraftOverAnotherFile) {
    draftAStateObject();
    window.click("Discard changes");
    window.click("Open state object…");
    window.chooseFile(folder.write("other.json", R"({"version": 1})"));
    EXPECT_THAT(window.errors(), IsEmpty());
    EXPECT_EQ(window.workspace().undoName(), "");
}

TEST_F(UnsavedWork, ACancelledOrFailedSaveClosesNothing) {
    draftAStateObject();
    window.press(ImGuiMod_Ctrl | ImGuiKey_W);
    window.click("unsaved/Save");
    window.press(ImGuiKey_Escape);
    window.click("unsaved/Save");
    window.chooseFile(folder.write("file", "") + "/state.json");
    EXPECT_THAT(window.errors(), ElementsAre(HasSubstr("cannot be written")));
    EXPECT_EQ(window.workspace().pipelines().size(), 1U);
    window.click("unsaved/Save");
    window.chooseFile(folder.path("state.json"));
    EXPECT_THAT(window.workspace().pipelines(), IsEmpty());
    EXPECT_THAT(valueOf(readTextFile(folder.path("state.json"))), HasSubstr("shader_config"));
}

TEST_F(UnsavedWork, AsksAboutEachAndCancelTakesBackAnEarlierDiscard) {
    editAScenario();
    draftAStateObject();
    quit();
    EXPECT_THAT(window.text(), HasSubstr("Save the edited scenario of a.run.json?"));
    window.click("unsaved/Discard");
    EXPECT_THAT(window.text(), HasSubstr("Save the state object of dxr_no_subobjects?"));
    window.click("unsaved/Cancel");
    quit();
    window.click("unsaved/Save");
    window.click("browser/Save");
    EXPECT_FALSE(hasQuit());
    window.click("unsaved/Discard");
    EXPECT_TRUE(hasQuit());
    EXPECT_EQ(descriptionIn("a.edited.run.json"), "mine");
    EXPECT_EQ(descriptionIn("a.run.json"), "old");
}

TEST_F(UnsavedWork, AScenarioOnDiskReplacesOnlySavedEdits) {
    editAScenario();
    writeScenario("theirs");
    window.press(ImGuiKey_F5);
    EXPECT_EQ(window.scene().scenario->description, "mine");
    EXPECT_THAT(window.errors(), ElementsAre(HasSubstr("has changed on disk")));
    window.command("discard scenario edits");
    EXPECT_EQ(window.scene().scenario->description, "theirs");

    editAScenario();
    window.command("save scenario edits");
    window.click("browser/Save");
    writeScenario("newer");
    window.press(ImGuiKey_F5);
    EXPECT_EQ(window.scene().scenario->description, "newer");
}

TEST_F(UnsavedWork, OnlyTheLatestScenarioCountsAsSaved) {
    editAScenario();
    window.request(ui::SaveScenario{window.workspace().active()->contents->scenario});
    window.chooseFile(folder.path("older.run.json"));
    quit();
    window.click("unsaved/Cancel");
    window.request(ui::SaveScenario{std::make_shared<const scenario::Scenario>(*window.scene().scenario)});
    window.chooseFile(folder.path("latest.run.json"));
    quit();
    EXPECT_TRUE(hasQuit());
    EXPECT_EQ(descriptionIn("latest.run.json"), "mine");
}

TEST_F(UnsavedWork, AValueThatIsStillBeingTypedCounts) {
    window.open({"examples/tiled_blur.cs.dxil"});
    window.showView("run");
    window.click("inputs/strength");
    window.press(ImGuiMod_Ctrl | ImGuiKey_A);
    window.driver().type("0.8125");
    quit();
    window.click("unsaved/Save");
    window.chooseFile(folder.path("blur.run.json"));
    EXPECT_TRUE(hasQuit());
    EXPECT_THAT(valueOf(readTextFile(folder.path("blur.run.json"))), HasSubstr("0.8125"));
}

TEST_F(UnsavedWork, AnEditGoesToThePipelineOnScreenWhileAnotherLoads) {
    window.open({"examples/tiled_blur.cs.dxil"});
    const uint64_t other = window.workspace().place().pipeline;
    window.open({writeScenario("old")});
    const uint64_t shown = window.workspace().place().pipeline;
    window.workspace().goTo({other});
    window.request(ui::SetScenario{window.scene().scenario});
    EXPECT_EQ(window.workspace().pipelineWith(other)->editedScenario, nullptr);
    EXPECT_NE(window.workspace().pipelineWith(shown)->editedScenario, nullptr);
}

TEST_F(UnsavedWork, IsRescuedIntoNewFiles) {
    editAScenario();
    draftAStateObject();
    folder.write("1-pipeline.state.json", "earlier");
    std::vector<std::string> written;
    EXPECT_EQ(errorOf(window.workspace().rescueUnsaved(folder.path(), written)), "");
    EXPECT_THAT(written, ElementsAre(folder.path("1-a.edited.run.json"), folder.path("2-pipeline.state.json")));
    EXPECT_EQ(descriptionIn("1-a.edited.run.json"), "mine");
    EXPECT_THAT(valueOf(readTextFile(folder.path("2-pipeline.state.json"))), HasSubstr("shader_config"));
}

TEST(InputEditor, BuildsOnItsLastEditWhicheverEarlierOneIsOnScreen) {
    const ui::Scene scene;
    const ui::Subject nothing;
    std::vector<ui::Request> requests;
    const ui::Frame frame = {.scene = scene, .selected = nothing, .hovered = nothing, .requests = requests};
    const ui::ScenarioInUse opened = {std::make_shared<const scenario::Scenario>()};
    ui::InputEditor editor;
    editor.submit(frame, opened, {.description = "first"});
    editor.submit(frame, opened, {.description = "second"});
    EXPECT_EQ(editor.latest({std::get<ui::SetScenario>(requests.front()).scenario}).description, "second");
}

}  // namespace
}  // namespace dxlens::test
