#pragma once

#include "ui/picture/geometry.h"
#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// The bottom line: running jobs or else the active file, and the device.
void drawStatusLine(Workspace& workspace, std::string_view device);

/// Messages in the window's corner. Each fades after a while unless the mouse rests on it, and a click dismisses it.
class ToastStack {
public:
    void add(Toast toast);
    bool isEmpty() const { return shown_.empty(); }
    void clear() { shown_.clear(); }
    /// `corner` is the stack's bottom right, on screen.
    void draw(Point corner);
    /// Every error so far, shown or gone.
    const std::vector<std::string>& errors() const { return errors_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Shown {
        Toast toast;
        double until = 0;
    };
    std::vector<Shown> shown_;
    std::vector<std::string> errors_;
    std::vector<std::string> warnings_;
};

}  // namespace dxlens::ui
