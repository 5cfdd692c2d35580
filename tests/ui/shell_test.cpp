#include "core/project/names.h"
#include "core/support/files.h"
#include "tests/ui/window.h"
#include "ui/workspace/listing.h"

#include <gmock/gmock.h>
#include <imgui.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::vector<std::string> kForwardPair = {"examples/pbr_forward.ps.dxil", "examples/pbr_forward.vs.dxil"};

std::string shownFile(const Window& window) {
    return fileName(window.scene().shader().path);
}

TEST(PipelineNames, LeaveOutTheStage) {
    for (const char* path : {"a/water.vs.dxil", "water_PS.cso", "waterHS.bin", "ds-water.dxil", "water.dxil"})
        EXPECT_EQ(project::pipelineNameOf(path), "water") << path;
    EXPECT_EQ(project::pipelineNameOf("water.ps.fixed.dxil"), "water.fixed");
    EXPECT_EQ(project::pipelineNameOf("canvas.dxil"), "canvas");
}

TEST(Shell, StartsEmptyAndOpensTheExamples) {
    Window window;
    EXPECT_TRUE(window.has("welcome/Packing signatures"));
    window.click("Open the examples");
    EXPECT_EQ(shownFile(window), "pbr_forward.vs.dxil");
    EXPECT_EQ(window.view(), "signatures");
    window.click("files/terrain_quads/HS");
    EXPECT_EQ(shownFile(window), "terrain_quads.hs.dxil");
    EXPECT_EQ(window.scene().originals.size(), 4U);
    window.press(ImGuiMod_Alt | ImGuiKey_DownArrow);
    EXPECT_EQ(window.view(), "overview") << "a compute shader has no signatures";
    EXPECT_THAT(window.errors(), IsEmpty());
}

TEST(Shell, FiltersAndSortsTheList) {
    Window window({"examples"});
    window.fill("Filter", "LIGHTMAP shadowcoord2");
    EXPECT_TRUE(window.has("files/pbr_forward"));
    EXPECT_FALSE(window.has("files/path_tracer"));
    window.fill("Filter", "");
    window.click("Sort");
    window.click("Sort/By findings");
    EXPECT_LT(window.driver().locate("files/raytracing_mistakes")->y, window.driver().locate("files/link_mismatch")->y);
    window.click("Show");
    window.click("Show/Wasteful");
    EXPECT_THAT(window.text(), HasSubstr("wastes 6 rows"));
    EXPECT_FALSE(window.has("files/wasteful_signature.optimized"));
}

TEST(Shell, ReportsBadFilesAndKeepsTheRest) {
    const ScratchFolder folder;
    const std::string whole(asText(valueOf(readFile(dataPath(kForwardPair[0])))));
    Window window(
        {folder.write("empty.dxil", ""), kForwardPair[0], folder.write("cut ##%s.dxil", whole.substr(0, 900))});
    EXPECT_EQ(shownFile(window), "pbr_forward.ps.dxil");
    EXPECT_THAT(window.errors(), ElementsAre(HasSubstr("2 files could not be opened")));
    window.click("files/cut ##%s.dxil");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("cut ##%s.dxil cannot be opened"), HasSubstr("truncated")));
    window.press(ImGuiMod_Ctrl | ImGuiKey_W);
    EXPECT_EQ(window.workspace().pipelines().size(), 2U);
}

TEST(Shell, KeepsASelectionAcrossViewsAndStagesAndGoesBack) {
    Window window(kForwardPair, "signatures");
    window.click("output/FOG");
    const std::string asOutput = window.inspector();
    window.click("tab/ViewID");
    EXPECT_EQ(window.selected(), ui::Subject::semantic("FOG"));
    EXPECT_NE(window.inspector(), asOutput);
    window.press(ImGuiMod_Ctrl | ImGuiKey_Tab);
    EXPECT_EQ(shownFile(window), "pbr_forward.ps.dxil");
    EXPECT_EQ(window.selected(), ui::Subject::semantic("FOG"));
    window.click("menu/Go");
    window.click("menu/Go/Back");
    window.press(ImGuiMod_Alt | ImGuiKey_LeftArrow);
    EXPECT_EQ(window.view(), "signatures");
    EXPECT_EQ(window.inspector(), asOutput);
    window.press(ImGuiMod_Alt | ImGuiKey_RightArrow);
    EXPECT_EQ(window.view(), "viewid");
}

