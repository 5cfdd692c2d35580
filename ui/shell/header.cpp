#include "ui/shell/header.h"

#include "core/support/files.h"
#include "ui/shell/file_list.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

constexpr float kTabHeight = 27;
constexpr float kQuestionHeight = 14;
constexpr float kGroupGap = 9;

struct TabChoice {
    std::string_view id;
    std::string_view title;
    std::string_view purpose;
};
using TabGroups = std::array<std::vector<TabChoice>, kQuestions.size()>;

void drawFeeders(Workspace& workspace, Deferred& deferred) {
    constexpr size_t kMostOffered = 200;
    const std::vector<std::string>& paths = workspace.offeredFeeders();
    if (paths.empty())
        return;
    std::vector<std::string> choices = {paths.size() == 1 ? "1 stage fits before it"
                                                          : text("{} stages fit before it", paths.size())};
    for (const std::string& path : llvm::ArrayRef(paths).take_front(kMostOffered))
        choices.push_back(fileName(path));
    ImGui::SameLine(0, px(16));
    ImGui::SetCursorPosY(px(7));
    if (size_t chosen = 0; dropdown("Feed with\t", chosen, choices))
        deferred.emplace_back([&workspace, path = paths[chosen - 1]] { workspace.feedWith(path); });
}

void drawTitle(Workspace& workspace, std::vector<Request>& requests, Deferred& deferred) {
    const ScenePtr& scene = workspace.scene();
    ImGui::AlignTextToFramePadding();
    if (!scene || workspace.showsSource())
        return label(workspace.active()->recipe.name, Role::Text, Font::Title);
    const dxil::Shader& shader = scene->shader();
    const float room = ImGui::GetContentRegionAvail().x / px(1);
    label(elided(fileName(shader.path), room * 0.5F, Font::Title), Role::Text, Font::Title);
    const auto addBadge = [](std::string_view caption, Color color) {
        ImGui::SameLine(0, px(10));
        ImGui::SetCursorPosY(px(9));
        badge(caption, color);
    };
    addBadge(shader.profile(), colorOf(shader.stage));
    for (const PatchStep& step : scene->patches) {
        addBadge(step.pass, Role::Changed);
        tooltip(step.log.summary);
    }
    if (shader.entries.size() < 2)
        return drawFeeders(workspace, deferred);
    std::vector<std::string> entries;
    for (const dxil::EntryPoint& entry : shader.entries)
        entries.push_back(entry.name);
    ImGui::SameLine(0, px(16));
    ImGui::SetCursorPosY(px(7));
    if (size_t chosen = scene->activeEntry; dropdown("Entry point", chosen, entries))
        requests.emplace_back(Activate{scene->active, chosen});
}

TabGroups groupsOf(Workspace& workspace) {
    TabGroups groups;
    if (workspace.active() && workspace.active()->recipe.isSource())
        groups[static_cast<size_t>(Question::Contents)].push_back({kSourceTab, "Source", "Edit the HLSL"});
    for (const Tab& tab : workspace.tabs())
        if (workspace.scene() && tab.view->appliesTo(*workspace.scene()))
            groups[static_cast<size_t>(tab.question)].push_back({tab.id, tab.title, tab.purpose});
    return groups;
}

float widthOfGroup(const TabGroups& groups, size_t group, float padding) {
    float width = 0;
    for (const TabChoice& tab : groups[group])
        width += textWidth(tab.title, Font::Bold) + 2 * padding;
    return width == 0 ? 0 : std::max(width, textWidth(kQuestions[group], Font::Tiny) + 2 * padding) + kGroupGap;
}

/// The most that lets all tabs fit.
float paddingFor(const TabGroups& groups, float room) {
    for (int padding = 11; padding > 2; --padding) {
        float width = 0;
        for (size_t group = 0; group < groups.size(); ++group)
            width += widthOfGroup(groups, group, static_cast<float>(padding));
        if (width <= room)
            return static_cast<float>(padding);
    }
    return 2;
}

bool tabButton(const TabChoice& tab, bool isCurrent, float padding) {
    const std::string name = text("tab/{}", tab.title);
    const bool isPressed =
        ImGui::InvisibleButton(name.c_str(), {px(textWidth(tab.title, Font::Bold) + 2 * padding), px(kTabHeight)});
    nameLastItem(name);
    if (!isCurrent)
        tooltip(tab.purpose);
    const Rect rect = lastItemRect();
    const ScopedFont face(isCurrent ? Font::Bold : Font::Body);
    drawText({rect.x + px(padding), rect.y + px(2)}, tab.title,
             isCurrent || ImGui::IsItemHovered() ? Role::Text : Role::DimText);
    if (isCurrent)
        fillRect({rect.x + px(padding - 2), rect.bottom() - px(3), rect.width - 2 * px(padding - 2), px(3)},
                 Role::Accent, px(1.5F));
    return isPressed;
}

void drawTabs(Workspace& workspace, std::vector<Request>& requests) {
    const TabGroups groups = groupsOf(workspace);
    const std::string_view current = workspace.currentTab() ? workspace.currentTab()->id : kSourceTab;
    const float padding = paddingFor(groups, ImGui::GetWindowWidth() / px(1) - 12);
    const float top = ImGui::GetWindowPos().y + ImGui::GetWindowHeight() - px(kTabHeight);
    const float first = ImGui::GetWindowPos().x + px(16 - padding);
    float left = first;
    for (size_t group = 0; group < groups.size(); ++group) {
        if (groups[group].empty())
            continue;
        if (left != first)
            fillRect({left - px(kGroupGap / 2), top - px(kQuestionHeight - 2), 1, px(kQuestionHeight + kTabHeight - 8)},
                     Role::Border);
        {
            const ScopedFont face(Font::Tiny);
            const bool holdsCurrent = std::ranges::count(groups[group], current, &TabChoice::id) != 0;
            drawText({left + px(padding), top - px(kQuestionHeight - 2)}, kQuestions[group],
                     holdsCurrent ? Role::Accent : Role::DimText);
        }
        float next = left;
        for (const TabChoice& tab : groups[group]) {
            ImGui::SetCursorScreenPos({next, top});
            if (tabButton(tab, tab.id == current, padding))
                requests.emplace_back(ShowView{std::string(tab.id)});
            next = lastItemRect().right();
        }
        left += px(widthOfGroup(groups, group, padding));
    }
}

}  // namespace

void drawHeader(Workspace& workspace, std::vector<Request>& requests, Deferred& deferred) {
    drawTitle(workspace, requests, deferred);
    drawTabs(workspace, requests);
}

}  // namespace dxlens::ui
