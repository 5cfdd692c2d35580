#include "ui/views/run/image_grid.h"

#include "ui/widgets/drawing.h"

#include <algorithm>
#include <cmath>
#include <llvm/Support/MathExtras.h>

namespace dxlens::ui {
namespace {

constexpr float kGap = 10;
constexpr float kCaption = 22;
/// Fewer columns keep each original beside its patched image.
constexpr float kWorthAColumn = 1.1F;
constexpr float kZoomStep = 1.4F;
/// The closest view still shows this many pixels across.
constexpr float kFewestPixels = 4;

struct Arrangement {
    size_t columns = 1;
    size_t rows = 1;
    Size tile;
};

/// The number of columns that makes the tiles largest.
Arrangement arrange(size_t count, float aspect, Size room) {
    Arrangement best;
    for (size_t columns = 1; columns <= count; ++columns) {
        const size_t rows = llvm::divideCeil(count, columns);
        const float width = (room.width + px(kGap)) / static_cast<float>(columns) - px(kGap);
        const float height = (room.height + px(kGap)) / static_cast<float>(rows) - px(kGap + kCaption);
        const float fitted = std::floor(std::max(std::min(width, height * aspect), 1.0F));
        if (fitted > kWorthAColumn * best.tile.width && (count % columns == 0 || count > 6))
            best = {columns, rows, {fitted, std::max(std::floor(fitted / aspect), 1.0F)}};
    }
    return best;
}

}  // namespace

ImageTile ImageTile::of(std::string title, const run::Output& output, uint32_t layer, const ImageLook& look,
                        std::span<const run::Fault> faults) {
    return {.title = std::move(title),
            .layer = layer,
            .width = output.image->width,
            .height = output.image->height,
            .pixels = std::make_shared<const ByteBuffer>(pixelsOf(output, layer, look, faults))};
}

Rect ImageGrid::placeImage(Rect room) const {
    const Size size = {room.width * zoom_, room.height * zoom_};
    return {room.center().x - centre_.x * size.width, room.center().y - centre_.y * size.height, size.width,
            size.height};
}

void ImageGrid::navigate(Rect room, const ImageTile& tile) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
        centre_ = {centre_.x - io.MouseDelta.x / (room.width * zoom_),
                   centre_.y - io.MouseDelta.y / (room.height * zoom_)};
    ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        // The point under the mouse stays there.
        const float most = std::max(static_cast<float>(std::max(tile.width, tile.height)) / kFewestPixels, 1.0F);
        const float old = std::exchange(zoom_, std::clamp(zoom_ * std::pow(kZoomStep, io.MouseWheel), 1.0F, most));
        centre_.x += (io.MousePos.x - room.center().x) / room.width * (1 / old - 1 / zoom_);
        centre_.y += (io.MousePos.y - room.center().y) / room.height * (1 / old - 1 / zoom_);
    }
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        reset();
    const float margin = 0.5F / zoom_;
    centre_ = {std::clamp(centre_.x, margin, 1 - margin), std::clamp(centre_.y, margin, 1 - margin)};
}

void ImageGrid::drawTile(const ImageTile& tile, Rect room, const std::optional<Pixel>& marked, Events& events) {
    const float top = room.y - px(kCaption - 2);
    const float taken = drawText({room.x, top}, elided(tile.title, room.width / px(1)), Role::DimText) + px(kGap);
    if (taken + px(textWidth(tile.remark)) <= room.width)
        drawText({room.right() - px(textWidth(tile.remark)), top}, tile.remark, Role::Success);
    ImGui::SetCursorScreenPos({room.x, room.y});
    const bool isReleased = ImGui::InvisibleButton("image", {room.width, room.height});
    nameLastItem("image/" + tile.title);
    navigate(room, tile);
    if (const ImVec2 moved = ImGui::GetIO().MouseDelta;
        ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left) && zoom_ == 1)
        events.turn = {moved.x, moved.y};
    else if (ImGui::IsItemHovered() && ImGui::IsMouseDragging(ImGuiMouseButton_Right))
        events.away = moved.y;

    const Rect image = placeImage(room);
    const Size cell = {image.width / static_cast<float>(tile.width), image.height / static_cast<float>(tile.height)};
    ImGui::PushClipRect({room.x, room.y}, {room.right(), room.bottom()}, true);
    drawPixels(tile.pixels, tile.pixels->data(), tile.width, tile.height, image);
    if (marked && marked->layer == tile.layer) {
        const Rect mark = {image.x + static_cast<float>(marked->x) * cell.width,
                           image.y + static_cast<float>(marked->y) * cell.height, cell.width, cell.height};
        outlineRect(mark.inset(-px(4)), Role::Background, 0, px(4));
        outlineRect(mark.inset(-px(4)), Role::Accent, 0, px(2));
    }
    if (tile.isBlank) {
        constexpr std::string_view kNews = "✓ No pixel differs";
        fillRect(room, Role::Cell);
        drawText({room.center().x - px(textWidth(kNews)) / 2, room.center().y - px(lineHeight(Font::Body)) / 2}, kNews,
                 Role::Success);
    }
    ImGui::PopClipRect();
    outlineRect(room, Role::Border);

    if (!ImGui::IsItemHovered())
        return;
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const auto along = [](float distance, float step, uint32_t count) {
        return std::min(static_cast<uint32_t>(std::max(distance / step, 0.0F)), count - 1);
    };
    events.hovered = {along(mouse.x - image.x, cell.width, tile.width),
                      along(mouse.y - image.y, cell.height, tile.height), tile.layer};
    const ImVec2 dragged = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left);
    if (isReleased && dragged.x == 0 && dragged.y == 0)
        events.clicked = events.hovered;
}

ImageGrid::Events ImageGrid::draw(const std::vector<ImageTile>& tiles, float height,
                                  const std::optional<Pixel>& marked) {
    Events events;
    if (tiles.empty())
        return events;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    // A single row or column of texels would be a hairline.
    const float aspect =
        std::clamp(static_cast<float>(tiles.front().width) / static_cast<float>(tiles.front().height), 0.25F, 8.0F);
    const Arrangement grid = arrange(tiles.size(), aspect, {width, height});
    const Size step = {grid.tile.width + px(kGap), grid.tile.height + px(kGap + kCaption)};
    const float left = corner.x + std::floor((width + px(kGap) - static_cast<float>(grid.columns) * step.width) / 2);
    for (size_t index = 0; index < tiles.size(); ++index) {
        const size_t row = index / grid.columns;
        const Rect room = {left + static_cast<float>(index % grid.columns) * step.width,
                           corner.y + static_cast<float>(row) * step.height + px(kCaption), grid.tile.width,
                           grid.tile.height};
        ImGui::PushID(static_cast<int>(index));
        drawTile(tiles[index], room, marked, events);
        ImGui::PopID();
    }
    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy({width, static_cast<float>(grid.rows) * step.height - px(kGap)});
    return events;
}

}  // namespace dxlens::ui