TEST(Shell, AppliesUndoesAndRefusesPatches) {
    Window window({"examples/link_mismatch.vs.dxil", "examples/link_mismatch.ps.dxil"});
    window.click("findings/0");
    window.click("finding/Apply relink");
    EXPECT_THAT(window.scene().findings, IsEmpty());
    window.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_EQ(window.scene().findings.size(), 2U);
    window.press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z);
    window.request(ui::ApplyPatch{"view=9"});
    EXPECT_EQ(window.errors().size(), 1U);
    EXPECT_EQ(window.scene().patches.size(), 1U);
}

TEST(Shell, OpensThroughTheBrowserAndRemembers) {
    Window window;
    window.press(ImGuiMod_Ctrl | ImGuiKey_O);
    window.chooseFile("nowhere.dxil");
    EXPECT_THAT(window.text(), HasSubstr("nowhere.dxil does not exist"));
    window.fill("Folder", dataPath("overview"));
    window.doubleClick("browser/layouts.ps.dxil");
    EXPECT_EQ(shownFile(window), "layouts.ps.dxil");
    window.command("close all");
    window.click("welcome/" + dataPath("overview/layouts.ps.dxil"));
    EXPECT_EQ(shownFile(window), "layouts.ps.dxil");
}

TEST(Shell, CombinesAndComparesFilesFromTheList) {
    Window window({"examples/link_mismatch.ps.fixed.dxil"});
    window.open({"examples/link_mismatch.vs.dxil"});
    window.rightClick("files/link_mismatch.fixed");
    window.click("Add to the active pipeline");
    EXPECT_EQ(window.scene().originals.size(), 2U);
    window.open({"examples/link_mismatch.ps.fixed.dxil", "examples/link_mismatch.ps.dxil"});
    EXPECT_EQ(shownFile(window), "link_mismatch.ps.dxil");
    EXPECT_THAT(window.text(),
                HasSubstr("Inputs, TEXCOORD: float2 in register 2.xy, linear → float2 in register 1.xy"));
}

TEST(Shell, GroupsFilesAsAManifestSays) {
    const ScratchFolder folder;
    folder.write("1f.bin", asText(valueOf(readFile(dataPath("examples/link_mismatch.vs.dxil")))));
    folder.write("c4.bin", asText(valueOf(readFile(dataPath("examples/link_mismatch.ps.dxil")))));
    Window window({folder.write(
        "all.json", R"({"version": 1, "pipelines": [{"name": "unlit", "shaders": ["1f.bin", "c4.bin"]}]})")});
    EXPECT_EQ(window.scene().name, "unlit");
    EXPECT_EQ(window.scene().findings.size(), 2U);
}

TEST(Shell, ChecksWithAManifestsSettingsAndKeepsThemInAWorkspace) {
    const ScratchFolder folder;
    folder.write("a.bin", asText(valueOf(readFile(dataPath("examples/stereo_viewid.vs.dxil")))));
    const std::string manifest = folder.write("all.json", R"({"version": 1, "pipelines": [
        {"name": "bare", "shaders": ["a.bin"], "input_layout": [], "views": 2}, {"name": "plain", "shaders": ["a.bin"]}]})");
    const auto expectSettings = [](Window& window) {
        EXPECT_EQ(window.scene().name, "bare");
        EXPECT_THAT(window.scene().findings, Not(IsEmpty()));
        window.showView("pipeline");
        EXPECT_THAT(window.text(), HasSubstr("2 views"));
    };
    {
        Window window({manifest});
        expectSettings(window);
        window.command("save workspace");
        window.chooseFile(folder.path("lab.dxlens"));
        window.click("files/plain");
        EXPECT_THAT(window.scene().findings, IsEmpty());
    }
    Window window({folder.path("lab.dxlens")});
    expectSettings(window);
}

TEST(Shell, RestoresAWorkspace) {
    const ScratchFolder folder;
    {
        Window window(kForwardPair, "viewid");
        window.request(ui::ApplyPatch{"repack"});
        window.click("files/pbr_forward/PS");
        EXPECT_EQ(errorOf(window.driver().drag("files splitter", {60, 0})), "");
        window.command("save workspace");
        window.chooseFile(folder.path("lab.dxlens"));
    }
    Window window({folder.path("lab.dxlens")});
    EXPECT_EQ(shownFile(window), "pbr_forward.ps.dxil");
    EXPECT_EQ(window.view(), "viewid");
    EXPECT_EQ(window.scene().patches.at(0).pass, "repack");
    EXPECT_NEAR(window.workspace().settings.panels.files, 314, 4);

    window.open({folder.write("new.dxlens", R"({"version": 2})"),
                 folder.write("odd.dxlens", R"({"version": 1, "pipelines": [3]})")});
    EXPECT_THAT(window.errors(), ElementsAre(HasSubstr("new.dxlens: version is 2"),
                                             HasSubstr("odd.dxlens: pipelines[0] must be an object")));
    EXPECT_EQ(shownFile(window), "pbr_forward.ps.dxil");
}

