#pragma once

#include "ui/picture/geometry.h"

namespace dxlens::ui {

/// Lays rectangles of one height out like words: from left to right, then on the next line.
class Flow {
public:
    /// `gap` is the space between neighbours, and between lines.
    Flow(Rect firstLine, Size gap) : line_(firstLine), gap_(gap), x_(firstLine.x), bottom_(firstLine.y) {}

    /// No wider than a line.
    Rect take(float width);
    float leftOnLine() const { return line_.right() - x_; }
    /// Of the rectangles taken, or the top while there are none.
    float bottom() const { return bottom_; }

private:
    Rect line_;
    Size gap_;
    float x_;
    float bottom_;
};

}  // namespace dxlens::ui
