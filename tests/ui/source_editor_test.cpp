// The HLSL editor, and the question about its text, through key events.
#include "core/support/files.h"
#include "tests/support/mock_tool.h"
#include "tests/ui/window.h"
#include "ui/workspace/text_encoding.h"

#include <filesystem>
#include <gmock/gmock.h>
#include <imgui.h>

namespace dxlens::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kSaveKeys = ImGuiMod_Ctrl | ImGuiKey_S;
constexpr int kCloseKeys = ImGuiMod_Ctrl | ImGuiKey_W;
constexpr int kQuitKeys = ImGuiMod_Ctrl | ImGuiKey_Q;

class SourceEditing : public testing::Test {
protected:
    /// The compiler refuses everything, but only once there is no file called `busy`.
    void SetUp() override {
        window.workspace().settings.compiler =
            mockTool(folder, "dxc", text("wait-while {}\nexit 1", folder.path("busy")));
        window.open({path});
    }

    void typeAtEnd(const std::string& characters) {
        window.click("source");
        window.press(ImGuiMod_Ctrl | ImGuiKey_End);
        window.driver().type(characters);
    }
    /// These two wait for no compiler.
    void drawFrames() {
        for (int frame = 0; frame < 4; ++frame)
            window.driver().frame();
    }
    void pressSaveAndGoOn() {
        for (const bool isDown : {true, false}) {
            ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, isDown);
            ImGui::GetIO().AddKeyEvent(ImGuiKey_S, isDown);
        }
        drawFrames();
    }

    std::string shown() { return window.workspace().sourceOf(*window.workspace().active()).characters; }
    std::string onDisk() const { return std::string(asText(valueOf(readFile(path)))); }
    bool isAsking() const { return window.has("unsaved/Cancel"); }
    bool hasQuit() const { return window.driver().shell().wantsToQuit(); }

    const ScratchFolder folder;
    const std::string path = folder.write("a.hlsl", "old");
    Window window;
};

TEST_F(SourceEditing, SavingNeverBringsBackOlderTextWhileItCompiles) {
    typeAtEnd(" one");
    folder.write("busy", "");
    pressSaveAndGoOn();
    EXPECT_EQ(shown(), "old one");
    ImGui::GetIO().AddInputCharactersUTF8(" two");
    drawFrames();
    pressSaveAndGoOn();
    EXPECT_FALSE(window.workspace().jobs().running().empty()) << "the compiler should still be at work";
    std::filesystem::remove(folder.path("busy"));
    window.driver().settle();
    EXPECT_EQ(shown(), "old one two");
    EXPECT_EQ(onDisk(), "old one two");
    EXPECT_THAT(window.errors(), IsEmpty());
}

TEST_F(SourceEditing, EscapeLeavesTheEditorAndKeepsSavedAndUnsavedText) {
    typeAtEnd(" saved");
    window.press(kSaveKeys);
    window.driver().type(" unsaved");
    window.press(ImGuiKey_Escape);
    window.driver().type(" nowhere");
    EXPECT_EQ(shown(), "old saved unsaved");
    window.press(kSaveKeys);
    EXPECT_EQ(onDisk(), "old saved unsaved");
}

TEST_F(SourceEditing, FollowsTheFileWhileThereAreNoEdits) {
    typeAtEnd(" mine");
    window.press(kSaveKeys);
    folder.write("a.hlsl", "theirs");
    window.press(kSaveKeys);
    window.press(ImGuiKey_Escape);
    EXPECT_EQ(shown(), "theirs");
    EXPECT_EQ(onDisk(), "theirs");
}

TEST_F(SourceEditing, ReplacesAChangeFromOutsideOnlyWhenToldTo) {
    typeAtEnd(" mine");
    folder.write("a.hlsl", "theirs");
    window.press(kSaveKeys);
    window.press(kSaveKeys);
    EXPECT_EQ(onDisk(), "theirs");
    EXPECT_THAT(window.errors(), testing::Contains(HasSubstr("has changed on disk")));
    window.click("Replace the file");
    EXPECT_EQ(onDisk(), "old mine");

    typeAtEnd(" again");
    folder.write("a.hlsl", "theirs");
    window.press(ImGuiKey_F5);
    EXPECT_EQ(shown(), "old mine again");
    window.click("Revert");
    EXPECT_EQ(shown(), "theirs");
}

TEST_F(SourceEditing, KeepsTheTextOfADeletedFile) {
    std::filesystem::remove(path);
    window.press(ImGuiKey_F5);
    EXPECT_EQ(shown(), "old");
    window.press(kSaveKeys);
    EXPECT_EQ(onDisk(), "old");
}

