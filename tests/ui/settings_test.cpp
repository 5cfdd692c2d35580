#include "core/support/files.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(SettingsFile, KeepsWhatEachOfTwoWindowsChanged) {
    const ScratchFolder folder;
    const std::string path =
        folder.write("settings.json", R"({"version": 1, "recent": ["a", "b"], "zoom": 2, "later": [7]})");
    ui::SettingsFile firstFile(path);
    ui::SettingsFile secondFile(path);
    ui::Settings first = valueOf(firstFile.load());
    ui::Settings second = valueOf(secondFile.load());

    first.theme = ui::Theme::Light;
    first.panels.files = 300;
    first.recent = {"c", "a", "b"};
    first.targets["x.hlsl"] = {{"vs_6_0", "main"}};
    ASSERT_EQ(errorOf(firstFile.store(first)), "");
    second.compiler = "dxc";
    second.zoom = 1;
    second.panels.inspector = 400;
    second.recent = {"b", "a"};
    second.targets["y.hlsl"] = {{"ps_6_0", "main"}};
    ASSERT_EQ(errorOf(secondFile.store(second)), "");
    first.recent = {"d", "c", "a", "b"};
    ASSERT_EQ(errorOf(firstFile.store(first)), "");

    const ui::Settings merged = valueOf(ui::SettingsFile(path).load());
    EXPECT_EQ(merged.theme, ui::Theme::Light);
    EXPECT_EQ(merged.zoom, 1);
    EXPECT_EQ(merged.compiler, "dxc");
    EXPECT_THAT(merged.panels, testing::FieldsAre(300, 400));
    EXPECT_THAT(merged.recent, ElementsAre("d", "b", "c", "a"));
    EXPECT_THAT(merged.targets, ElementsAre(testing::Key("x.hlsl"), testing::Key("y.hlsl")));
    EXPECT_THAT(valueOf(readTextFile(path)), HasSubstr("\"later\""));
}

TEST(SettingsFile, LeavesAloneAFileThatBecameNewerOrDamagedAndCatchesUpLater) {
    for (const std::string contents : {R"({"version": 2})", "{", R"({"version": 1, "zoom": "big"})"}) {
        const ScratchFolder folder;
        ui::SettingsFile file(folder.path("settings.json"));
        ui::Settings settings = valueOf(file.load());
        const std::string path = folder.write("settings.json", contents);
        settings.compiler = "dxc";
        EXPECT_THAT(errorOf(file.store(settings)), HasSubstr("settings.json: "));
        settings.zoom = 2;
        EXPECT_EQ(errorOf(file.store(settings)), "") << "it has been said";
        EXPECT_EQ(valueOf(readTextFile(path)), contents);

        folder.write("settings.json", R"({"version": 1})");
        settings.zoom = 3;
        EXPECT_EQ(errorOf(file.store(settings)), "");
        EXPECT_TRUE(valueOf(ui::SettingsFile(path).load()) == settings);
    }
}

TEST(SettingsFile, DoesNotOverrideAWorkspacesTargets) {
    const ScratchFolder folder;
    Window window;
    window.workspace().settings.compiler = folder.path("missing");
    window.workspace().settings.targets[folder.write("a.hlsl", "")] = {{"ps_6_0", "main", "-DOTHER"}};
    window.open({folder.write("lab.dxlens", R"({"version": 1, "pipelines": [
        {"files": ["a.hlsl"], "targets": [{"profile": "ps_6_0", "entry": "main", "flags": "-DOWN"}]}]})")});
    EXPECT_EQ(window.workspace().snapshot().recipes.at(0).targets.at(0).flags, "-DOWN");
}

}  // namespace
}  // namespace dxlens::test
