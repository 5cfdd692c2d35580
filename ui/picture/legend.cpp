#include "ui/picture/legend.h"

#include "ui/picture/flow.h"

namespace dxlens::ui {
namespace {

void addMark(Picture& picture, const LegendItem& item, Rect rect) {
    using enum LegendItem::Mark;
    const Color color = item.color;
    switch (item.mark) {
    case Block: return picture.add(Box{.rect = rect, .fill = color.soft(), .border = color, .radius = 3});
    case Solid: return picture.add(Box{.rect = rect, .fill = color, .radius = 3});
    case Faint: return picture.add(Box{.rect = rect, .fill = color.faint(), .border = color.soft(), .radius = 3});
    case Hatch: return picture.add(Box{.rect = rect, .border = color.soft(), .hatch = color, .radius = 2});
    case Outline: return picture.add(Box{.rect = rect, .border = color, .radius = 3, .borderWidth = 1.5F});
    case Line:
    case DashedLine:
        return picture.add(ui::Line{.points = {rect.leftMiddle(), rect.rightMiddle()},
                                    .color = color,
                                    .width = 2,
                                    .isDashed = item.mark == DashedLine});
    }
}

}  // namespace

Picture layOutLegend(std::span<const LegendItem> items, float width) {
    constexpr float kRow = 20;
    constexpr float kMark = 18;
    constexpr float kTextStart = kMark + 6;
    Picture picture;
    Flow flow({0, 0, width, kRow}, {16, 0});
    for (const LegendItem& item : items) {
        const Rect rect = flow.take(kTextStart + textWidth(item.text, Font::Small));
        addMark(picture, item, {rect.x, rect.y + 4, kMark, kRow - 8});
        picture.add(
            Label{{rect.x + kTextStart, rect.y, rect.width - kTextStart, kRow}, item.text, Font::Small, Role::DimText});
    }
    return picture;
}

}  // namespace dxlens::ui
