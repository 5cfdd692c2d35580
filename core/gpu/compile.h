#pragma once

#include "core/chips/compiled.h"
#include "core/gpu/device.h"
#include "core/run/program.h"

namespace dxlens::gpu {

/// Builds the pipeline that a run would, in this process, and submits nothing. Programs use chips::compileScenario.
/// If `options.choice` names a chip, the process must have the environment for it.
Expected<chips::Compiled> compile(DeviceOptions options, const run::Program& program, bool wantsAssembly);

}  // namespace dxlens::gpu
