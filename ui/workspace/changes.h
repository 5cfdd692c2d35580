#pragma once

#include "ui/frame/scene.h"

namespace dxlens::ui {

/// What `diff` finds of semantics, resources and exports, then its summary. Empty only if it finds the two the same.
std::vector<Change> changesBetween(const project::ShaderInFile& before, const project::ShaderInFile& after);

}  // namespace dxlens::ui
