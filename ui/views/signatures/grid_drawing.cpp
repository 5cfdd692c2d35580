#include "ui/views/signatures/grid_drawing.h"

#include "core/signature/explain.h"
#include "core/signature/wording.h"

#include <algorithm>

namespace dxlens::ui::signatures {
namespace {

using dxil::Interpolation;
using dxil::SignatureElement;
using signature::Location;

constexpr float kCellGap = 1.5F;
constexpr float kChipGap = 5;
constexpr float kBlockRadius = 4;
constexpr int32_t kColumns = dxil::kSignatureColumns;

/// What a system value is called where its name does not fit.
std::string_view nicknameOf(dxil::SemanticKind kind) {
    switch (kind) {
    case dxil::SemanticKind::RenderTargetArrayIndex: return "Slice";
    case dxil::SemanticKind::ViewportArrayIndex: return "Viewport";
    case dxil::SemanticKind::ClipDistance: return "Clip";
    case dxil::SemanticKind::CullDistance: return "Cull";
    case dxil::SemanticKind::TessFactor: return "Edge";
    case dxil::SemanticKind::InsideTessFactor: return "Inside";
    case dxil::SemanticKind::IsFrontFace: return "Front";
    case dxil::SemanticKind::PrimitiveID: return "PrimID";
    default: return {};
    }
}

/// The longest spelling that fits, in the largest font: lying, then standing, then cut short in front of its index.
Label nameLabel(const SignatureElement& element, Rect rect, Color color) {
    const std::string whole = element.displayName();
    const std::string index = whole.substr(element.semantic.size());
    std::string stem = withoutSvPrefix(element.semantic);
    std::vector<std::string> spellings = {whole, stem + index};
    if (const std::string_view nickname = nicknameOf(element.kind); !nickname.empty()) {
        stem = nickname;
        spellings.push_back(stem + index);
    }

    const bool canStand = element.rows > 1 && rect.height > rect.width;
    Label label{.rect = rect, .color = color, .align = Align::Center};
    const auto fits = [&](const std::string& spelling, Font font, bool isVertical) {
        label.text = spelling;
        label.font = font;
        label.isVertical = isVertical;
        return textWidth(spelling, font) <= (isVertical ? rect.height - 4 : rect.width);
    };
    if (rect.height >= 24 && fits(whole, Font::Body, false) && textWidth(whole) + 10 <= rect.width)
        return label;
    for (const Font font : {Font::Small, Font::Tiny})
        for (const bool isVertical : {false, true})
            for (const std::string& spelling : spellings)
                if ((!isVertical || canStand) && fits(spelling, font, isVertical))
                    return label;
    label.isVertical = canStand;
    const float room = label.isVertical ? rect.height - 4 : rect.width;
    const std::string shortIndex = element.indices.front() == 0 ? "" : std::to_string(element.indices.front());
    label.text = elided(stem, room - textWidth(shortIndex, label.font), label.font) + shortIndex;
    return label;
}

void addCaption(Picture& picture, const Placed& placed, Rect block, bool isUsed) {
    const float nameHeight = lineHeight(Font::Body);
    const float typeHeight = lineHeight(Font::Tiny);
    const std::string type = signature::typeName(placed.element(), placed.sheet.analysis.site.isNative16Bit);
    Label name = nameLabel(placed.element(), block.inset(1.5F, 0), isUsed ? Role::Text : Role::DimText);
    if (!name.isVertical && block.height >= nameHeight + typeHeight + 2 &&
        textWidth(type, Font::Tiny) <= name.rect.width) {
        name.rect.y = block.center().y - (nameHeight + typeHeight) / 2;
        name.rect.height = nameHeight;
        picture.add(Label{{block.x, name.rect.bottom() - 1, block.width, typeHeight},
                          type,
                          Font::Tiny,
                          Role::DimText,
                          Align::Center});
    }
    picture.add(std::move(name));
}

/// Tints the runs of cells that the code uses; the rest of the block stays faint.
void addUsedCells(Picture& picture, const GridFrame& frame, const Placed& placed, Color hue) {
    const SignatureElement& element = placed.element();
    const auto& usage = placed.sheet.analysis.use[placed.id].usageByRow;
    for (uint32_t row = 0, rows = 1; row < element.rows; row += rows) {
        for (rows = 1; row + rows < element.rows && usage[row + rows] == usage[row];)
            ++rows;
        for (uint32_t col = 0; col < element.cols; ++col) {
            const uint32_t first = col;
            while (col < element.cols && (usage[row] >> col & 1) != 0)
                ++col;
            const Location start = {placed.location().row + static_cast<int32_t>(row),
                                    placed.location().col + static_cast<int32_t>(first)};
            if (col > first)
                picture.add(Box{.rect = frame.rectOf(start, rows, col - first).inset(kCellGap),
                                .fill = hue.faded(0.32F),
                                .radius = kBlockRadius});
        }
    }
}

/// An arrow both ways along the rows that the index runs over.
void addDynamicMark(Picture& picture, Rect block) {
    const Point middle = {block.x + 7, block.center().y};
    picture.add(Line{.points = {middle, {middle.x, block.y + 4}}, .color = Role::Text, .hasArrow = true});
    picture.add(Line{.points = {middle, {middle.x, block.bottom() - 4}}, .color = Role::Text, .hasArrow = true});
}

bool covers(const Placed& placed, int32_t row) {
    const Location start = placed.location();
    return start.isAllocated() && row >= start.row && row < start.row + static_cast<int32_t>(placed.element().rows);
}

Objection judgeSpot(const Placed& placed, const GridFrame& frame, std::string_view quantity, uint64_t value) {
    const signature::SignatureAnalysis& analysis = placed.sheet.analysis;
    const std::optional<signature::Strategy> strategy = placed.strategy ? placed.strategy : analysis.compiledWith();
    const bool isRow = quantity == "row";
    if (!isRow && quantity != "col")
        return {};
    const auto number = static_cast<int32_t>(std::min<uint64_t>(value, isRow ? dxil::kSignatureRows : kColumns));
    const Location own = placed.location();
    const Location spot = isRow ? Location{number, -1} : Location{own.row, number};
    const Rect block = frame.rectOf(own).inset(kCellGap);
    const SignatureElement& element = placed.element();
    const Rect there = isRow ? frame.rowRect(number, element.rows) : frame.rectOf(spot, element.rows, element.cols);
    return {there.inset(kCellGap).moved({-block.x, -block.y}),
            strategy ? objectionToSpot(analysis.elements, analysis.site, analysis.packing(*strategy), placed.id, spot)
                     : ""};
}

}  // namespace

Rect GridFrame::rectOf(Location start, uint32_t rowCount, uint32_t colCount) const {
    return {origin.x + start.col * cellWidth, origin.y + start.row * rowHeight, colCount * cellWidth,
            rowCount * rowHeight};
}

Location Placed::location() const {
    return strategy ? sheet.analysis.packing(*strategy).locations[id] : signature::locationOf(element());
}

Region Placed::region(Rect rect) const {
    return {.name = element().displayName(),
            .rect = rect,
            .subject = Subject::semantic(element()),
            .explain =
                [placed = *this] {
                    Explanation explanation = explainElement(placed.sheet.analysis, placed.id, placed.strategy);
                    if (placed.location().isAllocated())  // by itself, for a lesson to ask about
                        explanation.facts.push_back({"Row", std::to_string(placed.location().row)});
                    return explanation;
                },
            .tag = id};
}

void addAxes(Picture& picture, const GridFrame& frame) {
    for (int32_t col = 0; col < kColumns; ++col) {
        const Rect above = {frame.rectOf({0, col}).x, frame.origin.y - kLettersHeight, frame.cellWidth, kLettersHeight};
        picture.add(Label{above, std::string(1, "xyzw"[col]), Font::SmallMono, Role::DimText, Align::Center});
    }
    for (uint32_t row = 0; row < frame.rows; ++row) {
        const Rect beside = {frame.origin.x - kNumberWidth, frame.rowRect(row).y, kNumberWidth - 4, frame.rowHeight};
        picture.add(Label{beside, std::to_string(row), Font::SmallMono, Role::DimText, Align::Right});
    }
}

void addEmptyCells(Picture& picture, const GridFrame& frame, uint32_t rows) {
    for (int32_t row = 0; row < static_cast<int32_t>(rows); ++row)
        for (int32_t col = 0; col < kColumns; ++col)
            picture.add(
                Box{.rect = frame.rectOf({row, col}).inset(kCellGap), .fill = Role::Cell, .radius = kBlockRadius});
}

void addReservedCells(Picture& picture, const GridFrame& frame, uint32_t reservedRows, std::span<const Placed> placed) {
    for (int32_t row = 0; row < static_cast<int32_t>(frame.rows); ++row) {
        int32_t firstFree = 0;
        for (const Placed& other : placed)
            if (covers(other, row))
                firstFree = std::max<int32_t>(firstFree, other.location().col + other.element().cols);
        if ((reservedRows >> row & 1) != 0 && firstFree < kColumns)
            picture.add(Box{.rect = frame.rectOf({row, firstFree}, 1, kColumns - firstFree).inset(kCellGap),
                            .hatch = Role::FaintText});
    }
}

void addElement(Picture& picture, const GridFrame& frame, const Placed& placed) {
    const SignatureElement& element = placed.element();
    const signature::Masks masks = placed.sheet.analysis.use[placed.id].actual;
    const Rect block = frame.rectOf(placed.location(), element.rows, element.cols).inset(kCellGap);
    const Color hue = hueOf(element.displayName());
    picture.add(Box{.rect = block, .fill = Role::Panel, .radius = kBlockRadius});
    picture.add(Box{.rect = block, .fill = hue.faded(0.08F), .radius = kBlockRadius});
    addUsedCells(picture, frame, placed, hue);
    picture.add(Box{.rect = block, .border = masks.usage != 0 ? hue : hue.faded(0.45F), .radius = kBlockRadius});
    Rect caption = block;
    if (masks.dynamic != 0) {
        addDynamicMark(picture, block);
        caption = {block.x + 10, block.y, block.width - 10, block.height};
    }
    addCaption(picture, placed, caption, masks.usage != 0);
    Region region = placed.region(block);
    region.judge = [placed, frame](std::string_view quantity, uint64_t value) {
        return judgeSpot(placed, frame, quantity, value);
    };
    picture.add(std::move(region));
}

void addRowModes(Picture& picture, const GridFrame& frame, std::span<const Placed> placed, const Placed& owner) {
    const Interpolation mode = owner.element().interpolation;
    for (int32_t row = 0; row < static_cast<int32_t>(frame.rows) && mode != Interpolation::Undefined; ++row) {
        const auto occupant = std::ranges::find_if(placed, [&](const Placed& other) { return covers(other, row); });
        if (occupant == placed.end() || occupant->id != owner.id)
            continue;
        const Rect cells = frame.rowRect(row);
        const Rect beside = {cells.right() + 4, cells.y, kModeWidth - 4, cells.height};
        picture.add(Label{beside, std::string(signature::shortNameOf(mode)), Font::Tiny, Role::DimText});
        picture.add(Region{text("mode of row {}", row), beside, {}, [row, mode] {
                               return Explanation{text("Row {}", row),
                                                  {{"Interpolation", std::string(dxil::nameOf(mode))}},
                                                  {std::string(motiveOf(signature::Rule::Interpolation))}};
                           }});
    }
}

Flow chipFlow(Point topLeft, float width) {
    return {{topLeft.x, topLeft.y, width, kChipHeight}, {kChipGap, kChipGap}};
}

float chipWidth(std::string_view name) {
    return textWidth(name, Font::Small) + 16;
}

}  // namespace dxlens::ui::signatures
