#include "core/signature/packer.h"

#include <algorithm>
#include <tuple>

namespace dxlens::signature {
namespace {

using dxil::kSignatureColumns;
using dxil::kSignatureRows;

constexpr SearchArea kClipArea = {.rowCount = kClipRows};
constexpr uint32_t kLastColumn = kSignatureColumns - 1;

Step fitStep(Grid& grid, const Shape& shape, Phase phase, SearchArea area) {
    Step step{.element = shape.element, .phase = phase};
    step.location = grid.fit(shape, area, &step.refusals);
    return step;
}

/// Packs clip and cull distances into two rows of their own, each reserved in the real grid when first needed.
class ReservedClipRows {
public:
    Step place(Grid& grid, const Shape& shape) {
        Step step{.element = shape.element, .phase = Phase::ReservedRows};
        std::vector<Refusal> inReservedRows;
        const Location spot = scratch_.find(shape, kClipArea, &inReservedRows);
        appendWithRealRows(inReservedRows, step);
        if (!spot.isAllocated())
            return step;
        if (shape.rows > 1 && !holdsArray_) {
            if (rows_.size() == kClipRows && rows_[0] + 1 != rows_[1])
                return step;
            holdsArray_ = true;
        }
        if (spot.row + shape.rows > rows_.size() && !reserve(grid, shape, step))
            return step;
        scratch_.place(shape, spot);
        step.location = {rows_[spot.row], spot.col};
        return step;
    }

private:
    void appendWithRealRows(std::span<const Refusal> refusals, Step& step) const {
        for (Refusal refusal : refusals) {
            if (refusal.conflictRow >= rows_.size())
                continue;
            refusal.spot.row = rows_[refusal.spot.row];
            refusal.conflictRow = rows_[refusal.conflictRow];
            step.refusals.push_back(refusal);
        }
    }

    bool reserve(Grid& grid, Shape wholeRows, Step& step) {
        wholeRows.element = kNoElement;
        wholeRows.cols = kSignatureColumns;
        wholeRows.rows = holdsArray_ && rows_.empty() ? kClipRows : 1;
        SearchArea area;
        // DXC means "the next row" but passes an end as the count, so the array may come to lie across other data.
        if (holdsArray_ && !rows_.empty())
            area = {.firstRow = rows_[0] + 1U, .rowCount = rows_[0] + 2U};
        const Location spot = grid.fit(wholeRows, area, &step.refusals);
        for (uint32_t offset = 0; spot.isAllocated() && offset < wholeRows.rows; ++offset) {
            rows_.push_back(spot.row + offset);
            step.reservedRows |= 1U << rows_.back();
        }
        return spot.isAllocated();
    }

