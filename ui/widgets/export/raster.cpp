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

/// ImGui's triangles have one colour each, and vary only in opacity.
void fillTriangle(Bitmap& bitmap, const ImTextureData& atlas, ImDrawVert a, ImDrawVert b, ImDrawVert c) {
    if (area(a.pos, b.pos, c.pos) < 0)
        std::swap(b, c);
    const double whole = area(a.pos, b.pos, c.pos);
    if (whole == 0)
        return;
    const auto [left, right] = std::minmax({a.pos.x, b.pos.x, c.pos.x});
    const auto [top, bottom] = std::minmax({a.pos.y, b.pos.y, c.pos.y});
    const bool isTextured = a.uv.x != b.uv.x || a.uv.y != b.uv.y || a.uv.x != c.uv.x || a.uv.y != c.uv.y;
    for (int y = std::max(0, static_cast<int>(top)); y < bottom && std::cmp_less(y, bitmap.height); ++y)
        for (int x = std::max(0, static_cast<int>(left)); x < right && std::cmp_less(x, bitmap.width); ++x) {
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
            if (isTextured)
                opacity *= coverageAt(atlas, mix(a.uv.x, b.uv.x, c.uv.x), mix(a.uv.y, b.uv.y, c.uv.y));
            uint8_t* pixel = &bitmap.rgba[(static_cast<size_t>(y) * bitmap.width + x) * 4];
            for (int channel = 0; channel < 3; ++channel) {
                const float ink = a.col >> 8 * channel & 0xFF;
                pixel[channel] = static_cast<uint8_t>(std::lround(pixel[channel] + (ink - pixel[channel]) * opacity));
            }
        }
}

}  // namespace

Expected<Bitmap> rasterize(const Picture& picture, Theme theme, float scale) {
    const Size size = {std::max(picture.size().width, 1.0F), std::max(picture.size().height, 1.0F)};
    scale = std::min(scale, std::sqrt(kMostPixels / (size.width * size.height)));
    Bitmap bitmap = {static_cast<uint32_t>(std::ceil(size.width * scale)),
                     static_cast<uint32_t>(std::ceil(size.height * scale))};
    const Rgba paper = resolve(Role::Background, theme);
    bitmap.rgba.resize(size_t{4} * bitmap.width * bitmap.height);
    for (size_t place = 0; place < bitmap.rgba.size(); place += sizeof paper)
        std::memcpy(&bitmap.rgba[place], &paper, sizeof paper);

    DXLENS_ASSIGN(const std::unique_ptr<Context> context, Context::create());
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = ImVec2(bitmap.width, bitmap.height);
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    context->beginFrame(theme, 1);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    Painter(list, {}, scale).paint(picture);
    ImGui::Render();
    for (const ImDrawCmd& command : list.CmdBuffer)
        for (unsigned first = command.IdxOffset; first < command.IdxOffset + command.ElemCount; first += 3) {
            const auto vertex = [&](unsigned corner) {
                return list.VtxBuffer.Data[command.VtxOffset + list.IdxBuffer.Data[first + corner]];
            };
            fillTriangle(bitmap, *command.TexRef._TexData, vertex(0), vertex(1), vertex(2));
        }
    return bitmap;
}

}  // namespace dxlens::ui
