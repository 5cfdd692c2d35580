#include "ui/shell/presenter.h"

#include "core/support/files.h"
#include "ui/widgets/export/picture_export.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/still.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <cmath>

namespace dxlens::ui {
namespace {

constexpr Size kSlideUnits = {960, 540};
constexpr float kSlideMargin = 24;
constexpr float kSlideTitleHeight = 36;

void stepView(Workspace& workspace, bool isBackwards) {
    std::vector<const Tab*> tabs;
    for (const Tab& tab : workspace.tabs())
        if (workspace.scene() && tab.view->appliesTo(*workspace.scene()))
            tabs.push_back(&tab);
    std::ranges::stable_sort(tabs, {}, &Tab::question);
    if (isBackwards)
        std::ranges::reverse(tabs);
    if (const auto shown = std::ranges::find(tabs, workspace.currentTab()); tabs.end() - shown > 1)
        workspace.apply(ShowView{std::string(shown[1]->id)});
}

void answerKeys(Workspace& workspace, LessonPlayer& player, Deferred& deferred) {
    const auto isPressed = [](std::initializer_list<ImGuiKey> keys) {
        return !ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
               llvm::any_of(keys, [](ImGuiKey key) { return ImGui::IsKeyChordPressed(key); });
    };
    const bool isBackwards = isPressed({ImGuiKey_LeftArrow, ImGuiKey_UpArrow, ImGuiKey_PageUp});
    if (!isBackwards && !isPressed({ImGuiKey_RightArrow, ImGuiKey_DownArrow, ImGuiKey_PageDown, ImGuiKey_Space}))
        return;
    deferred.emplace_back([&workspace, &player, isBackwards] {
        if (!player.isPlaying())
            stepView(workspace, isBackwards);
        else if (isBackwards)
            player.goBack();
        else if (player.awaitsPrediction() || !player.isAtLastStep())  // one press too many must not end the talk
            player.goOn();
    });
}

Picture captionOfSlide(const LessonPlayer& player, const std::string& summary, float width) {
    Picture caption;
    const auto add = [&](const std::string& sentences, Font font, Color color) {
        caption.addParagraph({0, caption.size().height + 3}, width, sentences, font, color);
    };
    if (!player.isPlaying()) {
        add(summary, Font::Title, Role::Text);
    } else if (player.awaitsPrediction() || player.step().question.empty()) {
        add(player.step().text, Font::Body, Role::Text);
        const std::vector<std::string>& choices = player.step().choices;
        add(player.step().question + (choices.empty() ? "" : text(" {}?", listed(choices, "or"))), Font::Title,
            Role::Warning);
    } else {
        add(player.step().question, Font::Body, Role::DimText);
        add(player.answer().value_or("…"), Font::Title, Role::Success);
        add(player.step().because, Font::Body, Role::Text);
    }
    return caption;
}

void drawSlideTitle(Workspace& workspace, const LessonPlayer& player) {
    const Tab* tab = workspace.bridgingTab() ? workspace.bridgingTab() : workspace.currentTab();
    const bool isOld = !workspace.isAtRest();
    const std::string_view note = isOld ? "The next picture is on its way…" : "← → step · Esc leaves";
    if (player.isPlaying())
        label(text("{} · {} of {}", player.lesson().title, player.position() + 1, player.lesson().steps.size()),
              Role::Text, Font::Title);
    else if (tab)
        label(text("{} · {}", fileName(workspace.scene()->shader().path), tab->title), Role::Text, Font::Title);
    const ScopedFont face(Font::Small);
    drawText({ImGui::GetWindowWidth() - px(textWidth(note, Font::Small) + kSlideMargin), px(12)}, note,
             isOld ? Role::Accent : Role::DimText);
}

/// Over the view, which lays the picture out.
void drawSlide(const Picture& slide, Rect stage) {
    const Panel cover("slide", stage, Role::Background, {}, ImGuiWindowFlags_NoScrollbar);
    const Size size = {px(slide.size().width), px(slide.size().height)};
    // One that is far taller than the screen scrolls, as it could not be read whole.
    const float zoom = std::min({stage.width / size.width, std::max(stage.height / size.height, 0.7F), 2.0F});
    ImGui::SetCursorPos(
        {(stage.width - size.width * zoom) / 2, std::max((stage.height - size.height * zoom) / 2, 0.0F)});
    if (const Region* hovered = still(slide, zoom); hovered && hovered->explain)
        tooltip(hovered->explain());
}

}  // namespace

float presenterScale(Size screen) {
    return std::max(std::min(screen.width / kSlideUnits.width, screen.height / kSlideUnits.height),
                    Settings::kLeastZoom);
}

void drawPresenter(Workspace& workspace, LessonPlayer& player, ViewBody& body, std::vector<Request>& requests,
                   Deferred& deferred) {
    Context& context = Context::current();
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const Picture caption =
        captionOfSlide(player, std::exchange(context.summary, {}), screen.x / px(1) - 2 * kSlideMargin);
    const float top = std::round(px(kSlideTitleHeight));
    const float bottom = std::round(screen.y - std::min(px(caption.size().height + 18), screen.y / 2));
    const Rect stage = {0, top, screen.x, bottom - top};
    {
        const Panel title("title", {0, 0, screen.x, top}, Role::Panel, {kSlideMargin, 8}, ImGuiWindowFlags_NoScrollbar);
        drawSlideTitle(workspace, player);
    }
    fillRect(stage, Role::Background);
    if (workspace.currentTab())
        body.draw(stage, workspace, requests);
    if (const std::optional<Picture> slide = slideOf(context))
        drawSlide(*slide, stage);
    const Panel words("caption", {0, bottom, screen.x, screen.y - bottom}, Role::Panel, {kSlideMargin, 7},
                      ImGuiWindowFlags_NoScrollbar);
    still(caption);
    answerKeys(workspace, player, deferred);
}

}  // namespace dxlens::ui
