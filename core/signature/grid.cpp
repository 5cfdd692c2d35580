#include "core/signature/grid.h"

#include <algorithm>

namespace dxlens::signature {
namespace {

using dxil::kSignatureColumns;
using dxil::kSignatureRows;

constexpr uint8_t kLinkUp = 1;
constexpr uint8_t kLinkDown = 2;

uint8_t linksOf(const Shape& shape, uint32_t row) {
    return (row > 0 ? kLinkUp : 0) | (row + 1 < shape.rows ? kLinkDown : 0);
}

/// Ranks must not decrease from left to right.
uint8_t rankOf(const Shape& shape) {
    switch (shape.interpretation) {
    case Interpretation::Arbitrary: return 0;
    case Interpretation::SystemGenerated: return 2;
    default: return 1;
    }
}

bool isLoneSystemValue(const Shape& shape) {
    return shape.interpretation == Interpretation::SystemValue ||
           shape.interpretation == Interpretation::SystemGenerated;
}

uint32_t packingWidth(dxil::ComponentType type, bool isNative16Bit) {
    const uint32_t bits = dxil::bitWidth(type);
    if (bits == 16 && isNative16Bit)
        return 16;
    return bits == 1 || bits == 16 || bits == 32 ? 32 : 0;
}

struct RuleText {
    std::string_view name;
    std::string_view validatorName;
    std::string_view motive;
};

const RuleText& textOf(Rule rule) {
    static constexpr RuleText kTexts[] = {
        {"past the last row", "Meta.SignatureOutOfRange", "A signature has 32 registers."},
        {"row of an array", "Meta.SignatureIndexConflict", "An indexable range may not hold a system value."},
        {"array over a system value", "Meta.SignatureIndexConflict",
         "An indexable range may not take in a system value, nor stretch a tessellation factor's range."},
        {"longer array in the row", "Meta.SignatureIndexConflict",
         "A tessellation factor's range must contain every range that it meets."},
        {"other interpolation", "Meta.InterpModeInOneRow", "A register is interpolated as a whole."},
        {"other component size", "Meta.SignatureDataWidth", "A register has one component size."},
        {"past column w", "Meta.SignatureOutOfRange", "An element never wraps into the next register."},
        {"cell taken", "Meta.SignatureOverlap", "A component holds one value."},
        {"wrong order in the row", "Meta.SignatureIllegalComponentOrder",
         "In a register, user data comes first, then system values, then values that the hardware generates."},
    };
    return kTexts[static_cast<size_t>(rule) - 1];
}

}  // namespace

Shape shapeOf(const dxil::SignatureElement& element, uint32_t id, Site site) {
    return {.element = id,
            .rows = element.rows,
            .cols = element.cols,
            .interpretation = interpretationOf(element.kind, site.point),
            .mode = element.interpolation,
            .widthBits = packingWidth(element.type, site.isNative16Bit)};
}

std::string_view nameOf(Rule rule) {
    return textOf(rule).name;
}

std::string_view validatorNameOf(Rule rule) {
    return textOf(rule).validatorName;
}

std::string_view motiveOf(Rule rule) {
    return textOf(rule).motive;
}

std::optional<Refusal> Grid::Row::checkSharing(const Shape& shape, uint8_t shapeLinks) const {
    if (links != 0 && isLoneSystemValue(shape))
        return Refusal{.rule = Rule::SystemValueInRange, .blocker = arrayElement};
    if (isFrozen && (shapeLinks & ~links) != 0)
        return Refusal{.rule = Rule::RangeOverSystemValue, .blocker = frozenBy};
    if (shape.interpretation == Interpretation::TessFactor && (links & ~shapeLinks) != 0)
        return Refusal{.rule = Rule::RangeBeyondFactor, .blocker = arrayElement};
    if (mode != dxil::Interpolation::Undefined && mode != shape.mode)
        return Refusal{.rule = Rule::Interpolation, .blocker = lastElement};
    if (widthBits != 0 && widthBits != shape.widthBits)
        return Refusal{.rule = Rule::DataWidth, .blocker = lastElement};
    return std::nullopt;
}

std::optional<Refusal> Grid::Row::checkCell(uint32_t col, uint8_t rank) const {
    if (cells[col].isTaken)
        return Refusal{.rule = Rule::Overlap, .blocker = cells[col].element};
    for (uint32_t other = 0; other < kSignatureColumns; ++other) {
        const Cell& cell = cells[other];
        if (cell.isTaken && (other < col ? cell.rank > rank : cell.rank < rank))
            return Refusal{.rule = Rule::ComponentOrder, .blocker = cell.element};
    }
    return std::nullopt;
}

bool Grid::Row::hasRoomFor(const Shape& shape) const {
    uint32_t run = 0;
    for (uint32_t col = 0; col < kSignatureColumns && run < shape.cols; ++col)
        run = checkCell(col, rankOf(shape)) ? 0 : run + 1;
    return run >= shape.cols;
}

std::optional<Refusal> Grid::checkRows(const Shape& shape, int32_t row) const {
    if (row + shape.rows > kSignatureRows)
        return Refusal{.spot = {row, -1}, .rule = Rule::PastLastRow, .conflictRow = kSignatureRows};
    for (uint32_t offset = 0; offset < shape.rows; ++offset) {
        const Row& covered = rows_[row + offset];
        if (std::optional<Refusal> refusal = covered.checkSharing(shape, linksOf(shape, offset))) {
            refusal->spot = {row, -1};
            refusal->conflictRow = row + offset;
            return refusal;
        }
        // The validator blames the cells of a row without room before it looks at the rows below.
        if (!covered.hasRoomFor(shape))
            break;
    }
    return std::nullopt;
}

std::optional<Refusal> Grid::checkCells(const Shape& shape, Location spot) const {
    const uint32_t firstRow = spot.row;
    if (spot.col + shape.cols > kSignatureColumns)
        return Refusal{.spot = spot, .rule = Rule::PastLastColumn, .conflictRow = firstRow};
    for (uint32_t row = firstRow; row < firstRow + shape.rows; ++row) {
        for (uint32_t col = spot.col; col < spot.col + shape.cols; ++col) {
            if (std::optional<Refusal> refusal = rows_[row].checkCell(col, rankOf(shape))) {
                refusal->spot = spot;
                refusal->conflictRow = row;
                return refusal;
            }
        }
    }
    return std::nullopt;
}

std::optional<Refusal> Grid::check(const Shape& shape, Location spot) const {
    const std::optional<Refusal> refusal = checkRows(shape, spot.row);
    return refusal ? refusal : checkCells(shape, spot);
}

void Grid::place(const Shape& shape, Location spot) {
    const uint32_t endRow = std::min(spot.row + shape.rows, kSignatureRows);
    const uint32_t endCol = std::min(spot.col + shape.cols, kSignatureColumns);
    for (uint32_t index = spot.row; index < endRow; ++index) {
        Row& row = rows_[index];
        row.mode = shape.mode;
        row.widthBits = shape.widthBits;
        row.lastElement = shape.element;
        row.links |= linksOf(shape, index - spot.row);
        if (shape.rows > 1)
            row.arrayElement = shape.element;
        if (isLoneSystemValue(shape) || shape.interpretation == Interpretation::TessFactor) {
            row.isFrozen = true;
            row.frozenBy = shape.element;
        }
        for (uint32_t col = spot.col; col < endCol; ++col)
            if (!row.cells[col].isTaken)
                row.cells[col] = {.isTaken = true, .rank = rankOf(shape), .element = shape.element};
    }
    usedRows_ = std::max(usedRows_, endRow);
}

Location Grid::find(const Shape& shape, SearchArea area, std::vector<Refusal>* refusals) const {
    const auto isRefused = [&](const std::optional<Refusal>& refusal) {
        if (refusal && refusals)
            refusals->push_back(*refusal);
        return refusal.has_value();
    };
    const uint32_t endRow = std::min(area.firstRow + area.rowCount, kSignatureRows);
    for (int32_t row = area.firstRow; row + shape.rows <= endRow; ++row) {
        if (isRefused(checkRows(shape, row)))
            continue;
        for (int32_t col = area.firstCol; col + shape.cols <= kSignatureColumns; ++col)
            if (!isRefused(checkCells(shape, {row, col})))
                return {row, col};
    }
    return {};
}

Location Grid::fit(const Shape& shape, SearchArea area, std::vector<Refusal>* refusals) {
    const Location spot = find(shape, area, refusals);
    if (spot.isAllocated())
        place(shape, spot);
    return spot;
}

}  // namespace dxlens::signature
