#pragma once

#include "core/chips/compiled.h"
#include "core/run/runner.h"

// Builds pipelines on a Vulkan driver and runs nothing. Each call starts one `dxlens-runner`, and calls may be made
// from several threads at once.
namespace dxlens::chips {

struct CompileRequest {
    /// A chip of `knownChips`, `amd`, `intel`, or an installed device's number or part of its name. Empty takes the
    /// best installed device.
    std::string gpu;
    std::string passes;  ///< as for `dxlens patch`; empty compiles the shaders as they are
    bool wantsAssembly = false;
    bool validates = false;  ///< any message of Vulkan's validation layer then fails the compilation
    uint32_t timeLimitSeconds = run::kDefaultTimeLimitSeconds;
    friend bool operator==(const CompileRequest&, const CompileRequest&) = default;
};

/// The pipeline that a run of the scenario would build. `shaders` take the place of the files that it names.
Expected<Compiled> compileScenario(const CompileRequest& request, const scenario::Scenario& scenario,
                                   std::span<const dxil::ShaderPtr> shaders);

}  // namespace dxlens::chips
