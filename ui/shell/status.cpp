#include "ui/shell/status.h"

#include "core/run/result.h"
#include "core/support/assets.h"
#include "core/support/paths.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <imgui_internal.h>

namespace dxlens::ui {
namespace {

constexpr size_t kMostToasts = 4;

double lifeOf(const Toast& toast) {
    return toast.isError || toast.isWarning ? 12 : 4;
}

void drawJob(Jobs::Job& job) {
    label(job.name + "…", Role::Accent, Font::Small);
    Context::current().redrawIn(0.2);  // its progress wakes nobody
    const size_t total = job.progress.total;
    if (total < 2)
        return;
    const size_t done = job.progress.done;
    ImGui::SameLine();
    ImGui::Dummy({px(160), px(14)});
    Rect bar = lastItemRect().inset(0, px(4));
    fillRect(bar, Role::Border, px(3));
    bar.width *= static_cast<float>(done) / static_cast<float>(total);
    fillRect(bar, Role::Accent, px(3));
    ImGui::SameLine();
    label(text("{} of {}", done, total), Role::DimText, Font::Small);
    ImGui::SameLine();
    ImGui::PushID(&job);
    if (link("job\tCancel"))
        job.progress.isCancelled = true;
    ImGui::PopID();
}

}  // namespace

void drawStatusLine(Workspace& workspace, std::string_view device) {
    const Pipeline* pipeline = workspace.active();
    const std::string right = pipeline && pipeline->lastRun ? pipeline->lastRun->device : std::string(device);
    const ScopedFont face(Font::Small);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float room = ImGui::GetContentRegionAvail().x - px(textWidth(right, Font::Small));
    drawText({corner.x + room, corner.y}, right, Role::DimText);
    for (Jobs::Job& job : workspace.jobs().running()) {
        drawJob(job);
        ImGui::SameLine(0, px(20));
    }
    const bool showsPath = workspace.jobs().running().empty() && workspace.scene();
    llvm::StringRef path = showsPath ? llvm::StringRef(workspace.scene()->shader().path) : "";
    if (showsPath && pipeline && pipeline->recipe.isSource())
        path = pipeline->recipe.files.front();
    if (path.consume_front(assetPath("")) || path.consume_front(withSystemSlashes(absolutePath(".") + '/')))
        path = path.ltrim("/\\");
    label(elided(path, room / px(1) - 20, Font::Small), Role::DimText, Font::Small);
}

void ToastStack::add(Toast toast) {
    if (toast.isError)
        errors_.push_back(toast.message);
    else if (toast.isWarning)
        warnings_.push_back(toast.message);
    std::erase_if(shown_, [&](const Shown& old) { return old.toast.message == toast.message; });
    if (shown_.size() == kMostToasts)
        shown_.erase(shown_.begin());
    const double until = ImGui::GetTime() + lifeOf(toast);
    shown_.push_back({std::move(toast), until});
}

void ToastStack::draw(Point corner) {
    const double now = ImGui::GetTime();
    std::erase_if(shown_, [&](const Shown& shown) { return shown.until <= now; });
    if (shown_.empty())
        return;
    ImGui::SetNextWindowPos({corner.x, corner.y}, ImGuiCond_Always, {1, 1});
    ImGui::SetNextWindowSize({px(440), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(6), px(6)});
    ImGui::Begin("toasts", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                     ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar();
    for (Shown& shown : shown_) {
        banner(shown.toast.message, shown.toast.isError     ? Role::Error
                                    : shown.toast.isWarning ? Role::Warning
                                                            : Role::Success);
        nameLastItem("toast");
        if (ImGui::IsItemHovered())
            shown.until = ImGui::IsMouseClicked(0) ? now : std::max(shown.until, now + 2);
        Context::current().redrawIn(shown.until - now);
    }
    ImGui::End();
}

}  // namespace dxlens::ui
