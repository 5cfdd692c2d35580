#pragma once

#include "ui/picture/picture.h"

namespace dxlens::ui {

struct Frame;

struct CanvasOptions {
    static constexpr float kFitPicture = -1;

    /// In picture units. 0 takes all the height that is left, and kFitPicture is as tall as the picture.
    float height = 0;
    /// With a height of 0, how much to leave for what follows, such as a table.
    float leaveBelow = 0;
    /// Change it when the layout depends on something besides the model and the room, such as a step or the selection.
    uint64_t revision = 0;
    /// The name of a region to scroll into sight, on this frame.
    std::string reveal;
};

/// The regions are valid until the canvas is drawn again.
struct CanvasEvents {
    const Region* hovered = nullptr;
    const Region* clicked = nullptr;
    const Region* doubleClicked = nullptr;
};

/// Lays a picture out for the room that it has. Margins are already taken off, so start at (0, 0).
using Layout = std::function<Picture(Size room)>;

/// Draws a picture with its hover, selection, tooltips and export menu. One that is larger than its room scrolls, and
/// Ctrl with the wheel zooms. The picture is kept under `name`, which is unique in the view and names the exported
/// file; `layout` runs only when the model, the room or the revision has changed.
CanvasEvents canvas(const Frame& frame, std::string_view name, const Layout& layout, const CanvasOptions& options = {});

}  // namespace dxlens::ui