TEST(Shell, AsksBeforeAnAddedSuffixReplacesAWorkspace) {
    const ScratchFolder folder;
    const std::string old = folder.write("lab.dxlens", "old");
    Window window(kForwardPair);
    window.command("save workspace");
    window.chooseFile(folder.path("lab"));
    EXPECT_THAT(window.errors(), ElementsAre(HasSubstr("lab.dxlens: exists")));
    EXPECT_EQ(valueOf(readTextFile(old)), "old");
}

TEST(Shell, KnowsItsFilesInAnyLetterCase) {
    const ScratchFolder folder;
    folder.write("a.dxil", asText(valueOf(readFile(dataPath("forms/form.vs.dxil")))));
    folder.write("PIPELINES.JSON", R"({"version": 1, "pipelines": [{"name": "listed", "shaders": ["a.dxil"]}]})");
    Window window({folder.path("PIPELINES.JSON")});
    EXPECT_EQ(window.scene().name, "listed");
    window.open(
        {folder.write("LAB.DXLENS", R"({"version": 1, "pipelines": [{"name": "saved", "files": ["a.dxil"]}]})")});
    EXPECT_EQ(window.scene().name, "saved");
}

TEST(Shell, CatchesAShortcutWhoseModifierGoesUpInTheSameFrame) {
    Window window;
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(ImGuiMod_Ctrl, true);
    window.driver().frame();
    io.AddKeyEvent(ImGuiKey_O, true);
    io.AddKeyEvent(ImGuiMod_Ctrl, false);
    io.AddKeyEvent(ImGuiKey_O, false);
    window.driver().settle();
    EXPECT_TRUE(window.has("File name"));
}

TEST(Shell, KeepsItsSettings) {
    const ScratchFolder folder;
    Window window(kForwardPair);
    const float width = window.driver().locate("tab/Overview")->width;
    window.command("light theme");
    window.press(ImGuiMod_Ctrl | ImGuiKey_Equal);
    EXPECT_GT(window.driver().locate("tab/Overview")->width, width);
    EXPECT_EQ(errorOf(ui::SettingsFile(folder.path("settings.json")).store(window.workspace().settings)), "");
    const ui::Settings read = valueOf(ui::SettingsFile(folder.path("settings.json")).load());
    EXPECT_EQ(read.theme, ui::Theme::Light);
    EXPECT_EQ(read.zoom, 1.125F);
    EXPECT_EQ(read.recent.size(), 2U);
}

TEST(Shell, ListsOnlyTheRowsInSightAndCanCancelAFolder) {
    constexpr int kFiles = 120;
    const ScratchFolder folder;
    const ByteBuffer shader = valueOf(readFile(dataPath("forms/form.vs.dxil")));
    for (int number = 0; number < kFiles; ++number)
        folder.write(text("cache/{:03}.bin", number), asText(shader));
    Window window({folder.path("cache")});
    EXPECT_EQ(window.workspace().pipelines().size(), size_t{kFiles});
    EXPECT_FALSE(window.has("files/119"));
    window.command("file 119");
    EXPECT_TRUE(window.has("files/119"));

    Progress cancelled;
    cancelled.isCancelled = true;
    project::Store store;
    EXPECT_THAT(ui::listPipelines({folder.path("cache")}, store, cancelled), IsEmpty());
}

TEST(Shell, ReloadsAChangedFileAndKeepsTheLastGoodOne) {
    const ScratchFolder folder;
    const auto replaceWith = [&](const char* name) {
        return folder.write("a.dxil", asText(valueOf(readFile(dataPath(name)))));
    };
    Window window({replaceWith("examples/wasteful_signature.vs.dxil")}, "signatures");
    const auto awaitReload = [&] {
        for (const ui::ScenePtr old = window.workspace().scene(); window.workspace().scene() == old;)
            window.driver().settle();
    };
    replaceWith("examples/wasteful_signature.vs.optimized.dxil");
    awaitReload();
    EXPECT_THAT(window.text(),
                HasSubstr("Outputs, COLOR: float3 in register 4.xyz, linear → float3 in register 1.xyz"));
    folder.write("a.dxil", "");
    awaitReload();
    EXPECT_THAT(window.text(),
                AllOf(HasSubstr("empty"), HasSubstr("CORNERU"), Not(HasSubstr("a.dxil cannot be opened"))));
}

}  // namespace
}  // namespace dxlens::test
