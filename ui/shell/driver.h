#pragma once

#include "ui/shell/shell.h"

namespace dxlens::ui {

/// Works a shell with a made-up mouse and keyboard and no window, for `dxlens shot` and for tests. Each action waits
/// until all background work is done and the picture is still.
class Driver {
public:
    /// `size` is in pixels.
    static Expected<std::unique_ptr<Driver>> create(Size size, Settings settings = {}, float scale = 1);
    Driver(std::unique_ptr<Context> context, Size size, Settings settings, float scale);

    Shell& shell() { return shell_; }
    Workspace& workspace() { return shell_.workspace(); }
    const Context& context() const { return *context_; }

    /// Gives whether the next one would differ.
    bool frame();
    void settle();

    /// Opens the first shader that the view applies to, starting with the active pipeline.
    Error showView(const std::string& id);

    /// A name is a control's, or a region's with or without "canvas/" in front. It is scrolled into sight first.
    Error hover(std::string_view name);
    Error click(std::string_view name, int button = 0, int times = 1);
    Error drag(std::string_view name, Point by);
    /// Takes the mouse out of the window.
    void leave();
    /// An ImGuiKeyChord.
    void press(int chord);
    void type(const std::string& characters);

    /// Where it is on screen, even if that is scrolled out of sight.
    std::optional<Rect> locate(std::string_view name) const;
    std::vector<std::string> names() const;
    /// What widgets and pictures have drawn, a line for each piece.
    std::string shownText() const;
    /// Misuses of ImGui, such as a window that was begun and not ended.
    const std::vector<std::string>& faults() const { return faults_; }

private:
    std::optional<Landmark> find(std::string_view name) const;
    void moveMouse(Point to);

    std::unique_ptr<Context> context_;
    Shell shell_;
    float scale_;
    std::vector<std::string> faults_;
};

}  // namespace dxlens::ui