    Grid scratch_;
    std::vector<int32_t> rows_;
    bool holdsArray_ = false;
};

void packPrefixStable(std::span<const Shape> shapes, std::vector<Step>& steps) {
    Grid grid;
    ReservedClipRows clipRows;
    for (const Shape& shape : shapes) {
        if (shape.interpretation == Interpretation::ClipCull)
            steps.push_back(clipRows.place(grid, shape));
        else if (shape.isFactorArray())
            steps.push_back(fitStep(grid, shape, Phase::FactorColumn, {.firstCol = kLastColumn}));
        else
            steps.push_back(fitStep(grid, shape, Phase::InOrder, {}));
    }
}

Phase optimizedPhaseOf(const Shape& shape) {
    const bool isFullWidth = shape.cols == kSignatureColumns;
    switch (shape.interpretation) {
    case Interpretation::ClipCull: return Phase::ClipCull;
    case Interpretation::SystemGenerated: return Phase::Generated;
    case Interpretation::TessFactor: return shape.rows > 1 ? Phase::FactorColumn : Phase::SystemValues;
    case Interpretation::SystemValue: return isFullWidth ? Phase::FullWidth : Phase::SystemValues;
    default: return isFullWidth ? Phase::FullWidth : Phase::UserData;
    }
}

std::vector<Shape> sortedGroup(std::span<const Shape> shapes, Phase phase) {
    std::vector<Shape> group;
    for (const Shape& shape : shapes)
        if (optimizedPhaseOf(shape) == phase)
            group.push_back(shape);
    std::ranges::sort(group, [](const Shape& left, const Shape& right) {
        return std::tie(left.mode, right.rows, right.cols, left.element) <
               std::tie(right.mode, left.rows, left.cols, right.element);
    });
    return group;
}

void placeBundle(Grid& grid, std::span<const Shape> members, uint32_t firstRow, std::vector<Step>& steps) {
    Shape bundle = members.front();
    for (const Shape& member : members.subspan(1))
        bundle.cols += member.cols;
    std::vector<Refusal> refusals;
    Location spot = grid.find(bundle, {.firstRow = firstRow}, &refusals);
    for (const Shape& member : members) {
        steps.push_back({.element = member.element, .phase = Phase::ClipCull, .location = spot, .refusals = refusals});
        if (spot.isAllocated()) {
            grid.place(member, spot);
            spot.col += member.cols;
        }
    }
}

/// One-row distances are grouped into at most two bundles, so that they touch at most two rows.
void packClipBundles(Grid& grid, std::span<const Shape> shapes, uint32_t firstRow, std::vector<Step>& steps) {
    Grid scratch;
    std::array<std::vector<Shape>, kClipRows> bundles;
    for (const Shape& shape : shapes) {
        if (const Location spot = scratch.fit(shape, kClipArea); spot.isAllocated())
            bundles[spot.row].push_back(shape);
        else
            steps.push_back({.element = shape.element, .phase = Phase::ClipCull});
    }
    for (const std::vector<Shape>& members : bundles)
        if (!members.empty())
            placeBundle(grid, members, firstRow, steps);
}

/// With an array among them, all distances go into the first pair of rows that takes them all.
void packClipPair(Grid& grid, std::span<const Shape> shapes, uint32_t firstRow, std::vector<Step>& steps) {
    std::vector<Refusal> refusals;
    for (uint32_t row = firstRow; row + kClipRows <= kSignatureRows; ++row) {
        Grid trial = grid;
        std::vector<Step> placed;
        const bool allFit = std::ranges::all_of(shapes, [&](const Shape& shape) {
            placed.push_back(fitStep(trial, shape, Phase::ClipCull, {.firstRow = row, .rowCount = kClipRows}));
            return placed.back().location.isAllocated();
        });
        std::vector<Refusal>& ofFirst = placed.front().refusals;
        refusals.insert(refusals.end(), ofFirst.begin(), ofFirst.end());
        if (allFit) {
            ofFirst = std::move(refusals);
            steps.insert(steps.end(), placed.begin(), placed.end());
            grid = trial;
            return;
        }
    }
    for (const Shape& shape : shapes)
        steps.push_back({.element = shape.element, .phase = Phase::ClipCull});
}

void packOptimized(std::span<const Shape> shapes, std::vector<Step>& steps) {
    Grid grid;
    const auto packGroup = [&](Phase phase, SearchArea area) {
        for (const Shape& shape : sortedGroup(shapes, phase))
            steps.push_back(fitStep(grid, shape, phase, area));
    };
    packGroup(Phase::FullWidth, {});
    const uint32_t firstRow = grid.usedRows();
    packGroup(Phase::FactorColumn, {.firstRow = firstRow, .firstCol = kLastColumn});
    packGroup(Phase::UserData, {.firstRow = firstRow});
    packGroup(Phase::SystemValues, {.firstRow = firstRow});
    const std::vector<Shape> distances = sortedGroup(shapes, Phase::ClipCull);
    if (std::ranges::any_of(distances, [](const Shape& shape) { return shape.rows > 1; }))
        packClipPair(grid, distances, firstRow, steps);
    else
        packClipBundles(grid, distances, firstRow, steps);
    packGroup(Phase::Generated, {.firstRow = firstRow});
}

/// The start of a row, if the shape stays inside the grid there.
Location rowStart(uint64_t row, const Shape& shape) {
    return row + shape.rows <= kSignatureRows ? Location{static_cast<int32_t>(row), 0} : Location{};
}

void packStream(const dxil::Signature& elements, std::span<const Shape> shapes, Point point, Strategy strategy,
                std::vector<Step>& steps) {
    switch (packingKindOf(point)) {
    case PackingKind::None: break;
    case PackingKind::InputAssembler:
        for (uint64_t row = 0; const Shape& shape : shapes) {
            steps.push_back({shape.element, Phase::NextRow, rowStart(row, shape)});
            row += shape.rows;
        }
        break;
    case PackingKind::Target:
        for (const Shape& shape : shapes)
            steps.push_back({shape.element, Phase::TargetIndex, rowStart(elements[shape.element].indices[0], shape)});
        break;
    case PackingKind::Vertex:
    case PackingKind::PatchConstant:
        (strategy == Strategy::Optimized ? packOptimized : packPrefixStable)(shapes, steps);
        break;
    }
}

}  // namespace

std::string_view nameOf(Strategy strategy) {
    return strategy == Strategy::Optimized ? "optimized" : "prefix-stable";
}

std::string_view describe(Phase phase) {
    switch (phase) {
    case Phase::NextRow: return "Vertex inputs are not packed: each starts the next free row.";
    case Phase::TargetIndex: return "A render target lies in the row of its index.";
    case Phase::InOrder: return "In declaration order, each element takes the first spot that accepts it.";
    case Phase::ReservedRows: return "Clip and cull distances share up to two rows, which nothing else may use.";
    case Phase::FullWidth: return "Four-component elements go first, by interpolation mode, the tallest first.";
    case Phase::FactorColumn: return "An array of tessellation factors goes in column w, to leave room on its left.";
    case Phase::UserData: return "User data follows the full rows, by interpolation mode, the largest first.";
    case Phase::SystemValues: return "System values follow the user data, and fill the gaps on its right.";
    case Phase::ClipCull: return "Clip and cull distances are placed together, as they may touch only two rows.";
    case Phase::Generated: return "Values that the hardware generates come last, at the end of a row.";
    }
    return {};
}

bool Packing::isComplete() const {
    return std::ranges::all_of(steps, [](const Step& step) { return step.location.isAllocated(); });
}

const Step* Packing::stepOf(uint32_t element) const {
    const auto found = std::ranges::find(steps, element, &Step::element);
    return found == steps.end() ? nullptr : &*found;
}

Packing pack(const dxil::Signature& elements, Site site, Strategy strategy) {
    Packing packing{.locations = std::vector<Location>(elements.size())};
    for (uint32_t stream = 0; stream < dxil::kMaxStreams; ++stream) {
        std::vector<Shape> shapes;
        for (uint32_t id = 0; id < elements.size(); ++id)
            if (elements[id].stream == stream && takesCells(interpretationOf(elements[id].kind, site.point)))
                shapes.push_back(shapeOf(elements[id], id, site));
        if (!shapes.empty())
            packStream(elements, shapes, site.point, strategy, packing.steps);
    }
    for (const Step& step : packing.steps)
        packing.locations[step.element] = step.location;
    return packing;
}

std::vector<Location> locationsOf(const dxil::Signature& elements) {
    std::vector<Location> locations;
    for (const dxil::SignatureElement& element : elements)
        locations.push_back(locationOf(element));
    return locations;
}

dxil::Signature movedTo(dxil::Signature elements, std::span<const Location> locations) {
    for (size_t id = 0; id < elements.size(); ++id) {
        elements[id].startRow = locations[id].row;
        elements[id].startCol = locations[id].col;
    }
    return elements;
}

}  // namespace dxlens::signature
