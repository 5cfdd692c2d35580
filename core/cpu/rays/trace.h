#pragma once

#include "core/cpu/launch.h"
#include "core/cpu/rays/worlds.h"

namespace dxlens::cpu {

/// DispatchRays.
Expected<run::RunResult> trace(Launch& launch, const scenario::Trace& work, const rays::Worlds& worlds);

}  // namespace dxlens::cpu
