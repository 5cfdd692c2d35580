#include "ui/shell/view_body.h"

#include "ui/widgets/panel.h"
#include "ui/widgets/text.h"

#include <imgui_internal.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

/// Draws over all that the window holds, and nothing outside it.
void drawOver(ImGuiWindow& window, llvm::function_ref<void()> draw) {
    ImDrawList* const own = std::exchange(ImGui::GetCurrentWindow()->DrawList, window.DrawList);
    window.DrawList->PushClipRect(window.InnerRect.Min, window.InnerRect.Max);
    draw();
    window.DrawList->PopClipRect();
    ImGui::GetCurrentWindow()->DrawList = own;
}

/// Pictures mark their own regions. This does the same for controls, tables and the lines of listings.
void markLandmarks(std::span<const Landmark> landmarks, const Marks& marks) {
    const auto [list, number] = llvm::StringRef(marks.point).rsplit('/');
    for (const Landmark& landmark : landmarks) {
        Rect rect = landmark.rect;
        size_t row = 0;
        const bool hasRow = landmark.name == list && llvm::to_integer(number, row, 10) && row < landmark.rowCount;
        if (landmark.rowCount > 0)
            rect = {rect.x, rect.y + rect.height * static_cast<float>(row), landmark.window->InnerRect.GetWidth(),
                    rect.height * static_cast<float>(hasRow ? 1 : landmark.rowCount)};
        if (hasRow || landmark.name == marks.point)
            drawOver(*landmark.window, [&] { outlineRect(rect.inset(px(1), 0), Role::Warning, px(4), px(2)); });
        else if (marks.hides(landmark.name))
            drawOver(*landmark.window, [&] {
                fillRect(rect, Role::Cell, px(4));
                drawText({rect.center().x, rect.y + px(3)}, "?", Role::Warning);
            });
    }
}

}  // namespace

void ViewBody::draw(Rect area, Workspace& workspace, std::vector<Request>& requests) {
    Context& context = Context::current();
    const Tab& current = *workspace.currentTab();
    const Tab* bridge = workspace.bridgingTab();
    const Tab& tab = bridge ? *bridge : current;
    // Each tab has a window of its own, which keeps its scroll position and scopes its IDs.
    const Panel body(std::string(tab.id).c_str(), area, Role::None, {16, 11});
    nameRect("view", area);
    if (const Pipeline* pipeline = workspace.active(); pipeline && !pipeline->error.empty())
        banner(pipeline->error, Role::Error);
    const size_t firstLandmark = context.landmarks.size();
    if (bridge) {
        std::vector<Request> ignored;
        ImGui::BeginDisabled();
        tab.view->drawModel(tab.model.get(), workspace.frameFor(tab, ignored));
        ImGui::EndDisabled();
    } else if (tab.model) {
        context.controls.isOpen = true;
        tab.view->drawModel(tab.model.get(), workspace.frameFor(tab, requests));
        context.controls.isOpen = false;
    } else if (!tab.error.empty()) {
        emptyState(text("{} cannot be shown", tab.title), tab.error);
    }
    std::vector<Landmark> controls(context.landmarks.begin() + static_cast<ptrdiff_t>(firstLandmark),
                                   context.landmarks.end());
    for (const CanvasState* canvas : context.drawnCanvases())
        std::erase_if(controls, [&](const Landmark& landmark) { return landmark.name == canvas->name; });
    markLandmarks(controls, context.marks);
    drawWaiting(current.title, current.isBuilding || current.scene != workspace.scene(), area);
}

void ViewBody::drawWaiting(std::string_view title, bool isWaiting, Rect area) {
    constexpr double kUnnoticedSeconds = 0.3;
    if (!isWaiting)
        return waitingSince_.reset();
    waitingSince_ = waitingSince_.value_or(ImGui::GetTime());
    if (const double left = *waitingSince_ + kUnnoticedSeconds - ImGui::GetTime(); left > 0)
        return Context::current().redrawIn(left);
    const std::string words = text("Building {}…", title);
    const float width = px(textWidth(words) + 24);
    const Panel note("waiting", {area.right() - width - px(18), area.y + px(6), width, px(28)}, Role::Cell, {12, 5},
                     ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoInputs);
    label(words, Role::Accent);
}

}  // namespace dxlens::ui
