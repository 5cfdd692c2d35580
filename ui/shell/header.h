#pragma once

#include "ui/workspace/workspace.h"

namespace dxlens::ui {

inline constexpr float kHeaderHeight = 82;

/// The shader's name with its badges, and below them the tabs, in groups by the question that they answer.
void drawHeader(Workspace& workspace, std::vector<Request>& requests, Deferred& deferred);

}  // namespace dxlens::ui
