#pragma once

#include "core/viewid/trace.h"

#include <span>

namespace dxlens::ui {

struct Frame;

/// A chain of instructions for the inspector, each with the kind of its link and a way to the Code view. Step 2 is
/// found as "step 2/" and its text. `shader` is a position in Scene::shaders.
void drawChain(const Frame& frame, std::span<const viewid::TraceStep> steps, size_t shader);

}  // namespace dxlens::ui
