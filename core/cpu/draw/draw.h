#pragma once

#include "core/cpu/launch.h"

namespace dxlens::cpu {

/// Runs the graphics pipeline, by the D3D11.3 functional specification and the mesh shader's.
Expected<run::RunResult> draw(Launch& launch, const scenario::Draw& work);

}  // namespace dxlens::cpu
