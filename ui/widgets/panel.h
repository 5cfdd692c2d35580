#pragma once

#include "ui/widgets/drawing.h"

namespace dxlens::ui {

/// A child window that begins at a place on screen, and ends with the object. `padding` is in picture units.
class Panel {
public:
    Panel(const char* name, Rect rect, Color background, Point padding, ImGuiWindowFlags flags = 0) {
        ImGui::SetCursorScreenPos({rect.x, rect.y});
        ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(background));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(padding.x), px(padding.y)});
        ImGui::BeginChild(name, {std::max(rect.width, 1.0F), std::max(rect.height, 1.0F)},
                          ImGuiChildFlags_AlwaysUseWindowPadding, flags);
        ImGui::PopStyleVar();
        ImGui::PopStyleColor();
    }
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
    ~Panel() { ImGui::EndChild(); }
};

/// Begins a dialog in the upper middle of the window, opening it if `isWanted`. If it gives true, call EndPopup.
bool beginDialog(const char* name, bool isWanted, float width);

}  // namespace dxlens::ui