TEST_F(SourceEditing, NeverSavesOverWhatItCouldNotShow) {
    folder.write("a.hlsl", "a\0b"s);
    window.press(ImGuiKey_F5);
    typeAtEnd("c");
    window.press(kSaveKeys);
    EXPECT_EQ(onDisk(), "a\0b"s);
    EXPECT_THAT(window.errors(), ElementsAre(HasSubstr("zero byte")));
}

TEST_F(SourceEditing, KeepsTheFilesEncoding) {
    const std::vector<std::pair<std::string, std::string>> files = {{"\xEF\xBB\xBF//\r\n", "z"},
                                                                    {"// caf\xE9\n", "z"},
                                                                    {"\xFF\xFE\xE9\0\r\0\n\0"s, "z\0"s},
                                                                    {"\xFE\xFF\0\xE9\0\n"s, "\0z"s}};
    for (const auto& [bytes, added] : files) {
        folder.write("a.hlsl", bytes);
        window.press(ImGuiKey_F5);
        typeAtEnd("z");
        window.press(kSaveKeys);
        EXPECT_EQ(onDisk(), bytes + added);
    }
}

TEST(TextEncoding, KeepsTheEndOfEachUnchangedLine) {
    const Bytes original = asBytes("a\r\nb\n\r\nc\rd\r\ne\nf");
    EXPECT_EQ(valueOf(ui::decodeForEditing(original)), "a\nb\n\nc\rd\ne\nf");
    EXPECT_EQ(asText(valueOf(ui::encodeLike(original, "new\nb\n\nc\rd\ne\nf\ng"))), "new\r\nb\n\r\nc\rd\r\ne\nf\r\ng");
    EXPECT_EQ(asText(valueOf(ui::encodeLike(original, ""))), "");
}

TEST_F(SourceEditing, SavesATargetThatIsBeingTypedOrWasJustAdded) {
    window.click("target 0/flags");
    window.driver().type("-Od");
    window.press(kSaveKeys);
    window.click("Add a stage");
    window.press(kSaveKeys);
    EXPECT_THAT(window.workspace().active()->contents->targets,
                ElementsAre(testing::Field(&hlsl::Target::flags, "-Od"), testing::_));
}

TEST_F(SourceEditing, AsksEveryTimeAndAtEveryWayOut) {
    typeAtEnd(" mine");
    const std::string saved = folder.write("lab.dxlens", R"({"version": 1, "pipelines": []})");
    const std::vector<std::function<void()>> ways = {[&] { window.press(kQuitKeys); },
                                                     [&] { window.press(kQuitKeys); },
                                                     [&] { window.press(kCloseKeys); },
                                                     [&] { window.command("close all"); },
                                                     [&] { window.open({saved}); },
                                                     [&] {
                                                         window.rightClick("files/a.hlsl");
                                                         window.click("Close");
                                                     },
                                                     [&] {  // the title bar's button, over another dialog
                                                         window.press(ImGuiMod_Ctrl | ImGuiKey_O);
                                                         window.driver().shell().askToQuit();
                                                         window.driver().settle();
                                                     }};
    for (const auto [index, leave] : llvm::enumerate(ways)) {
        leave();
        ASSERT_TRUE(isAsking()) << index;
        window.press(ImGuiKey_Escape);
        ASSERT_FALSE(isAsking() || hasQuit()) << index;
        ASSERT_EQ(window.workspace().pipelines().size(), 1U) << index;
        EXPECT_EQ(shown(), "old mine") << index;
    }
    window.press(kQuitKeys);
    window.press(ImGuiKey_Enter);
    EXPECT_TRUE(hasQuit());
    EXPECT_EQ(onDisk(), "old mine");
}

TEST_F(SourceEditing, ForgetsWhatWasDiscarded) {
    typeAtEnd(" mine");
    window.press(kCloseKeys);
    window.click("unsaved/Discard");
    EXPECT_THAT(window.workspace().pipelines(), IsEmpty());
    window.open({path});
    EXPECT_EQ(shown(), "old");
    window.press(kQuitKeys);
    EXPECT_TRUE(hasQuit());
}

TEST_F(SourceEditing, StaysOpenWhenTheSaveFails) {
    typeAtEnd(" mine");
    window.open({"examples/tiled_blur.cs.dxil"});
    std::filesystem::remove(path);
    std::filesystem::create_directory(path);
    window.press(kQuitKeys);
    window.click("unsaved/Save");
    EXPECT_TRUE(isAsking());
    EXPECT_THAT(window.text(), HasSubstr("is a folder"));

    std::filesystem::remove(path);
    folder.write("a.hlsl", "theirs");
    window.click("unsaved/Save");
    window.press(ImGuiKey_Enter);
    EXPECT_FALSE(hasQuit());
    EXPECT_EQ(onDisk(), "theirs");
    window.click("unsaved/Replace");
    EXPECT_TRUE(hasQuit());
    EXPECT_EQ(onDisk(), "old mine");
}

}  // namespace
}  // namespace dxlens::test
