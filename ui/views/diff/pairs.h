#pragma once

#include "ui/picture/picture.h"
#include "ui/views/diff/model.h"

namespace dxlens::ui::comparison {

/// Each changed section before and after, side by side: as a grid where it has one, else as a list, and the ViewID
/// matrices. An item's regions are "before/SECTION/NAME" and "after/SECTION/NAME".
Picture layOutPairs(const Model& model, Size room);

}  // namespace dxlens::ui::comparison
