#include "ui/shell/driver.h"

#include <algorithm>
#include <imgui.h>
#include <imgui_internal.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

/// A part of the region that no later region covers.
Rect exposedPart(const Picture& picture, const Region& region) {
    constexpr std::array kFractions = {0.5F, 0.25F, 0.75F, 0.04F, 0.96F, 0.005F};
    const Rect& rect = region.rect;
    if (picture.regionAt(rect.center()) == &region)
        return rect;
    for (const float down : kFractions)
        for (const float across : kFractions)
            if (const Point point = {rect.x + across * rect.width, rect.y + down * rect.height};
                picture.regionAt(point) == &region)
                return {point.x, point.y, 0, 0};
    return rect;
}

}  // namespace

Expected<std::unique_ptr<Driver>> Driver::create(Size size, Settings settings, float scale) {
    DXLENS_ASSIGN(std::unique_ptr<Context> context, Context::create());
    return std::make_unique<Driver>(std::move(context), size, std::move(settings), scale);
}

Driver::Driver(std::unique_ptr<Context> context, Size size, Settings settings, float scale)
    : context_(std::move(context)), shell_(*context_, std::move(settings)), scale_(scale) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {size.width, size.height};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    ImGuiContext& imgui = *ImGui::GetCurrentContext();
    imgui.ErrorCallbackUserData = &faults_;
    imgui.ErrorCallback = [](ImGuiContext*, void* faults, const char* message) {
        static_cast<std::vector<std::string>*>(faults)->emplace_back(message);
    };
}

bool Driver::frame() {
    return shell_.runFrame(scale_);
}

void Driver::settle() {
    // ImGui needs a frame to measure a new window, and another to apply a scroll.
    constexpr int kStillFrames = 3;
    constexpr int kMostFrames = 200;
    Jobs& jobs = workspace().jobs();
    for (int frames = 0, still = 0; still < kStillFrames; ++frames) {
        if (frames == kMostFrames)
            return faults_.push_back("the window never comes to rest");
        jobs.waitForAll();
        const bool isBusy = frame() || !jobs.running().empty() || !ImGui::GetCurrentContext()->InputEventsQueue.empty();
        still = isBusy ? 0 : still + 1;
    }
}

Error Driver::showView(const std::string& id) {
    Workspace& state = workspace();
    const std::vector<std::string> ids = state.viewIds();
    if (!llvm::is_contained(ids, id))
        return failure("there is no view called {}; choose {}", id, listed(ids, "or"));
    const Place start = state.place();
    std::vector<Place> places = {{start.pipeline, start.member, start.entry, id}};
    for (const bool wantsActive : {true, false})
        for (const Pipeline& pipeline : state.pipelines())
            for (size_t member = 0; (pipeline.id == start.pipeline) == wantsActive && member < pipeline.members.size();
                 ++member)
                places.push_back({pipeline.id, member, 0, id});
    for (const Place& place : places) {
        state.goTo(place);
        settle();
        if (id == kSourceTab ? state.showsSource() : state.currentTab() && state.currentTab()->id == id)
            return Error::success();
    }
    return failure("the {} view applies to none of these files; open a shader of a stage that it is about", id);
}

std::optional<Landmark> Driver::find(std::string_view name) const {
    const auto [list, number] = llvm::StringRef(name).rsplit('/');
    size_t row = 0;
    const bool isRow = llvm::to_integer(number, row, 10);
    for (const Landmark& landmark : llvm::reverse(context_->landmarks)) {  // popups come last, and lie on top
        if (landmark.name == name)
            return landmark;
        if (isRow && landmark.name == list && row < landmark.rowCount)
            return Landmark{
                {}, landmark.rect.moved({0, landmark.rect.height * static_cast<float>(row)}), landmark.window};
    }
    for (const CanvasState* canvas : context_->drawnCanvases()) {
        const Region* region = canvas->picture.findRegion(name);
        if (!region && name.starts_with(canvas->name + '/'))
            region = canvas->picture.findRegion(name.substr(canvas->name.size() + 1));
        if (region)
            return Landmark{{}, onScreen(*canvas, exposedPart(canvas->picture, *region)), canvas->window};
    }
    return std::nullopt;
}

