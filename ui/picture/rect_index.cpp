#include "ui/picture/rect_index.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

constexpr size_t kRunLength = 128;

}  // namespace

void RectIndex::add(Rect rect) {
    if (rects_.size() % kRunLength == 0)
        runs_.push_back({rect.x, rect.y, rect.right(), rect.bottom()});
    Edges& run = runs_.back();
    run = {std::min(run.left, rect.x), std::min(run.top, rect.y), std::max(run.right, rect.right()),
           std::max(run.bottom, rect.bottom())};
    rects_.push_back(rect);
}

std::vector<size_t> RectIndex::overlapping(Rect area) const {
    std::vector<size_t> positions;
    for (size_t first = 0; first < rects_.size(); first += kRunLength) {
        const Edges& run = runs_[first / kRunLength];
        if (run.top > area.bottom() || run.bottom < area.y || run.left > area.right() || run.right < area.x)
            continue;
        for (size_t position = first; position < std::min(first + kRunLength, rects_.size()); ++position)
            if (rects_[position].overlaps(area))
                positions.push_back(position);
    }
    return positions;
}

}  // namespace dxlens::ui
