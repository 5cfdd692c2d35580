#include "ui/picture/legend.h"

#include <algorithm>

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
        return picture.add(ui::Line{{rect.leftMiddle(), rect.rightMiddle()}, color, 2, item.mark == DashedLine});
    }
}

}  // namespace

Picture layOutLegend(std::span<const LegendItem> items, float width) {
    constexpr float kRow = 20;
    constexpr float kMark = 18;
    constexpr float kTextStart = kMark + 6;
    Picture picture;
    Point at;
    for (const LegendItem& item : items) {
        const float textRoom = std::min(textWidth(item.text, Font::Small), width - kTextStart);
        if (at.x > 0 && at.x + kTextStart + textRoom > width)
            at = {0, at.y + kRow};
        addMark(picture, item, {at.x, at.y + 4, kMark, kRow - 8});
        picture.add(Label{{at.x + kTextStart, at.y, textRoom, kRow}, item.text, Font::Small, Role::DimText});
        at.x += kTextStart + textRoom + 16;
    }
    return picture;
}

}  // namespace dxlens::ui
