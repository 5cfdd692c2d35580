#pragma once

#include "ui/picture/geometry.h"

#include <cstddef>
#include <vector>

namespace dxlens::ui {

/// Finds the few rectangles in sight among many. A layout adds neighbours one after another, so each run of them gets
/// one bounding rectangle, and a search passes over most runs whole.
class RectIndex {
public:
    void add(Rect rect);
    /// Positions in the order of adding, ascending.
    std::vector<size_t> overlapping(Rect area) const;

private:
    struct Edges {
        float left, top, right, bottom;
    };

    std::vector<Rect> rects_;
    std::vector<Edges> runs_;
};

}  // namespace dxlens::ui
