#pragma once

#include "ui/picture/theme.h"

#include <imgui.h>

namespace dxlens::ui {

/// Built from ImGui's defaults each time, so that scaling never compounds.
ImGuiStyle makeStyle(Theme theme, float scale);

ImU32 packed(Color color, Theme theme);

}  // namespace dxlens::ui
