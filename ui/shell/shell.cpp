#include "ui/shell/shell.h"

#include "core/support/assets.h"
#include "core/support/files.h"
#include "ui/shell/header.h"
#include "ui/shell/inspector.h"
#include "ui/shell/presenter.h"
#include "ui/shell/welcome.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>

namespace dxlens::ui {
namespace {

constexpr float kStatusHeight = 24;
constexpr float kLeastPanel = 160;

/// Gives whether it is being dragged. `gap` is the strip between two panels, and `line` its visible part.
bool splitter(const char* name, Rect gap, float line) {
    ImGui::SetCursorScreenPos({gap.x, gap.y});
    ImGui::InvisibleButton(name, {gap.width, std::max(gap.height, 1.0F)});
    nameLastItem(name);
    const bool isLit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (isLit)
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    fillRect({line, gap.y, 1, gap.height}, isLit ? Role::Accent : Role::Border);
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(0);
}

/// From the shaders as loaded, so that a patch changes no colour.
HueTable huesOf(const Scene& scene) {
    HueTable hues;
    const auto add = [&](const auto& items, auto nameOfItem) {
        std::vector<std::string> names;
        for (const auto& item : items)
            names.push_back(std::invoke(nameOfItem, item));
        hues.addNeighbours(names);
    };
    for (const dxil::ShaderPtr& shader : scene.originals) {
        for (const dxil::EntryPoint& entry : shader->entries)
            for (const dxil::Signature* signature : {&entry.outputs(), &entry.patchConstants(), &entry.inputs()})
                add(*signature, &dxil::SignatureElement::displayName);
        add(shader->resources, &dxil::Resource::displayName);
        add(shader->entries, &dxil::EntryPoint::name);
    }
    return hues;
}

/// A field of one line counts only once it is left. The source editor's text always does, so it keeps its caret.
bool isTypingInField() {
    const ImGuiInputTextState* field = ImGui::GetInputTextState(ImGui::GetActiveID());
    return field && (field->Flags & ImGuiInputTextFlags_Multiline) == 0;
}

}  // namespace

Shell::Shell(Context& context, Settings settings, const std::function<void()>& wake)
    : context_(&context), workspace_(std::move(settings), wake) {
    for (const std::string& path : bundledLessons())
        lessons_.emplace_back(llvm::expectedToOptional(loadLesson(path)).value_or(Lesson{fileName(path)}).title, path);
}

bool Shell::runFrame(float monitorScale) {
    if (!workspace_.lessonToStart.empty())
        lesson_.start(std::exchange(workspace_.lessonToStart, {}));
    bool hasChanged = workspace_.update();
    if (workspace_.visitCount() > lastVisitOfPage_)
        page_ = Page::None;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    context_->beginFrame(workspace_.settings.theme, isPresenting_ ? presenterScale({screen.x, screen.y})
                                                                  : monitorScale * workspace_.settings.zoom);
    for (Toast& toast : std::exchange(workspace_.toasts, {})) {
        if (toast.isError)
            closeDialog_.showProblem(toast.message);
        toasts_.add(std::move(toast));
    }
    if (std::optional<ChooseFile> choice = std::exchange(workspace_.fileChoice, {})) {
        const Pipeline* pipeline = workspace_.active();
        browser_.show(std::move(*choice), pipeline ? pipeline->recipe.files.front() : "");
    }
    if (const ScenePtr& scene = workspace_.scene(); scene && std::exchange(huedScene_, scene) != scene)
        context_->hues = huesOf(*scene);
    context_->marks = lesson_.marks();
    context_->awaitsPrediction = lesson_.awaitsPrediction();
    context_->isSlide = isPresenting_ && presets_.isSettled();
    presets_.beforeView(*context_, workspace_);
    const Deferred waiting = std::exchange(afterTyping_, {});
    if (!waiting.empty())
        finishTyping();
    draw();
    ImGui::Render();
    hasChanged |= presets_.afterView(*context_, workspace_);
    lesson_.afterView(*context_);

    llvm::append_range(deferred_, waiting);
    hasChanged |=
        !deferred_.empty() || !afterTyping_.empty() ||
        std::ranges::any_of(requests_, [](const Request& request) { return !std::holds_alternative<Hover>(request); });
    workspace_.endFrame(std::exchange(requests_, {}));
    for (const std::function<void()>& action : std::exchange(deferred_, {}))
        action();
    return hasChanged;
}

void Shell::start(const std::vector<std::string>& paths, const Opening& opening) {
    workspace_.start(paths, opening);
    if (!paths.empty() || !opening.view.empty() || !opening.passes.empty() ||
        std::exchange(workspace_.settings.wasWelcomed, true))
        return;
    showPage(Page::Welcome);
    ++lastVisitOfPage_;  // the examples are on their way
}

void Shell::showPage(Page page) {
    if (page_ != Page::Manual)
        pageBehindManual_ = page_;
    page_ = page;
    lastVisitOfPage_ = workspace_.visitCount();
    isPresenting_ = false;
}

void Shell::showManual(std::string_view address) {
    manual_.open(address);
    showPage(Page::Manual);
}

void Shell::closeTopmost() {
    if (!toasts_.isEmpty())
        toasts_.clear();
    else if (isPresenting_)
        isPresenting_ = false;
    else if (page_ != Page::None)
        closePage();
    else if (workspace_.selection().subject || !workspace_.selection().explanation.title.empty())
        workspace_.apply(Select{});
    else if (lesson_.isPlaying())
        lesson_.leave();
}

void Shell::open(std::vector<std::string> paths) {
    context_->droppedFile = paths.size() == 1 ? paths.front() : "";
    afterTyping_.emplace_back([this, paths = std::move(paths)] {
        if (paths.size() != 1 || !std::exchange(context_->droppedFile, {}).empty())
            workspace_.open(paths);
    });
}

void Shell::askToQuit() {
    afterTyping_.emplace_back(
        [this] { workspace_.askBeforeDropping(workspace_.pipelineIds(), [this] { wantsToQuit_ = true; }); });
}

void Shell::finishTyping() {
    if (isTypingInField())
        ImGui::ClearActiveID();
    // An open file browser would keep a question about unsaved work waiting, unseen.
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        ImGui::ClosePopupToLevel(0, true);
}

void Shell::draw() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const std::vector<Command> all = commands();
    Deferred& typedFirst = isTypingInField() ? afterTyping_ : deferred_;
    const bool hasDialog = ImGui::GetTopMostPopupModal() != nullptr;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    const bool hasMenuBar = !isPresenting_ && ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (hasMenuBar) {
        if (const Command* command = drawMenus(all))
            deferred_.push_back(command->run);
        ImGui::EndMainMenuBar();
    }
    const float top = isPresenting_ ? 0 : ImGui::GetFrameHeight();
    ImGui::SetNextWindowPos({0, top});
    ImGui::SetNextWindowSize({screen.x, screen.y - top});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("shell", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(3);
    context_->legend.clear();
    if (isPresenting_)
        drawPresenter(workspace_, lesson_, body_, requests_, deferred_);
    else
        drawWorkbench(all, {0, top, screen.x, screen.y - top});
    for (const Command* command : pressedShortcuts(all))
        typedFirst.push_back(command->run);
    drawDialogs(all);
    if (!hasDialog && context_->takeEscape())
        deferred_.emplace_back([this] { closeTopmost(); });
    // The extra buttons of a mouse.
    if (ImGui::IsMouseClicked(3) || ImGui::IsMouseClicked(4))
        typedFirst.emplace_back(
            [this, isBack = ImGui::IsMouseClicked(3)] { isBack ? workspace_.goBack() : workspace_.goForward(); });
    ImGui::End();
    toasts_.draw({screen.x - px(14), screen.y - px(kStatusHeight + 12)});
}

void Shell::drawDialogs(const std::vector<Command>& all) {
    if (const Command* command = palette_.draw(all))
        deferred_.push_back(command->run);
    if (!browser_.isOpen()) {
        closeDialog_.draw(workspace_, deferred_);
        if (!workspace_.question())
            stepDialog_.draw(workspace_, deferred_);
    }
    if (std::vector<std::string> paths = browser_.draw(); !paths.empty())
        deferred_.emplace_back([this, paths = std::move(paths)] { finishChoice(paths); });
}

void Shell::drawWorkbench(const std::vector<Command>& all, Rect area) {
    const float statusTop = std::round(area.bottom() - px(kStatusHeight));
    drawPanels(all, {0, area.y + 1, area.width, statusTop - area.y - 2});
    for (const float y : {area.y, statusTop - 1})
        fillRect({0, y, area.width, 1}, Role::Border);
    const Panel status("status", {0, statusTop, area.width, px(kStatusHeight)}, Role::Panel, {12, 4},
                       ImGuiWindowFlags_NoScrollbar);
    drawStatusLine(workspace_, device);
}

void Shell::drawPanels(const std::vector<Command>& all, Rect area) {
    PanelWidths& widths = workspace_.settings.panels;
    const float units = area.width / px(1);
    const auto widthOf = [&](float chosen, float usual) {
        return std::round(px(std::max(kLeastPanel, std::min(chosen > 0 ? chosen : usual, units * 0.4F))));
    };
    const float gap = std::round(px(5));
    const float left = widthOf(widths.files, std::clamp(units * 0.16F, 236.0F, 280.0F));
    const float right = area.width - widthOf(widths.inspector, std::clamp(units * 0.21F, 280.0F, 400.0F));
    {
        const Panel files("files", {0, area.y, left - gap, area.height}, Role::Panel, {6, 10},
                          ImGuiWindowFlags_NoScrollbar);
        files_.draw(workspace_, deferred_);
    }
    const float mouse = ImGui::GetMousePos().x;
    if (splitter("files splitter", {left - gap, area.y, gap, area.height}, left - 1))
        widths.files = std::max(kLeastPanel, mouse / px(1));
    if (page_ != Page::None ||
        (workspace_.pipelines().empty() && workspace_.jobs().running().empty() && !lesson_.isPlaying())) {
        const Panel page("page", {left, area.y, area.width - left, area.height}, Role::Background, {24, 14});
        return drawPage(all);
    }
    {
        const Panel centre("centre", {left, area.y, right - left, area.height}, Role::Background, {0, 0},
                           ImGuiWindowFlags_NoScrollbar);
        drawCentre();
    }
    {
        const Panel inspector("inspector", {right + gap, area.y, area.width - right - gap, area.height}, Role::Panel,
                              {10, 12});
        if (lesson_.isPlaying())
            lessonPanel_.draw(lesson_, deferred_);
        if (!lesson_.awaitsPrediction())
            drawInspector(workspace_, requests_);
    }
    if (splitter("inspector splitter", {right, area.y, gap, area.height}, right))
        widths.inspector = std::max(kLeastPanel, (area.width - mouse) / px(1));
}

void Shell::drawCentre() {
    const ImVec2 corner = ImGui::GetWindowPos();
    const ImVec2 size = ImGui::GetWindowSize();
    const Pipeline* pipeline = workspace_.active();
    const float headerHeight = workspace_.currentTab() || workspace_.showsSource() ? std::round(px(kHeaderHeight)) : 0;
    if (headerHeight > 0) {
        const Panel header("header", {corner.x, corner.y, size.x, headerHeight}, Role::None, {16, 7},
                           ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        drawHeader(workspace_, requests_, deferred_);
    }
    fillRect({corner.x, corner.y + headerHeight - 1, size.x, 1}, Role::Border);
    context_->summary.clear();
    const Rect area = {corner.x, corner.y + headerHeight, size.x, size.y - headerHeight};
    if (workspace_.currentTab())
        return body_.draw(area, workspace_, requests_);
    const Panel body("none", area, Role::None, {16, 11});
    if (workspace_.showsSource())
        editor_.draw(workspace_, deferred_);
    else if (pipeline && !pipeline->error.empty())
        emptyState(text("{} cannot be opened", pipeline->recipe.name), pipeline->error);
    else if (pipeline && pipeline->contents)
        emptyState("A root signature without shaders",
                   "Select a pipeline, then right-click this file and add it, to check the shaders against it.");
    else if (!workspace_.jobs().running().empty())
        emptyState(workspace_.jobs().running().front().name + "…");
}

void Shell::drawPage(const std::vector<Command>& all) {
    if (page_ != Page::None && (page_ != Page::Welcome || !workspace_.pipelines().empty())) {
        const ImVec2 start = ImGui::GetCursorPos();
        ImGui::SetCursorPos({ImGui::GetWindowWidth() - px(84), start.y - px(4)});
        if (button("page\tClose"))
            deferred_.emplace_back([this] { closePage(); });
        ImGui::SetCursorPos(start);
    }
    if (page_ == Page::Manual)
        return manual_.draw();
    if (page_ == Page::Exercise)
        return exercise_.draw();
    const WelcomeChoice choice = drawWelcome(all);
    if (choice.command)
        deferred_.push_back(choice.command->run);
    if (const Problem* problem = choice.toRead)
        deferred_.emplace_back([this, problem] { showManual(problem->manualPage); });
    if (const Problem* problem = choice.toShow) {
        std::vector<std::string> files;
        for (const std::string_view file : problem->files)
            files.push_back(assetPath(file));
        deferred_.emplace_back([this, files, problem] {
            presets_.want(problem->controls);
            workspace_.open(files, {std::string(problem->view)});
        });
    }
}

void Shell::finishChoice(const std::vector<std::string>& paths) {
    const auto use = browser_.request().use;
    if (!use)
        return workspace_.open(paths);
    Expected<std::string> message = use(paths.front());
    if (!message)
        workspace_.toasts.push_back({messageOf(message.takeError()), true});
    else if (!message->empty())
        workspace_.toasts.push_back({std::move(*message)});
}

}  // namespace dxlens::ui
