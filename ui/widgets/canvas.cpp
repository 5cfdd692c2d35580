#include "ui/widgets/canvas.h"

#include "ui/frame/frame.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/export/picture_export.h"
#include "ui/widgets/painter.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>

namespace dxlens::ui {
namespace {

/// Around the picture, so that outlines at its edge are not cut.
constexpr float kMargin = 4;
constexpr float kLeastHeight = 80;
constexpr float kZoomStep = 1.25F;
/// Either way. The limits are whole steps, so that the wheel can come back to the actual size.
constexpr float kMostZoomSteps = 6;

Explanation explanationOf(const Region& region) {
    return region.explain ? region.explain() : Explanation{.title = region.name};
}

/// Gives whether the picture is a new one.
bool refresh(CanvasState& state, const Frame& frame, const Layout& layout, Size room, uint64_t revision) {
    const Marks& marks = Context::current().marks;
    if (state.lastFrame >= 0 && state.modelVersion == frame.modelVersion && state.room == room &&
        state.revision == revision && state.marks == marks)
        return false;
    MarkedPicture laidOut = marked(layout(room), marks);
    state.picture = std::move(laidOut.picture);
    state.focus = laidOut.focus;
    state.foundMarks = std::move(laidOut.found);
    state.marks = marks;
    state.modelVersion = frame.modelVersion;
    state.room = room;
    state.revision = revision;
    state.hoveredRegion.clear();
    return true;
}

/// Shows whether a region has changed, is selected or is hovered.
void paintState(const Painter& painter, const Region& region, const Frame& frame) {
    const Color accent = Role::Accent;
    const Rect& rect = region.rect;
    if (std::ranges::find(frame.scene.changes, region.subject, &Change::subject) != frame.scene.changes.end())
        painter.paint(Box{.rect = {rect.right() - 8, rect.y - 3, 11, 11},
                          .fill = Role::Changed,
                          .border = Role::Background,
                          .radius = 5.5F});
    if (region.subject == frame.selected)
        painter.paint(Box{.rect = rect.inset(-1), .border = Role::Text, .radius = 4, .borderWidth = 2});
    else if (region.subject == frame.hovered)
        painter.paint(Box{.rect = rect, .fill = Color(Role::Text).faded(0.08F), .border = Role::Text, .radius = 3});
    else if (std::ranges::any_of(region.litBy, [&](const Subject& subject) { return frame.isLit(subject); }))
        painter.paint(Box{.rect = rect, .fill = accent.faint(), .border = accent, .radius = 3, .borderWidth = 2});
}

/// Ctrl and the wheel zoom around the mouse, and dragging pans.
void navigate(CanvasState& state) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive() && (ImGui::IsMouseDragging(0) || ImGui::IsMouseDragging(ImGuiMouseButton_Middle))) {
        ImGui::SetScrollX(ImGui::GetScrollX() - io.MouseDelta.x);
        ImGui::SetScrollY(ImGui::GetScrollY() - io.MouseDelta.y);
    }
    if (!ImGui::IsItemHovered() || !io.KeyCtrl || io.MouseWheel == 0)
        return;
    const float mostZoom = std::pow(kZoomStep, kMostZoomSteps);
    const float zoom = std::clamp(state.zoom * std::pow(kZoomStep, io.MouseWheel), 1 / mostZoom, mostZoom);
    const float growth = zoom / state.zoom - 1;
    ImGui::SetScrollX(ImGui::GetScrollX() + (io.MousePos.x - state.origin.x) * growth);
    ImGui::SetScrollY(ImGui::GetScrollY() + (io.MousePos.y - state.origin.y) * growth);
    state.zoom = zoom;
}

CanvasEvents answerMouse(CanvasState& state, const Frame& frame, bool wasPressed) {
    if (!ImGui::IsItemHovered())
        return {};
    const ImVec2 mouse = ImGui::GetMousePos();
    const float scale = px(state.zoom);
    const Region* region =
        state.picture.regionAt({(mouse.x - state.origin.x) / scale, (mouse.y - state.origin.y) / scale});
    const bool isClick =
        wasPressed && ImGui::IsMouseReleased(0) && ImGui::GetIO().MouseDragMaxDistanceSqr[0] < px(6) * px(6);
    if (!region) {
        if (isClick)
            frame.request(Select{});
        return {};
    }
    if (state.hoveredRegion != region->name) {
        state.hoveredRegion = region->name;
        state.hoveredExplanation = region->explain ? region->explain() : Explanation{};
    }
    frame.request(Hover{region->subject});
    tooltip(state.hoveredExplanation);
    if (isClick) {
        state.clickedRegion = region->name;
        frame.request(Select{region->subject, explanationOf(*region)});
    }
    return {region, isClick ? region : nullptr, ImGui::IsMouseDoubleClicked(0) ? region : nullptr};
}

