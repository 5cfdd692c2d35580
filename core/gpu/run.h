#pragma once

#include "core/gpu/device.h"
#include "core/run/program.h"
#include "core/run/result.h"

namespace dxlens::gpu {

/// Runs in this process, and waits however long it takes. Programs use run::runInChild.
/// `loggedRay` is the DispatchRaysIndex for RunResult::visits.
Expected<run::RunResult> run(const Device& device, const run::Program& program,
                             std::optional<scenario::Extent> loggedRay = std::nullopt);

}  // namespace dxlens::gpu
