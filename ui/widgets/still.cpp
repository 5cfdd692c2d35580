#include "ui/widgets/still.h"

#include "ui/widgets/context.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/painter.h"

#include <cmath>

namespace dxlens::ui {

const Region* still(const Picture& picture, float zoom) {
    const float scale = px(zoom);
    const Point origin = {std::round(ImGui::GetCursorScreenPos().x), std::round(ImGui::GetCursorScreenPos().y)};
    const Painter painter(*ImGui::GetWindowDrawList(), origin, scale);
    painter.paint(picture);
    for (const Shape* shape : picture.shapesIn(painter.visible()))
        if (const Label* label = std::get_if<Label>(shape))
            Context::current().drawnText.push_back(label->text);
    for (const Region& region : picture.regions()) {
        const Rect& rect = region.rect;
        nameRect(region.name,
                 Rect{rect.x * scale, rect.y * scale, rect.width * scale, rect.height * scale}.moved(origin));
    }
    ImGui::InvisibleButton(
        "still", {std::max(picture.size().width * scale, 1.0F), std::max(picture.size().height * scale, 1.0F)});
    const ImVec2 mouse = ImGui::GetMousePos();
    return ImGui::IsItemHovered() ? picture.regionAt({(mouse.x - origin.x) / scale, (mouse.y - origin.y) / scale})
                                  : nullptr;
}

}  // namespace dxlens::ui
