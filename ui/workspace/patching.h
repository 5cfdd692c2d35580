#pragma once

#include "ui/workspace/pipeline.h"

namespace dxlens::ui {

/// Fills the scene's patch stack from the recipe, reusing the steps of `old` that still hold, and has the scene checked
/// against the root signature as the passes left it. A pass that fails is dropped from the recipe with those after it,
/// and is the error. The dxv beside `compiler`, the user's choice of dxc, judges each step.
Error stackPatches(Scene& scene, Recipe& recipe, const Scene* old, const std::string& compiler);

}  // namespace dxlens::ui
