#pragma once

#include "ui/frame/frame.h"

namespace dxlens::ui::comparison {

/// The buttons that add a patch, undo, redo and save. `view` is the N that the user has set for `view=N`.
void drawPatchControls(const Frame& frame, uint32_t& view);

/// For the inspector: each patch with what it did and what it asks of the application, and the undone ones dimmed.
/// A click on a patch sets `step` to its number, or back to 0.
void drawPatchStack(const Frame& frame, size_t& step);

}  // namespace dxlens::ui::comparison