void drawMenu(CanvasState& state, const Frame& frame) {
    if (!ImGui::BeginPopupContextItem("menu"))
        return;
    ImGui::Dummy({px(150), 0});
    if (listItem("Export as SVG…", false))
        frame.request(askToExport({&state}, PictureFormat::Svg));
    if (listItem("Export as PNG…", false))
        frame.request(askToExport({&state}, PictureFormat::Png));
    if (listItem("Actual size", false, state.zoom == 1))
        state.zoom = 1;
    ImGui::EndPopup();
}

void scrollTo(const CanvasState& state, Rect part) {
    const Rect rect = onScreen(state, part);
    ImGui::ScrollToRect(state.window, {rect.x, rect.y, rect.right(), rect.bottom()},
                        ImGuiScrollFlags_KeepVisibleEdgeX | ImGuiScrollFlags_KeepVisibleEdgeY);
}

void scrollTo(const CanvasState& state, std::string_view regionName) {
    if (const Region* region = regionName.empty() ? nullptr : state.picture.findRegion(regionName))
        scrollTo(state, region->rect.inset(-12, -std::min(90.0F, state.room.height / 4)));
}

/// To all that a lesson's marks are about or, where that is too tall, to what they point at.
void scrollToMarks(const CanvasState& state) {
    if (!state.focus)
        return;
    const float spare = state.room.height - state.focus->height;
    if (spare >= 0 || !state.picture.findRegion(state.marks.point))
        scrollTo(state, state.focus->inset(0, -std::clamp(spare / 2, 0.0F, 56.0F)));
    else
        scrollTo(state, state.marks.guess ? kGuessRegion : std::string_view(state.marks.point));
}

}  // namespace

CanvasEvents canvas(const Frame& frame, std::string_view name, const Layout& layout, const CanvasOptions& options) {
    Context& context = Context::current();
    context.wrapsNextControl = false;
    const ImGuiID id = ImGui::GetID(std::string(name).c_str());
    CanvasState& state = context.canvasState(id);
    const ImVec2 available = ImGui::GetContentRegionAvail();
    const float scrollbar = ImGui::GetStyle().ScrollbarSize;
    float height =
        options.height > 0 ? px(options.height) : std::max(available.y - px(options.leaveBelow), px(kLeastHeight));
    // The scroll bar's width is always set aside, so that its coming and going never changes the layout.
    const Size room = {std::max(std::floor((available.x - scrollbar) / px(1)) - 2 * kMargin, kLeastHeight),
                       std::floor(height / px(1)) - 2 * kMargin - 1};
    const bool isNewPicture = refresh(state, frame, layout, room, options.revision);
    const float scale = px(state.zoom);
    const ImVec2 extent = {std::floor((state.picture.size().width + 2 * kMargin) * scale),
                           std::floor((state.picture.size().height + 2 * kMargin) * scale)};
    if (options.height == CanvasOptions::kFitPicture)
        height = extent.y + (extent.x > available.x ? scrollbar : 0);

    state.name = name;
    state.summary = context.summary;
    state.legend = std::exchange(context.legend, {});
    state.lastFrame = ImGui::GetFrameCount();
    ImGui::BeginChild(id, {0, height}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    state.origin = {corner.x + std::round(kMargin * scale), corner.y + std::round(kMargin * scale)};
    state.window = ImGui::GetCurrentWindow();
    const Painter painter(*ImGui::GetWindowDrawList(), state.origin, scale);
    painter.paint(state.picture, [&](const Subject& subject) { return frame.isLit(subject); });
    for (const Region* region : state.picture.regionsIn(painter.visible()))
        paintState(painter, *region, frame);
    scrollTo(state, options.reveal);
    // The window learns of a picture's new height a frame later.
    if (std::exchange(state.wasNew, isNewPicture) || isNewPicture)
        scrollToMarks(state);
    if (const Region* selected = frame.wantsExplanation ? regionOf(state, frame.selected) : nullptr;
        selected && selected->explain)
        frame.request(Explain{selected->explain()});

    const ImVec2 inside = ImGui::GetContentRegionAvail();
    const bool wasPressed = ImGui::InvisibleButton(
        "picture", {std::max({extent.x, inside.x - scrollbar, 1.0F}), std::max({extent.y, inside.y - scrollbar, 1.0F})},
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
    nameRect(name, {ImGui::GetWindowPos().x, ImGui::GetWindowPos().y, available.x, height});
    navigate(state);
    const CanvasEvents events = answerMouse(state, frame, wasPressed);
    drawMenu(state, frame);
    ImGui::EndChild();
    return events;
}

}  // namespace dxlens::ui
