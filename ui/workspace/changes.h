#pragma once

#include "ui/scene.h"

namespace dxlens::ui {

/// The semantics, resources and exports that are new, gone or elsewhere, and whether the code differs. Empty only if
/// the two are the same shader, debug information aside.
std::vector<Change> changesBetween(const dxil::Shader& before, const dxil::Shader& after);

}  // namespace dxlens::ui
