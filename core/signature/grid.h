#pragma once

#include "core/signature/point.h"

namespace dxlens::signature {

/// Owns cells that belong to no element, such as a row that is kept for clip and cull distances.
inline constexpr uint32_t kNoElement = ~0U;

/// Clip and cull distances may touch this many rows in all.
inline constexpr uint32_t kClipRows = 2;

struct Location {
    int32_t row = -1;  ///< -1, like col, if there is none
    int32_t col = -1;

    bool isAllocated() const { return row >= 0; }
    friend auto operator<=>(const Location&, const Location&) = default;
};

inline Location locationOf(const dxil::SignatureElement& element) {
    return {element.startRow, element.startCol};
}

/// An element as the grid sees it.
struct Shape {
    uint32_t element = kNoElement;
    uint32_t rows = 1;
    uint32_t cols = 1;
    Interpretation interpretation = Interpretation::Arbitrary;
    dxil::Interpolation mode = dxil::Interpolation::Undefined;
    uint32_t widthBits = 32;  ///< 16, 32, or 0 for a type that has no packing width

    bool isFactorArray() const { return interpretation == Interpretation::TessFactor && rows > 1; }
};

Shape shapeOf(const dxil::SignatureElement& element, uint32_t id, Site site);

/// Why an element cannot lie at a spot, in the order of testing.
enum class Rule : uint8_t {
    PastLastRow = 1,
    SystemValueInRange,
    RangeOverSystemValue,
    RangeBeyondFactor,
    Interpolation,
    DataWidth,
    PastLastColumn,
    Overlap,
    ComponentOrder,
};

/// "cell taken".
std::string_view nameOf(Rule rule);
/// The name in DXC's validator: "Meta.SignatureOverlap".
std::string_view validatorNameOf(Rule rule);
/// One sentence on why the rule exists.
std::string_view motiveOf(Rule rule);

struct Refusal {
    Location spot;  ///< its column is -1 if the rule refuses every column of that row
    Rule rule = Rule::Overlap;
    uint32_t conflictRow = 0;       ///< the covered row that refused
    uint32_t blocker = kNoElement;  ///< the occupant to blame
};

/// The spots that a search tries.
struct SearchArea {
    uint32_t firstRow = 0;
    uint32_t rowCount = dxil::kSignatureRows;
    uint32_t firstCol = 0;
};

/// The 32 by 4 cells of one signature or stream, with DXC's rules on what may share a row. Cheap to copy.
class Grid {
public:
    /// The first rule that refuses the spot, if any does.
    std::optional<Refusal> check(const Shape& shape, Location spot) const;
    /// Checks nothing, except that cells outside the grid are skipped.
    void place(const Shape& shape, Location spot);

    /// The first accepted spot, row by row, or none. The spots before it are appended to `refusals`.
    Location find(const Shape& shape, SearchArea area = {}, std::vector<Refusal>* refusals = nullptr) const;
    /// Finds a spot and places the shape there.
    Location fit(const Shape& shape, SearchArea area = {}, std::vector<Refusal>* refusals = nullptr);

    /// One past the last row that holds anything.
    uint32_t usedRows() const { return usedRows_; }

private:
    struct Cell {
        bool isTaken = false;
        uint8_t rank = 0;  ///< user data, system value or generated value, which must come in that order
        uint32_t element = kNoElement;
    };
    struct Row {
        std::array<Cell, dxil::kSignatureColumns> cells;
        dxil::Interpolation mode = dxil::Interpolation::Undefined;
        uint32_t widthBits = 0;
        uint8_t links = 0;      ///< to the rows above and below, through arrays
        bool isFrozen = false;  ///< by a system value: the row may get no further links
        // The occupants to blame.
        uint32_t lastElement = kNoElement;
        uint32_t arrayElement = kNoElement;
        uint32_t frozenBy = kNoElement;

        std::optional<Refusal> checkSharing(const Shape& shape, uint8_t shapeLinks) const;
        std::optional<Refusal> checkCell(uint32_t col, uint8_t rank) const;
        bool hasRoomFor(const Shape& shape) const;
    };

    std::optional<Refusal> checkRows(const Shape& shape, int32_t row) const;
    std::optional<Refusal> checkCells(const Shape& shape, Location spot) const;

    std::array<Row, dxil::kSignatureRows> rows_;
    uint32_t usedRows_ = 0;
};

}  // namespace dxlens::signature
