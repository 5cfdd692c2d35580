#include "core/cpu/rays/hierarchy.h"

#include <algorithm>
#include <cmath>

namespace dxlens::cpu::rays {
namespace {

constexpr size_t kLeafItems = 2;
constexpr size_t kBins = 16;

/// An endless box has no middle, but must sort like any other.
float sortKey(const Box& box, size_t axis) {
    return std::isfinite(box.centre(axis)) ? box.centre(axis) : 0;
}

/// Puts first the items of the lower side of the cut that makes the two surfaces, weighted by their items, smallest.
/// Gives their number; 0 if no cut helps.
size_t cutByArea(std::span<const Box> boxes, std::span<uint32_t> items, const Box& centres, size_t axis) {
    const double width = double{centres.high[axis]} - centres.low[axis];
    if (width == 0)
        return 0;
    const auto binOf = [&](uint32_t item) {
        const double place = (double{sortKey(boxes[item], axis)} - centres.low[axis]) / width;
        return std::min(static_cast<size_t>(place * kBins), kBins - 1);
    };
    std::array<Box, kBins> bins;
    std::array<size_t, kBins> counts{};
    for (const uint32_t item : items) {
        bins[binOf(item)].include(boxes[item]);
        ++counts[binOf(item)];
    }
    std::array<double, kBins> costs{};
    Box lower;
    Box upper;
    for (size_t cut = 1, lowerCount = 0, upperCount = 0; cut < kBins; ++cut) {
        lower.include(bins[cut - 1]);
        upper.include(bins[kBins - cut]);
        lowerCount += counts[cut - 1];
        upperCount += counts[kBins - cut];
        costs[cut] += lower.area() * static_cast<double>(lowerCount);
        costs[kBins - cut] += upper.area() * static_cast<double>(upperCount);
    }
    const size_t best = std::min_element(costs.begin() + 1, costs.end()) - costs.begin();
    // Stable, so that every standard library gives the same order of any-hit shaders.
    return std::stable_partition(items.begin(), items.end(), [&](uint32_t item) { return binOf(item) < best; }) -
           items.begin();
}

}  // namespace

Hierarchy::Hierarchy(std::span<const Box> boxes) {
    for (uint32_t item = 0; item < boxes.size(); ++item) {
        if (!boxes[item].isEmpty())
            items_.push_back(item);
    }
    if (items_.empty())
        return;
    nodes_.resize(1);
    build(boxes, 0, items_, 0);
}

void Hierarchy::build(std::span<const Box> boxes, uint32_t node, std::span<uint32_t> items, uint32_t depth) {
    Box bounds;
    Box centres;
    for (const uint32_t item : items) {
        bounds.include(boxes[item]);
        centres.include(Point{sortKey(boxes[item], 0), sortKey(boxes[item], 1), sortKey(boxes[item], 2)});
    }
    if (items.size() <= kLeafItems) {
        nodes_[node] = {bounds.widened(), static_cast<uint32_t>(items.data() - items_.data()),
                        static_cast<uint8_t>(items.size())};
        return;
    }
    uint8_t axis = 0;
    for (uint8_t other = 1; other < 3; ++other) {
        if (centres.high[other] - centres.low[other] > centres.high[axis] - centres.low[axis])
            axis = other;
    }
    // From some depth on the items are halved, which keeps a walk's stack from overflowing.
    constexpr uint32_t kUnevenDepth = kMaxDepth - 34;
    size_t lowerCount = depth < kUnevenDepth ? cutByArea(boxes, items, centres, axis) : 0;
    if (lowerCount == 0) {
        std::ranges::stable_sort(items, {}, [&](uint32_t item) { return sortKey(boxes[item], axis); });
        lowerCount = items.size() / 2;
    }
    const auto children = static_cast<uint32_t>(nodes_.size());
    nodes_[node] = {bounds.widened(), children, 0, axis};
    nodes_.resize(children + 2);
    build(boxes, children, items.first(lowerCount), depth + 1);
    build(boxes, children + 1, items.subspan(lowerCount), depth + 1);
}

void Hierarchy::Walk::begin(const Hierarchy& hierarchy, const Line& line) {
    end();
    hierarchy_ = &hierarchy;
    line_ = line;
    if (!hierarchy.nodes_.empty())
        pending_[pendingCount_++] = 0;
}

std::optional<uint32_t> Hierarchy::Walk::next(float from, float to) {
    while (item_ == endItem_) {
        if (pendingCount_ == 0)
            return std::nullopt;
        const Node& node = hierarchy_->nodes_[pending_[--pendingCount_]];
        if (!line_.meets(node.box, from, to))
            continue;
        if (node.itemCount > 0) {
            item_ = node.first;
            endItem_ = node.first + node.itemCount;
            continue;
        }
        const uint32_t nearer = line_.fallsAlong(node.axis) ? 1 : 0;
        pending_[pendingCount_++] = node.first + (1 - nearer);
        pending_[pendingCount_++] = node.first + nearer;
    }
    return hierarchy_->items_[item_++];
}

}  // namespace dxlens::cpu::rays
