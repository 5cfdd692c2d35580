#pragma once

#include "core/cpu/launch.h"

namespace dxlens::cpu {

/// DispatchGraph.
Expected<run::RunResult> runGraph(Launch& launch, const scenario::GraphLaunch& work);

}  // namespace dxlens::cpu
