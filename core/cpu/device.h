#pragma once

#include "core/run/program.h"
#include "core/run/result.h"

#include <atomic>
#include <functional>

// The reference device: it interprets DXIL by D3D's specifications, and needs no driver.
namespace dxlens::cpu {

class Observer;

struct Options {
    uint32_t waveSize = 0;  ///< 0 for each shader's own, or else 32
    bool sanitizes = false;
    uint32_t threads = 0;  ///< 0 for all cores; results never depend on it
    uint32_t timeLimitSeconds = 60;
    std::optional<scenario::Extent> loggedRay;  ///< the DispatchRaysIndex for RunResult::visits
    Observer* observer = nullptr;
    /// A thread, a ray or a pixel. Only its group, its wave or its tile then runs, and the result is empty.
    std::optional<scenario::Extent> focus;
    /// Gets the part of the work that is done, from 0 to 1, a few times a second and from any thread, though never from
    /// two at once. False cancels the run.
    std::function<bool(double)> onProgress;
};

Expected<run::RunResult> runProgram(const run::Program& program, const Options& options = {});

}  // namespace dxlens::cpu
