#pragma once

#include "core/viewid/state.h"

namespace dxlens::viewid {

/// The map of LLVM's DirectX back end as a State: every output that is written depends on every input that is read.
/// LLVM's has no ViewID mask; here SV_ViewID counts as one more input if the shader uses it.
State conservativeMap(const dxil::Shader& shader, const dxil::EntryPoint& entry);

}  // namespace dxlens::viewid
