#pragma once

#include "tests/support/data.h"
#include "ui/shell/driver.h"

namespace dxlens::test {

/// The real shell without a display. Every action waits for the window to come to rest; one that cannot be done
/// fails the test, and so does any misuse of ImGui.
///
///     Window window({"examples/pbr_forward.vs.dxil"}, "signatures");
///     window.click("output/NORMAL");
///     EXPECT_THAT(window.inspector(), HasSubstr("row 2"));
class Window {
public:
    /// Files are named as for `dataPath`, or by an absolute path. With none, the window is empty.
    explicit Window(const std::vector<std::string>& files = {}, const std::string& view = {},
                    ui::Size size = {1600, 900});
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    void open(const std::vector<std::string>& files);
    void showView(const std::string& id);
    /// As a view would ask for it: `window.request(ui::ApplyPatch{"repack"})`.
    void request(ui::Request wanted);

    void hover(std::string_view name);
    void click(std::string_view name);
    void doubleClick(std::string_view name);
    void rightClick(std::string_view name);
    /// By its top left corner, to that of the other.
    void dragOnto(std::string_view name, std::string_view target);
    /// Replaces what a text field or a stepper holds, and presses Enter.
    void fill(std::string_view name, const std::string& characters);
    /// An ImGuiKeyChord.
    void press(int chord) { driver_->press(chord); }
    /// Runs the first match in the command palette.
    void command(const std::string& words);
    /// Answers the file browser, which must be open.
    void chooseFile(const std::string& path) { fill("File name", path); }

    bool has(std::string_view name) const { return driver_->locate(name).has_value(); }
    /// All the text that widgets and pictures drew, a line for each piece.
    std::string text() const { return driver_->shownText(); }
    /// The selection's explanation, the title, a "label: value" line for each fact, then the reasons.
    std::string inspector() const;
    const ui::Subject& selected() const { return workspace().selection().subject; }
    std::string clipboard() const;
    /// The ID of the view in sight.
    std::string view() const;
    /// What a canvas in sight shows.
    const ui::Picture& picture(std::string_view canvas) const;
    const ui::Scene& scene() const;
    /// Those that toasts have shown.
    const std::vector<std::string>& errors() const { return driver_->shell().errors(); }

    ui::Workspace& workspace() const { return driver_->workspace(); }
    ui::Driver& driver() const { return *driver_; }

private:
    void require(Error error) const;

    std::unique_ptr<ui::Driver> driver_;
};

}  // namespace dxlens::test
