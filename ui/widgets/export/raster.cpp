#include "ui/widgets/export/raster.h"

#include "ui/widgets/context.h"
#include "ui/widgets/painter.h"

#include <algorithm>
#include <cmath>
#include <imgui.h>

namespace dxlens::ui {
namespace {

constexpr float kMostPixels = 32e6F;

/// Twice the signed area of the triangle.
double area(ImVec2 from, ImVec2 to, ImVec2 point) {
    return (double{to.x} - from.x) * (double{point.y} - from.y) - (double{to.y} - from.y) * (double{point.x} - from.x);
}

/// A pixel on an edge that two triangles share must go to exactly one, or translucent fills would show a seam.
bool isInside(double weight, ImVec2 from, ImVec2 to) {
    return weight > 0 || (weight == 0 && (to.y < from.y || (to.y == from.y && to.x > from.x)));
}

/// The atlas is white, and keeps its glyphs in the alpha channel.
float coverageAt(const ImTextureData& atlas, float u, float v) {
    const float x = u * atlas.Width - 0.5F;
    const float y = v * atlas.Height - 0.5F;
    const auto texel = [&](float column, float row) -> float {
        const int place = std::clamp(static_cast<int>(row), 0, atlas.Height - 1) * atlas.Width +
                          std::clamp(static_cast<int>(column), 0, atlas.Width - 1);
        return atlas.Pixels[(place + 1) * atlas.BytesPerPixel - 1];
    };
    const float left = std::floor(x);
    const float top = std::floor(y);
    return std::lerp(std::lerp(texel(left, top), texel(left + 1, top), x - left),
                     std::lerp(texel(left, top + 1), texel(left + 1, top + 1), x - left), y - top) /
           255;
}

/// An image's, without smoothing.
ImU32 texelAt(const ImTextureData& image, float u, float v) {
    const int place = std::clamp(static_cast<int>(v * image.Height), 0, image.Height - 1) * image.Width +
                      std::clamp(static_cast<int>(u * image.Width), 0, image.Width - 1);
    ImU32 texel = 0;
    std::memcpy(&texel, &image.Pixels[place * sizeof texel], sizeof texel);
    return texel;
}

/// But for an image, ImGui's triangles have one colour each, and vary only in opacity. `clip` lies in the bitmap.
void fillTriangle(Bitmap& bitmap, Rect clip, const ImTextureData& texture, ImDrawVert a, ImDrawVert b, ImDrawVert c) {
    if (area(a.pos, b.pos, c.pos) < 0)
        std::swap(b, c);
    const double whole = area(a.pos, b.pos, c.pos);
    if (whole == 0)
        return;
    const auto [left, right] = std::minmax({a.pos.x, b.pos.x, c.pos.x});
    const auto [top, bottom] = std::minmax({a.pos.y, b.pos.y, c.pos.y});
    const bool isTextured = a.uv.x != b.uv.x || a.uv.y != b.uv.y || a.uv.x != c.uv.x || a.uv.y != c.uv.y;
    const bool isImage = !ImGui::GetIO().Fonts->TexList.contains(const_cast<ImTextureData*>(&texture));
    for (int y = static_cast<int>(std::max(top, clip.y)); y < std::min(bottom, clip.bottom()); ++y)
        for (int x = static_cast<int>(std::max(left, clip.x)); x < std::min(right, clip.right()); ++x) {
            const ImVec2 centre(x + 0.5F, y + 0.5F);
            const double ofA = area(b.pos, c.pos, centre);
            const double ofB = area(c.pos, a.pos, centre);
            const double ofC = area(a.pos, b.pos, centre);
            if (!isInside(ofA, b.pos, c.pos) || !isInside(ofB, c.pos, a.pos) || !isInside(ofC, a.pos, b.pos))
                continue;
            const auto mix = [&](float atA, float atB, float atC) {
                return static_cast<float>((ofA * atA + ofB * atB + ofC * atC) / whole);
            };
            float opacity = mix(a.col >> IM_COL32_A_SHIFT, b.col >> IM_COL32_A_SHIFT, c.col >> IM_COL32_A_SHIFT) / 255;
            ImU32 color = a.col;
            if (isImage)
                color = texelAt(texture, mix(a.uv.x, b.uv.x, c.uv.x), mix(a.uv.y, b.uv.y, c.uv.y));
            else if (isTextured)
                opacity *= coverageAt(texture, mix(a.uv.x, b.uv.x, c.uv.x), mix(a.uv.y, b.uv.y, c.uv.y));
            uint8_t* pixel = &bitmap.rgba[(static_cast<size_t>(y) * bitmap.width + x) * 4];
            for (int channel = 0; channel < 3; ++channel) {
                const float ink = color >> 8 * channel & 0xFF;
                pixel[channel] = static_cast<uint8_t>(std::lround(pixel[channel] + (ink - pixel[channel]) * opacity));
            }
        }
}

void fillList(Bitmap& bitmap, const ImDrawList& list, Point corner) {
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const Point start = {std::max(command.ClipRect.x - corner.x, 0.0F),
                             std::max(command.ClipRect.y - corner.y, 0.0F)};
        const Rect clip = {std::floor(start.x), std::floor(start.y),
                           std::min<float>(command.ClipRect.z - corner.x, bitmap.width) - std::floor(start.x),
                           std::min<float>(command.ClipRect.w - corner.y, bitmap.height) - std::floor(start.y)};
        for (unsigned first = command.IdxOffset; first < command.IdxOffset + command.ElemCount; first += 3) {
            const auto vertex = [&](unsigned index) {
                ImDrawVert moved = list.VtxBuffer.Data[command.VtxOffset + list.IdxBuffer.Data[first + index]];
                moved.pos = {moved.pos.x - corner.x, moved.pos.y - corner.y};
                return moved;
            };
            fillTriangle(bitmap, clip, *command.TexRef._TexData, vertex(0), vertex(1), vertex(2));
        }
    }
}

}  // namespace

Bitmap rasterizeScreen(Rect area) {
    Bitmap bitmap = {static_cast<uint32_t>(area.width), static_cast<uint32_t>(area.height)};
    const Rgba paper = resolve(Role::Background, Context::current().theme());
    bitmap.rgba.resize(size_t{4} * bitmap.width * bitmap.height);
    for (size_t place = 0; place < bitmap.rgba.size(); place += sizeof paper)
        std::memcpy(&bitmap.rgba[place], &paper, sizeof paper);
    for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists)
        fillList(bitmap, *list, {area.x, area.y});
    return bitmap;
}

Expected<Bitmap> rasterize(const Picture& picture, Theme theme, float scale) {
    const Size size = {std::max(picture.size().width, 1.0F), std::max(picture.size().height, 1.0F)};
    scale = std::min(scale, std::sqrt(kMostPixels / (size.width * size.height)));
    DXLENS_ASSIGN(const std::unique_ptr<Context> context, Context::create());
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {std::ceil(size.width * scale), std::ceil(size.height * scale)};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    context->beginFrame(theme, 1);
    Painter(*ImGui::GetBackgroundDrawList(), {}, scale).paint(picture);
    ImGui::Render();
    return rasterizeScreen({0, 0, io.DisplaySize.x, io.DisplaySize.y});
}

}  // namespace dxlens::ui
