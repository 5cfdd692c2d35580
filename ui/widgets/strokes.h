#pragma once

#include <imgui.h>
#include <span>

// ImGui 1.92.8 swapped the flags and the thickness of these two calls, and the wrong order still compiles.
namespace dxlens::ui {

inline void strokeRect(ImDrawList& list, ImVec2 low, ImVec2 high, ImU32 color, float radius, float thickness) {
#if IMGUI_VERSION_NUM >= 19280
    list.AddRect(low, high, color, radius, thickness);
#else
    list.AddRect(low, high, color, radius, ImDrawFlags_None, thickness);
#endif
}

inline void strokeLine(ImDrawList& list, std::span<const ImVec2> points, ImU32 color, float thickness) {
#if IMGUI_VERSION_NUM >= 19280
    list.AddPolyline(points.data(), static_cast<int>(points.size()), color, thickness);
#else
    list.AddPolyline(points.data(), static_cast<int>(points.size()), color, ImDrawFlags_None, thickness);
#endif
}

}  // namespace dxlens::ui
