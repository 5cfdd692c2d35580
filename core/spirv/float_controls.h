#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

/// Asks for D3D's treatment of denormals, signed zeros, infinities and NaNs, in each width that the finished function
/// computes with. What the device lacks becomes a caveat.
void addFloatControls(Context& context);

}  // namespace dxlens::spirv
