#include "ui/shell/shell.h"

#include "core/support/files.h"
#include "ui/shell/inspector.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>

namespace dxlens::ui {
namespace {

constexpr float kStatusHeight = 24;
constexpr float kLeastPanel = 160;

/// A child window that begins at a place, and ends with the object.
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

bool tabButton(std::string_view title, std::string_view purpose, bool isCurrent, float padding) {
    const std::string name = text("tab/{}", title);
    const bool isPressed =
        ImGui::InvisibleButton(name.c_str(), {px(textWidth(title, Font::Bold) + 2 * padding), px(32)});
    nameLastItem(name);
    if (!isCurrent)
        tooltip(purpose);
    const Rect rect = lastItemRect();
    const Font font = isCurrent ? Font::Bold : Font::Body;
    const ScopedFont face(font);
    drawText({rect.center().x - px(textWidth(title, font)) / 2, rect.y + px(6)}, title,
             isCurrent || ImGui::IsItemHovered() ? Role::Text : Role::DimText);
    if (isCurrent)
        fillRect({rect.x + px(4), rect.bottom() - px(3), rect.width - px(8), px(3)}, Role::Accent, px(1.5F));
    ImGui::SameLine(0, 0);
    return isPressed;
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
        lesson_.start(std::exchange(workspace_.lessonToStart, {}), workspace_);
    bool hasChanged = workspace_.update();
    context_->beginFrame(workspace_.settings.theme, monitorScale * workspace_.settings.zoom);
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
    context_->spotlight = lesson_.screen() ? lesson_.screen()->point : "";
    context_->covers = lesson_.screen() ? lesson_.screen()->covers : std::vector<std::string>();
    const Deferred waiting = std::exchange(afterTyping_, {});
    if (!waiting.empty())
        finishTyping();
    draw();
    ImGui::Render();

    llvm::append_range(deferred_, waiting);
    hasChanged |=
        !deferred_.empty() || !afterTyping_.empty() ||
        std::ranges::any_of(requests_, [](const Request& request) { return !std::holds_alternative<Hover>(request); });
    workspace_.endFrame(std::exchange(requests_, {}));
    for (const std::function<void()>& action : std::exchange(deferred_, {}))
        action();
    return hasChanged;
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
    const auto run = [&](const Command* command) {
        if (command)
            deferred_.push_back(command->run);
    };
    Deferred& typedFirst = isTypingInField() ? afterTyping_ : deferred_;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    const bool hasMenuBar = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (hasMenuBar) {
        run(drawMenus(all));
        ImGui::EndMainMenuBar();
    }
    const float top = ImGui::GetFrameHeight();
    ImGui::SetNextWindowPos({0, top});
    ImGui::SetNextWindowSize({screen.x, screen.y - top});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("shell", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(3);
    const float statusTop = std::round(screen.y - px(kStatusHeight));
    drawPanels({0, top + 1, screen.x, statusTop - top - 2});
    for (const float y : {top, statusTop - 1})
        fillRect({0, y, screen.x, 1}, Role::Border);
    {
        const Panel status("status", {0, statusTop, screen.x, px(kStatusHeight)}, Role::Panel, {12, 4},
                           ImGuiWindowFlags_NoScrollbar);
        drawStatusLine(workspace_, device);
    }
    for (const Command* command : pressedShortcuts(all))
        typedFirst.push_back(command->run);
    run(palette_.draw(all));
    if (!browser_.isOpen())
        closeDialog_.draw(workspace_, deferred_);
    if (std::vector<std::string> paths = browser_.draw(); !paths.empty())
        deferred_.emplace_back([this, paths = std::move(paths)] { finishChoice(paths); });
    // The extra buttons of a mouse.
    if (ImGui::IsMouseClicked(3) || ImGui::IsMouseClicked(4))
        typedFirst.emplace_back(
            [this, isBack = ImGui::IsMouseClicked(3)] { isBack ? workspace_.goBack() : workspace_.goForward(); });
    ImGui::End();
    toasts_.draw({screen.x - px(14), statusTop - px(12)});
}

void Shell::drawPanels(Rect area) {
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
    {
        const Panel centre("centre", {left, area.y, right - left, area.height}, Role::Background, {0, 0},
                           ImGuiWindowFlags_NoScrollbar);
        drawCentre();
    }
    {
        const Panel inspector("inspector", {right + gap, area.y, area.width - right - gap, area.height}, Role::Panel,
                              {10, 12});
        if (lesson_.isPlaying())
            lesson_.draw(workspace_, deferred_);
        if (!lesson_.awaitsPrediction())
            drawInspector(workspace_, requests_);
    }
    const float mouse = ImGui::GetMousePos().x;
    if (splitter("files splitter", {left - gap, area.y, gap, area.height}, left - 1))
        widths.files = std::max(kLeastPanel, mouse / px(1));
    if (splitter("inspector splitter", {right, area.y, gap, area.height}, right))
        widths.inspector = std::max(kLeastPanel, (area.width - mouse) / px(1));
}

void Shell::drawCentre() {
    const ImVec2 corner = ImGui::GetWindowPos();
    const ImVec2 size = ImGui::GetWindowSize();
    const Pipeline* pipeline = workspace_.active();
    Tab* tab = workspace_.currentTab();
    const float headerHeight = tab || workspace_.showsSource() ? std::round(px(72)) : 0;
    if (headerHeight > 0) {
        const Panel header("header", {corner.x, corner.y, size.x, headerHeight}, Role::None, {16, 9},
                           ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        drawHeader();
        ImGui::SetCursorPos({px(6), headerHeight - px(32)});
        drawTabs();
    }
    fillRect({corner.x, corner.y + headerHeight - 1, size.x, 1}, Role::Border);
    // Each tab has a window of its own, which keeps its scroll position and scopes its IDs.
    const Panel body(tab ? std::string(tab->id).c_str() : "none",
                     {corner.x, corner.y + headerHeight, size.x, size.y - headerHeight}, Role::None, {16, 11});
    context_->summary.clear();
    context_->legend.clear();
    if (workspace_.showsSource())
        return editor_.draw(workspace_, deferred_);
    if (tab && pipeline && !pipeline->error.empty())
        banner(pipeline->error, Role::Error);
    if (tab && tab->model)
        tab->view->drawModel(tab->model.get(), workspace_.frameFor(*tab, requests_));
    else if (tab && !tab->error.empty())
        emptyState(text("{} cannot be shown", tab->title), tab->error);
    else if (!tab && pipeline && !pipeline->error.empty())
        emptyState(text("{} cannot be opened", pipeline->recipe.name), pipeline->error);
    else if (!tab && pipeline && pipeline->contents)
        emptyState("A root signature without shaders",
                   "Select a pipeline, then right-click this file and add it, to check the shaders against it.");
    else if (!tab && !workspace_.jobs().running().empty())
        emptyState(workspace_.jobs().running().front().name + "…");
    else if (workspace_.pipelines().empty())
        drawWelcome();
}

void Shell::drawHeader() {
    const ScenePtr& scene = workspace_.scene();
    ImGui::AlignTextToFramePadding();
    if (!scene || workspace_.showsSource())
        return label(workspace_.active()->recipe.name, Role::Text, Font::Title);
    const dxil::Shader& shader = scene->shader();
    const float room = ImGui::GetContentRegionAvail().x / px(1);
    label(elided(fileName(shader.path), room * 0.5F, Font::Title), Role::Text, Font::Title);
    const auto addBadge = [](std::string_view caption, Color color) {
        ImGui::SameLine(0, px(10));
        ImGui::SetCursorPosY(px(11));
        badge(caption, color);
    };
    addBadge(shader.profile(), colorOf(shader.stage));
    for (const PatchStep& step : scene->patches) {
        addBadge(step.pass, Role::Changed);
        tooltip(step.log.summary);
    }
    if (shader.entries.size() < 2)
        return drawFeeders();
    std::vector<std::string> entries;
    for (const dxil::EntryPoint& entry : shader.entries)
        entries.push_back(entry.name);
    ImGui::SameLine(0, px(16));
    ImGui::SetCursorPosY(px(10));
    if (size_t chosen = scene->activeEntry; dropdown("Entry point", chosen, entries))
        requests_.emplace_back(Activate{scene->active, chosen});
}

void Shell::drawFeeders() {
    constexpr size_t kMostOffered = 200;
    const std::vector<std::string>& paths = workspace_.offeredFeeders();
    if (paths.empty())
        return;
    std::vector<std::string> choices = {paths.size() == 1 ? "1 stage fits before it"
                                                          : text("{} stages fit before it", paths.size())};
    for (const std::string& path : llvm::ArrayRef(paths).take_front(kMostOffered))
        choices.push_back(fileName(path));
    ImGui::SameLine(0, px(16));
    ImGui::SetCursorPosY(px(10));
    if (size_t chosen = 0; dropdown("Feed with\t", chosen, choices))
        deferred_.emplace_back([this, path = paths[chosen - 1]] { workspace_.feedWith(path); });
}

void Shell::drawTabs() {
    const ScenePtr& scene = workspace_.scene();
    const Tab* current = workspace_.currentTab();
    const float padding = ImGui::GetContentRegionAvail().x < px(720) ? 6 : 11;
    const Pipeline* pipeline = workspace_.active();
    if (pipeline && pipeline->recipe.isSource() && tabButton("Source", "Edit the HLSL", !current, padding))
        requests_.emplace_back(ShowView{std::string(kSourceTab)});
    for (const Tab& tab : workspace_.tabs())
        if (scene && tab.view->appliesTo(*scene) && tabButton(tab.title, tab.purpose, &tab == current, padding))
            requests_.emplace_back(ShowView{std::string(tab.id)});
}

void Shell::drawWelcome() {
    ImGui::Dummy({0, ImGui::GetContentRegionAvail().y * 0.16F});
    const float margin = std::max(0.0F, (ImGui::GetContentRegionAvail().x - px(480)) / 2);
    ImGui::Indent(margin);
    ImGui::PushTextWrapPos(margin + px(500));
    label("dxlens", Role::Text, Font::Title);
    label("Drop compiled shaders, a folder, an HLSL file or a scenario on this window.", Role::DimText);
    ImGui::PopTextWrapPos();
    if (primaryButton("Open…"))
        requests_.emplace_back(ChooseFile{.title = "Open shaders"});
    sameLineOrWrap();
    if (button("Open the examples"))
        deferred_.emplace_back([this] { workspace_.openExamples(); });
    std::string menu;
    for (const Command& command : commands()) {
        if (command.menu != "File/Recent" && command.menu != "Learn")
            continue;
        if (std::exchange(menu, command.menu) != command.menu)
            heading(menu == "Learn" ? "Lessons" : "Recent");
        if (link("welcome\t" + command.title))
            deferred_.push_back(command.run);
    }
    ImGui::Unindent(margin);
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
