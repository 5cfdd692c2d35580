#pragma once

#include "ui/picture/flow.h"
#include "ui/picture/picture.h"
#include "ui/views/signatures/model.h"

#include <span>

// The pieces that the view's pictures are made of. A region of an element has the element's ID as its tag.
namespace dxlens::ui::signatures {

inline constexpr float kCardPadding = 10;
inline constexpr float kCardRadius = 7;
inline constexpr float kNumberWidth = 19;
inline constexpr float kLettersHeight = 17;
inline constexpr float kModeWidth = 50;
inline constexpr float kChipHeight = 22;

/// Where the cells of a grid lie. Row numbers go on its left, and column letters above.
struct GridFrame {
    Point origin;
    float cellWidth = 0;
    float rowHeight = 0;
    uint32_t rows = 0;

    Rect rectOf(signature::Location start, uint32_t rowCount = 1, uint32_t colCount = 1) const;
    Rect rowRect(uint32_t row, uint32_t rowCount = 1) const {
        return rectOf({static_cast<int32_t>(row), 0}, rowCount, 4);
    }
};

/// An element as one packer, or without one the shader, has placed it.
struct Placed {
    const Sheet& sheet;
    uint32_t id = 0;
    std::optional<signature::Strategy> strategy;

    const dxil::SignatureElement& element() const { return sheet.analysis.elements[id]; }
    signature::Location location() const;
    /// It is named after the element, and explains its place.
    Region region(Rect rect) const;
};

void addAxes(Picture& picture, const GridFrame& frame);
void addEmptyCells(Picture& picture, const GridFrame& frame, uint32_t rows);
/// Hatches the free cells of the rows whose bits are set.
void addReservedCells(Picture& picture, const GridFrame& frame, uint32_t reservedRows, std::span<const Placed> placed);
void addElement(Picture& picture, const GridFrame& frame, const Placed& placed);
/// To the right of the rows in which `owner` comes first of all that are `placed`.
void addRowModes(Picture& picture, const GridFrame& frame, std::span<const Placed> placed, const Placed& owner);

/// Chips are elements outside a grid, laid out like words.
Flow chipFlow(Point topLeft, float width);
float chipWidth(std::string_view name);

}  // namespace dxlens::ui::signatures
