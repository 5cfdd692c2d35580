#include "ui/widgets/drawing.h"

#include "ui/widgets/context.h"
#include "ui/widgets/strokes.h"
#include "ui/widgets/style.h"

#include <cmath>
#include <imgui_internal.h>

namespace dxlens::ui {

float px(float units) {
    return units * Context::current().scale();
}

ImU32 packed(Color color) {
    const Context& context = Context::current();
    return packed(context.hues.apply(color), context.theme());
}

ScopedFont::ScopedFont(Font font) {
    ImGui::PushFont(Context::current().face(font), glyphHeight(font));
}

ScopedFont::~ScopedFont() {
    ImGui::PopFont();
}

float drawText(ImVec2 topLeft, std::string_view characters, Color color) {
    Context::current().drawnText.emplace_back(characters);
    return drawToken({topLeft.x, topLeft.y}, characters, color);
}

float drawToken(Point topLeft, std::string_view characters, Color color) {
    if (characters.empty())
        return 0;
    const char* end = characters.data() + characters.size();
    ImGui::GetWindowDrawList()->AddText({std::round(topLeft.x), std::round(topLeft.y)},
                                        ImGui::GetColorU32(packed(color.ink())), &characters.front(), end);
    // CalcTextSize rounds up, which would add up along a line of pieces.
    return ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, &characters.front(), end).x;
}

Rect lastItemRect() {
    const ImVec2 corner = ImGui::GetItemRectMin();
    const ImVec2 size = ImGui::GetItemRectSize();
    return {corner.x, corner.y, size.x, size.y};
}

void fillRect(Rect rect, Color color, float radius) {
    ImGui::GetWindowDrawList()->AddRectFilled({rect.x, rect.y}, {rect.right(), rect.bottom()},
                                              ImGui::GetColorU32(packed(color)), radius);
}

void outlineRect(Rect rect, Color color, float radius, float thickness) {
    strokeRect(*ImGui::GetWindowDrawList(), {rect.x, rect.y}, {rect.right(), rect.bottom()},
               ImGui::GetColorU32(packed(color)), radius, thickness);
}

void nameLastItem(std::string_view name) {
    nameRect(name, lastItemRect());
}

void nameRect(std::string_view name, Rect rect) {
    Context::current().landmarks.push_back({std::string(name), rect, ImGui::GetCurrentWindow()});
}

void nameRows(std::string_view name, size_t count, Rect first) {
    if (count == 0)
        return;
    nameRect(name, first);
    Context::current().landmarks.back().rowCount = count;
}

void drawPixels(const std::shared_ptr<const void>& owner, const uint8_t* rgba, uint32_t width, uint32_t height,
                Rect rect) {
    if (width == 0 || height == 0)
        return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
#if IMGUI_VERSION_NUM < 19280
    // The ImGui of the Windows build has only a linear sampler, so large texels are drawn as squares.
    constexpr float kLargeTexel = 4;
    const ImVec2 cell = {rect.width / static_cast<float>(width), rect.height / static_cast<float>(height)};
    if (std::min(cell.x, cell.y) < kLargeTexel)
        return list.AddImage(Context::current().texture(owner, rgba, width, height).GetTexRef(), {rect.x, rect.y},
                             {rect.right(), rect.bottom()});
    const auto cornerOf = [&](uint32_t x, uint32_t y) {
        return ImVec2(rect.x + cell.x * static_cast<float>(x), rect.y + cell.y * static_cast<float>(y));
    };
    const auto firstSeen = [](float hidden, float step) {
        return static_cast<uint32_t>(std::max(hidden / step, 0.0F));
    };
    for (uint32_t y = firstSeen(list.GetClipRectMin().y - rect.y, cell.y);
         y < height && cornerOf(0, y).y < list.GetClipRectMax().y; ++y) {
        for (uint32_t x = firstSeen(list.GetClipRectMin().x - rect.x, cell.x);
             x < width && cornerOf(x, 0).x < list.GetClipRectMax().x; ++x) {
            const uint8_t* texel = rgba + 4 * (size_t{y} * width + x);
            list.AddRectFilled(cornerOf(x, y), cornerOf(x + 1, y + 1),
                               IM_COL32(texel[0], texel[1], texel[2], texel[3]));
        }
    }
#else
    const auto setSampler = [&](ImDrawCallback callback) {
        if (callback)  // there is none without a renderer
            list.AddCallback(callback, nullptr);
    };
    setSampler(ImGui::GetPlatformIO().DrawCallback_SetSamplerNearest);
    list.AddImage(Context::current().texture(owner, rgba, width, height).GetTexRef(), {rect.x, rect.y},
                  {rect.right(), rect.bottom()});
    setSampler(ImGui::GetPlatformIO().DrawCallback_SetSamplerLinear);
#endif
}

}  // namespace dxlens::ui
