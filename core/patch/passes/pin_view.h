#pragma once

#include "core/dxil/shader.h"
#include "core/patch/edit_log.h"

#include <span>

namespace dxlens::patch {

/// The pass `view=N`: replaces SV_ViewID by a constant, folds, and removes the code and branches that this leaves
/// dead. A shader that does not read SV_ViewID stays as it is.
Expected<EditLog> pinView(std::span<dxil::Shader> shaders, uint32_t view);

}  // namespace dxlens::patch
