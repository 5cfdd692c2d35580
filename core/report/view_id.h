#pragma once

#include "core/dxil/shader.h"
#include "core/support/explanation.h"

namespace dxlens::report {

/// `explain` for SV_ViewID, which no signature lists: the outputs that depend on it. Empty for a shader without a
/// ViewID state.
std::vector<Explanation> explainViewId(const dxil::Shader& shader);

}  // namespace dxlens::report
