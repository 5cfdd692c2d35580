#pragma once

#include "core/cpu/device.h"
#include "core/devices/devices.h"

// What only the reference device can tell about a run on Vulkan.
namespace dxlens::devices {

cpu::Options optionsFor(const run::RunRequest& request);

/// Also finds which of the program's edits run. With `stopsEarly`, the result has nothing else once all have.
Expected<run::RunResult> runWithCoverage(const run::Program& program, cpu::Options options, bool stopsEarly = false);

/// Runs `program` on the reference device, and compares `result` with that. `waveSize` is that of the Vulkan device.
Expected<run::CrossCheck> crossCheck(const run::Program& program, const run::RunRequest& request,
                                     const run::RunResult& result, uint32_t waveSize);

}  // namespace dxlens::devices