std::optional<Rect> Driver::locate(std::string_view name) const {
    const std::optional<Landmark> landmark = find(name);
    return landmark ? std::optional(landmark->rect) : std::nullopt;
}

void Driver::moveMouse(Point to) {
    ImGui::GetIO().AddMousePosEvent(to.x, to.y);
    frame();
}

Error Driver::hover(std::string_view name) {
    const auto aim = [&]() -> Expected<Landmark> {
        std::optional<Landmark> landmark = find(name);
        if (!landmark)
            return failure("nothing on screen is called \"{}\"; `dxlens shot --names` lists what is", name);
        // A row of a listing can be far wider than its window.
        Rect& rect = landmark->rect;
        rect.width = std::min(rect.width, landmark->window->Size.x);
        rect = {rect.center().x, rect.center().y, 0, 0};
        return *landmark;
    };
    DXLENS_ASSIGN(Landmark target, aim());
    const ImGuiWindow& window = *target.window;
    const bool isInMenuBar = (window.Flags & ImGuiWindowFlags_MenuBar) != 0;
    const float frozenHeight = window.DecoInnerSizeY1;
    if (const Rect& at = target.rect;
        !isInMenuBar && !(window.InnerClipRect.Contains({at.x, at.y}) && at.y > window.Pos.y + frozenHeight)) {
        ImGui::ScrollToRect(target.window, {at.x - 24, at.y - 24, at.x + 24, at.y + 24},
                            ImGuiScrollFlags_KeepVisibleEdgeX | ImGuiScrollFlags_KeepVisibleEdgeY);
        settle();
        DXLENS_ASSIGN(target, aim());
    }
    moveMouse({target.rect.x, target.rect.y});
    settle();
    return Error::success();
}

Error Driver::click(std::string_view name, int button, int times) {
    DXLENS_TRY(hover(name));
    ImGuiIO& io = ImGui::GetIO();
    io.MouseClickedTime[button] = -FLT_MAX;  // or two clicks in a row would make a double click
    for (int event = 0; event < 2 * times; ++event)
        io.AddMouseButtonEvent(button, event % 2 == 0);
    settle();
    return Error::success();
}

Error Driver::drag(std::string_view name, Point by) {
    DXLENS_TRY(hover(name));
    ImGuiIO& io = ImGui::GetIO();
    const Point end = {io.MousePos.x + by.x, io.MousePos.y + by.y};
    io.AddMouseButtonEvent(0, true);
    frame();
    moveMouse(end);
    io.AddMouseButtonEvent(0, false);
    settle();
    return Error::success();
}

void Driver::leave() {
    moveMouse({-FLT_MAX, -FLT_MAX});
    settle();
}

void Driver::press(int chord) {
    ImGuiIO& io = ImGui::GetIO();
    for (const bool isDown : {true, false}) {
        for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt})
            if ((chord & modifier) != 0)
                io.AddKeyEvent(modifier, isDown);
        io.AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), isDown);
        frame();
    }
    settle();
}

void Driver::type(const std::string& characters) {
    ImGui::GetIO().AddInputCharactersUTF8(characters.c_str());
    settle();
}

std::vector<std::string> Driver::names() const {
    std::vector<std::string> names;
    for (const Landmark& landmark : context_->landmarks)
        names.push_back(landmark.rowCount == 0 ? landmark.name
                                               : text("{}/0 to {}", landmark.name, landmark.rowCount - 1));
    for (const CanvasState* canvas : context_->drawnCanvases())
        for (const Region& region : canvas->picture.regions())
            names.push_back(region.name);
    return names;
}

std::string Driver::shownText() const {
    std::string shown = llvm::join(context_->drawnText, "\n");
    for (const CanvasState* canvas : context_->drawnCanvases())
        for (const Shape& shape : canvas->picture.shapes())
            if (const Label* label = std::get_if<Label>(&shape))
                shown.append("\n").append(label->text);
    return shown;
}

}  // namespace dxlens::ui
