#pragma once

#include "ui/picture/picture.h"

namespace dxlens::ui {

/// Draws a picture that belongs to no view, at the cursor and as one item. Its regions are found by their names. Gives
/// the one under the mouse, or null.
const Region* still(const Picture& picture, float zoom = 1);

}  // namespace dxlens::ui
