#pragma once

#include "core/gpu/device.h"
#include "core/scenario/program.h"
#include "core/scenario/result.h"

namespace dxlens::gpu {

/// Runs in this process, and waits however long it takes. Programs use scenario::runInChild.
/// `loggedRay` is the DispatchRaysIndex for RunResult::visits.
Expected<scenario::RunResult> run(const Device& device, const scenario::Program& program,
                                  std::optional<scenario::Extent> loggedRay = std::nullopt);

}  // namespace dxlens::gpu
