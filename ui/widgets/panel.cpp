#include "ui/widgets/panel.h"

namespace dxlens::ui {

bool beginDialog(const char* name, bool isWanted, float width) {
    if (!ImGui::IsPopupOpen(name)) {
        if (!isWanted)
            return false;
        ImGui::OpenPopup(name);
    }
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y * 0.42F}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(px(width), screen.x), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(18), px(16)});
    const bool isOpen = ImGui::BeginPopupModal(name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (isOpen && !isWanted) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    return isOpen && isWanted;
}

}  // namespace dxlens::ui
