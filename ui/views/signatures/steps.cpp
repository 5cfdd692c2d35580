#include "ui/views/signatures/steps.h"

#include "core/signature/explain.h"
#include "core/signature/wording.h"
#include "ui/views/signatures/grid_drawing.h"

#include <algorithm>
#include <cmath>

namespace dxlens::ui::signatures {
namespace {

using signature::Refusal;
using signature::Step;

constexpr float kMarkSize = 12;
constexpr float kVerdictIndent = kModeWidth + 10;

Placed placedBy(const Walk& walk, size_t step) {
    return {walk.sheet, walk.steps[step]->element, walk.strategy};
}

/// Gives its bottom.
float addQueue(Picture& picture, const Walk& walk, size_t current, float width) {
    Flow flow = chipFlow({1, 1}, width - 2);
    for (size_t step = 0; step < walk.steps.size(); ++step) {
        const Placed placed = placedBy(walk, step);
        const std::string name = placed.element().displayName();
        const Color hue = hueOf(name);
        const Rect chip = flow.take(chipWidth(name));
        const bool isWaiting = step > current;
        picture.add(Box{.rect = chip,
                        .fill = isWaiting         ? Color()
                                : step == current ? hue.soft()
                                                  : hue.faint(),
                        .border = step == current ? hue : hue.faded(0.5F),
                        .radius = 4,
                        .borderWidth = step == current ? 2.0F : 1.0F,
                        .isDashed = isWaiting});
        picture.add(Label{chip, name, Font::Small, step == current ? Role::Text : Role::DimText, Align::Center});
        Region region = placed.region(chip);
        region.name = "queue/" + region.name;
        region.tag = step;
        picture.add(std::move(region));
    }
    return flow.bottom();
}

Region refusalRegion(const Walk& walk, const Step& step, const Refusal& refusal, std::string name, Rect rect) {
    return {.name = std::move(name), .rect = rect, .explain = [&analysis = walk.sheet.analysis, &step, refusal] {
                return explainRefusal(analysis, step.element, refusal);
            }};
}

/// A cross in the corner of the cell where the element would have started; a row that refuses it whole is dimmed and
/// barred.
void addRefusalMark(Picture& picture, const GridFrame& frame, const Walk& walk, const Step& step,
                    const Refusal& refusal) {
    if (refusal.spot.col < 0) {
        const Rect row = frame.rowRect(refusal.spot.row);
        picture.add(Box{.rect = row, .fill = Color(Role::Panel).faded(0.35F)});
        picture.add(
            Box{.rect = {row.right() + kModeWidth, row.y + 3, 3, row.height - 6}, .fill = Role::Error, .radius = 1});
        return;
    }
    const Rect cell = frame.rectOf(refusal.spot);
    const Rect mark = {cell.x - 1, cell.y - 1, kMarkSize, kMarkSize};
    const Rect cross = mark.inset(3.5F);
    picture.add(Box{.rect = mark, .fill = Role::Error, .radius = kMarkSize / 2});
    picture.add(
        Line{.points = {{cross.x, cross.y}, {cross.right(), cross.bottom()}}, .color = Role::Panel, .width = 1.5F});
    picture.add(
        Line{.points = {{cross.right(), cross.y}, {cross.x, cross.bottom()}}, .color = Role::Panel, .width = 1.5F});
    picture.add(
        refusalRegion(walk, step, refusal, text("refused/{}.{}", refusal.spot.row, "xyzw"[refusal.spot.col]), mark));
}

/// A headline, and its detail below it or, in a low row, beside it.
void addVerdict(Picture& picture, Rect rect, const std::string& headline, Color color, const std::string& detail) {
    const float line = std::min(lineHeight(Font::Small), rect.height / 2 - 1);
    const float indent = textWidth("× ", Font::Small);
    if (line > emSize(Font::Small)) {
        picture.add(Label{{rect.x, rect.center().y - line, rect.width, line}, headline, Font::Small, color});
        picture.add(
            Label{{rect.x + indent, rect.center().y, rect.width - indent, line}, detail, Font::Small, Role::DimText});
        return;
    }
    const float width = std::min(textWidth(headline, Font::Small) + 8, rect.width);
    picture.add(Label{{rect.x, rect.y, width, rect.height}, headline, Font::Small, color});
    picture.add(Label{{rect.x + width, rect.y, rect.width - width, rect.height}, detail, Font::Small, Role::DimText});
}

void addVerdicts(Picture& picture, const GridFrame& frame, const Walk& walk, const Step& step, float right) {
    const dxil::Signature& elements = walk.sheet.analysis.elements;
    const auto besideRow = [&](int32_t row) {
        const Rect cells = frame.rowRect(row);
        return Rect{cells.right() + kVerdictIndent, cells.y, right - cells.right() - kVerdictIndent, cells.height};
    };
    for (const Refusal& refusal : signature::refusedRows(step)) {
        const Rect rect = besideRow(refusal.spot.row);
        addVerdict(picture, rect, text("× {}", nameOf(refusal.rule)), Role::Error, describe(refusal, elements));
        picture.add(refusalRegion(walk, step, refusal, text("refused/{}", refusal.spot.row), rect.inset(-3, 1)));
    }
    const dxil::SignatureElement& element = elements[step.element];
    if (step.location.isAllocated())
        addVerdict(picture, besideRow(step.location.row), "✓ placed", Role::Success,
                   text("{} takes {}", element.displayName(),
                        signature::registerName(step.location, element.rows, element.cols)));
}

uint32_t rowsToShow(const Walk& walk, const Step& step) {
    uint32_t rows = std::max(walk.sheet.rows(walk.strategy), 1U);
    for (const Refusal& refusal : step.refusals)
        rows = std::max<uint32_t>(rows, refusal.spot.row + 1);
    return rows;
}

Picture gridAfter(const Walk& walk, size_t current, const GridFrame& frame) {
    std::vector<Placed> elements;
    uint32_t reservedRows = 0;
    for (size_t step = 0; step <= current; ++step) {
        reservedRows |= walk.steps[step]->reservedRows;
        if (walk.steps[step]->location.isAllocated())
            elements.push_back(placedBy(walk, step));
    }
    Picture picture;
    addAxes(picture, frame);
    addEmptyCells(picture, frame, frame.rows);
    addReservedCells(picture, frame, reservedRows, elements);
    for (const Placed& placed : elements)
        addElement(picture, frame, placed);
    for (const Placed& placed : elements)
        addRowModes(picture, frame, elements, placed);
    if (const Placed newest = placedBy(walk, current); newest.location().isAllocated())
        picture.add(Box{.rect = frame.rectOf(newest.location(), newest.element().rows, newest.element().cols),
                        .border = Role::Success,
                        .radius = 5,
                        .borderWidth = 2});
    return picture;
}

}  // namespace

Walk::Walk(const Sheet& walked, signature::Strategy packer) : sheet(walked), strategy(packer) {
    for (const Step& step : sheet.analysis.packing(strategy).steps)
        if (sheet.analysis.elements[step.element].stream == sheet.stream)
            steps.push_back(&step);
}

std::string describeStep(const Walk& walk, size_t step) {
    const Placed placed = placedBy(walk, step);
    const dxil::SignatureElement& element = placed.element();
    const size_t refused = walk.steps[step]->refusals.size();
    const std::string outcome =
        placed.location().isAllocated()
            ? "goes to " + signature::registerName(placed.location(), element.rows, element.cols)
            : "fits nowhere";
    return text("Step {} of {}: {} {}{}.", step + 1, walk.steps.size(), element.displayName(), outcome,
                refused == 0 ? "" : ", after " + counted(refused, "refused spot"));
}

Picture layOutStep(const Walk& walk, size_t current, Size room) {
    const Step& step = *walk.steps[current];
    Picture picture;
    const float top = addQueue(picture, walk, current, room.width) + 10;

    Picture contents;
    const float phaseHeight =
        contents.addParagraph({kCardPadding + 2, top + kCardPadding}, room.width - 2 * kCardPadding,
                              describe(step.phase), Font::Body, Role::Text);
    const Point origin = {kCardPadding + kNumberWidth, top + kCardPadding + phaseHeight + 4 + kLettersHeight};
    const uint32_t rows = rowsToShow(walk, step);
    const float rowHeight = std::clamp(std::floor((room.height - origin.y - kCardPadding) / rows), 28.0F, 60.0F);
    const GridFrame frame = {origin, std::min(room.width * 0.1F, 120.0F), rowHeight, rows};
    contents.add(gridAfter(walk, current, frame), {}, "grid/");
    addVerdicts(contents, frame, walk, step, room.width - kCardPadding);
    for (const Refusal& refusal : step.refusals)
        addRefusalMark(contents, frame, walk, step, refusal);

    const Rect card = {0, top, room.width, frame.rowRect(0, rows).bottom() + kCardPadding - top};
    picture.add(Box{.rect = card, .fill = Role::Panel, .border = Role::Border, .radius = kCardRadius});
    picture.add(contents, {});
    return picture;
}

}  // namespace dxlens::ui::signatures
