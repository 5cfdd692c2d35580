#include "ui/widgets/listing.h"

#include "core/support/text.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/syntax.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>

namespace dxlens::ui {
namespace {

void markScrollBar(const Listing& options) {
    ImGuiWindow* window = ImGui::GetCurrentWindow();
    if (!options.marks || !window->ScrollbarY)
        return;
    const ImRect bar = ImGui::GetWindowScrollbarRect(window, ImGuiAxis_Y);
    window->DrawList->PushClipRect(bar.Min, bar.Max);
    float lastTop = -1;
    for (const auto& [line, color] : *options.marks) {
        const float top =
            std::floor(bar.Min.y + bar.GetHeight() * static_cast<float>(line) / static_cast<float>(options.lineCount));
        if (std::exchange(lastTop, top) != top)
            fillRect({bar.Min.x + px(2), top, bar.GetWidth() - px(4), px(2)}, color.faded(3));
    }
    window->DrawList->PopClipRect();
}

}  // namespace

std::optional<size_t> listing(const Listing& options, const std::function<void(size_t, Rect)>& drawLine) {
    const float width = options.width > 0 ? options.width : ImGui::GetContentRegionAvail().x;
    const Font font = width < px(440) ? Font::SmallMono : Font::Mono;
    const ScopedFont face(font);
    const float rowHeight = std::round(px(lineHeight(font) + 1));
    const float character = px(textWidth("0", font));
    const size_t digits = std::to_string(options.lineCount).size();
    const float gutter = character * static_cast<float>(digits + 2);
    const ImVec2 extent = {gutter +
                               character * static_cast<float>(std::min(options.widestLine, kMostDrawnCharacters) + 1),
                           rowHeight * static_cast<float>(options.lineCount)};

    ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(Role::Panel));
    ImGui::SetNextWindowContentSize(extent);
    ImGui::BeginChild(std::string(options.name).c_str(), {width, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleColor();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImRect sight = ImGui::GetCurrentWindow()->InnerRect;
    nameRows(options.name, options.lineCount, {sight.Min.x, corner.y, gutter, rowHeight});
    if (options.reveal) {
        const float top = rowHeight * static_cast<float>(*options.reveal);
        if (top < ImGui::GetScrollY() || top + rowHeight > ImGui::GetScrollY() + sight.GetHeight())
            ImGui::SetScrollY(std::max(0.0F, top - sight.GetHeight() / 3));
    }

    const bool isPressed =
        ImGui::InvisibleButton("lines", {std::max(extent.x, sight.GetWidth()), std::max(extent.y, 1.0F)});
    const bool isHovered = ImGui::IsItemHovered();
    std::optional<size_t> clicked;
    const auto lineAt = [&](float y) { return static_cast<size_t>(std::max(0.0F, (y - corner.y) / rowHeight)); };
    for (size_t line = lineAt(sight.Min.y); line <= lineAt(sight.Max.y) && line < options.lineCount; ++line) {
        const Rect row = {sight.Min.x, corner.y + rowHeight * static_cast<float>(line), sight.GetWidth(), rowHeight};
        if (options.marks && options.marks->contains(line))
            fillRect(row, options.marks->at(line));
        if (isHovered && line == lineAt(ImGui::GetMousePos().y)) {
            fillRect(row, faint(Role::Neutral));
            clicked = isPressed ? std::optional(line) : std::nullopt;
        }
        const float top = row.y + std::round(px(1));
        drawText({corner.x + character / 2, top}, text("{:>{}}", line + 1, digits), Role::FaintText);
        drawLine(line, {corner.x + gutter, top, row.right() - corner.x - gutter, rowHeight - px(1)});
    }
    markScrollBar(options);
    ImGui::EndChild();
    return clicked;
}

}  // namespace dxlens::ui
