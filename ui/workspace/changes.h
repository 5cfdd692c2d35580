#pragma once

#include "ui/frame/scene.h"

namespace dxlens::ui {

/// The semantics, resources and exports that are new, gone or elsewhere, then the summary of `diff`. Empty only if
/// `diff` finds the two the same.
std::vector<Change> changesBetween(const dxil::Shader& before, const dxil::Shader& after);

}  // namespace dxlens::ui
