#include "ui/widgets/painter.h"

#include "ui/widgets/context.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/strokes.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>

namespace dxlens::ui {
namespace {

Rect intersection(Rect first, Rect second) {
    const float x = std::max(first.x, second.x);
    const float y = std::max(first.y, second.y);
    return {x, y, std::min(first.right(), second.right()) - x, std::min(first.bottom(), second.bottom()) - y};
}

}  // namespace

Painter::Painter(ImDrawList& list, Point origin, float scale) : list_(&list), origin_(origin), scale_(scale) {
    const ImVec2 low = list.GetClipRectMin();
    const ImVec2 high = list.GetClipRectMax();
    visible_ =
        Rect{(low.x - origin.x) / scale, (low.y - origin.y) / scale, (high.x - low.x) / scale, (high.y - low.y) / scale}
            .inset(-8);
}

ImVec2 Painter::snap(Point point) const {
    const ImVec2 exact = place(point);
    return {std::round(exact.x), std::round(exact.y)};
}

void Painter::paint(const Picture& picture, const std::function<bool(const Subject&)>& isLit) const {
    for (const Shape* shape : picture.shapesIn(visible_)) {
        const Line* line = std::get_if<Line>(shape);
        if (line && isLit && std::ranges::any_of(line->litBy, isLit)) {
            Line lit = *line;
            lit.width += 1.5F;
            lit.color.strength = 1;
            paint(lit);
        } else {
            std::visit([&](const auto& item) { paint(item); }, *shape);
        }
    }
}

void Painter::paint(const Box& box) const {
    const Rect& rect = box.rect;
    const ImVec2 low = snap({rect.x, rect.y});
    ImVec2 high = snap({rect.right(), rect.bottom()});
    high = {std::max(high.x, low.x + 1), std::max(high.y, low.y + 1)};
    if (box.fill)
        list_->AddRectFilled(low, high, packed(box.fill), box.radius * scale_);
    if (box.hatch)
        for (const auto& [from, to] : hatchLines(intersection(rect.inset(1), visible_))) {
            const std::array ends = {place(from), place(to)};
            strokeLine(*list_, ends, packed(box.hatch), std::max(1.0F, scale_));
        }
    if (!box.border)
        return;
    if (!box.isDashed)
        return strokeRect(*list_, low, high, packed(box.border), box.radius * scale_,
                          std::max(1.0F, box.borderWidth * scale_));
    const Rect edge = rect.inset(0.5F);
    const Point start = {edge.x, edge.y};
    paint(Line{{start, {edge.right(), edge.y}, {edge.right(), edge.bottom()}, {edge.x, edge.bottom()}, start},
               box.border,
               box.borderWidth,
               true});
}

void Painter::paint(const Label& label) const {
    ImFont* face = Context::current().face(label.font);
    const float height = glyphHeight(label.font) * scale_;
    const float width = face->CalcTextSizeA(height, FLT_MAX, 0, label.text.c_str()).x;
    const float room = (label.isVertical ? label.rect.height : label.rect.width) * scale_;
    const float indent = (room - width) * static_cast<float>(label.align) / 2;
    if (!label.isVertical) {
        const ImVec2 start = place(label.rect.leftMiddle());
        return list_->AddText(face, height, {std::round(start.x + indent), std::round(start.y - height / 2)},
                              packed(label.color.ink()), label.text.c_str());
    }
    // ImGui clips glyphs as it makes them, so they are made in the open and then turned into place.
    const ImVec2 bottom = place(label.rect.bottomMiddle());
    const ImVec2 clipLow = list_->GetClipRectMin();
    const ImVec4 clip = list_->_CmdHeader.ClipRect;
    const int firstVertex = list_->VtxBuffer.Size;
    face->RenderText(list_, height, clipLow, packed(label.color.ink()),
                     {clip.x - height, clip.y - height, clip.x + width + height, clip.y + 2 * height},
                     label.text.c_str(), label.text.c_str() + label.text.size());
    ImGui::ShadeVertsTransformPos(list_, firstVertex, list_->VtxBuffer.Size, ImTrunc(clipLow), 0, -1,
                                  {std::round(bottom.x - height / 2), std::round(bottom.y - indent)});
}

void Painter::paint(const Line& line) const {
    const float thickness = std::max(1.0F, line.width * scale_);
    // A straight rule is sharp only if it covers whole pixels.
    const bool isRule = line.points.size() < 8;
    const float centre = std::lround(thickness) % 2 == 1 ? 0.5F : 0;
    std::vector<ImVec2> points;
    for (const Point point : line.points) {
        const ImVec2 exact = place(point);
        points.push_back(isRule ? ImVec2(std::floor(exact.x) + centre, std::floor(exact.y) + centre) : exact);
    }
    const ImU32 color = packed(line.color);
    if (line.isDashed) {
        float travelled = 0;
        for (size_t index = 1; index < points.size(); ++index)
            paintDashes(points[index - 1], points[index], color, thickness, travelled);
    } else {
        strokeLine(*list_, points, color, thickness);
    }
    if (line.hasArrow) {
        const auto [tip, left, right] = arrowhead(line);
        list_->AddTriangleFilled(place(tip), place(left), place(right), color);
    }
}

void Painter::paintDashes(ImVec2 from, ImVec2 to, ImU32 color, float thickness, float& travelled) const {
    const float period = 8 * scale_;
    const float length = std::hypot(to.x - from.x, to.y - from.y);
    const float phase = std::fmod(travelled, period);
    const ImRect clip(list_->_CmdHeader.ClipRect);
    for (int dash = 0; dash * period - phase < length; ++dash) {
        const float start = std::max(0.0F, dash * period - phase);
        const float end = std::min(length, (dash + 0.6F) * period - phase);
        const std::array ends = {ImLerp(from, to, start / length), ImLerp(from, to, end / length)};
        if (end > start && (clip.Contains(ends[0]) || clip.Contains(ends[1])))
            strokeLine(*list_, ends, color, thickness);
    }
    travelled += length;
}

}  // namespace dxlens::ui
