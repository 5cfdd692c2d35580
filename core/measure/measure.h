#pragma once

#include "core/chips/compiled.h"
#include "core/cost/lines.h"
#include "core/raytracing/application_state.h"

namespace dxlens::scenario {
struct Scenario;
}

namespace dxlens::measure {

/// What a Vulkan driver makes of one shader.
struct GpuCost {
    std::string gpu;           ///< as it was asked for
    std::string problem;       ///< why there are no figures
    chips::Compiled compiled;  ///< with only this shader's executables
    /// The most demanding executable, with the figures of all as `chips::totalOf` joins them.
    chips::Executable total;
    std::vector<std::string> neighbours;  ///< the files that it was compiled with
};

/// One shader, either before or after a change.
struct Side {
    dxil::ShaderPtr shader;
    cost::ShaderCost code;
    std::shared_ptr<const dxil::SourceMap> sources;  ///< never null
    cost::LineCosts lines;
    std::vector<GpuCost> gpus;  ///< one for each that was asked for
};

struct Measurement {
    std::optional<Side> before;
    Side after;
};

/// Shaders that run together, in stage order, or a single one.
struct Pipeline {
    std::vector<dxil::ShaderPtr> shaders;
    /// Another build of each, or null where it had none. If this is empty, a patch is compared with `shaders`.
    std::vector<dxil::ShaderPtr> earlier;
    std::string passes;
    std::vector<dxil::ShaderPtr> patched;  ///< what `passes` make of `shaders`; empty without passes
    std::shared_ptr<const scenario::Scenario> scenario;
    raytracing::ApplicationState application;
};

struct Request {
    std::vector<std::string> gpus;  ///< as for chips::CompileRequest
    bool wantsAssembly = false;
    bool wantsSources = true;
};

/// Whether there are several, in stage order, and `check` finds no error between two of them.
bool areNeighbours(std::span<const dxil::ShaderPtr> shaders);

/// One for each of the pipeline's shaders, or for `only` that one. Before and after are always compiled alike: both
/// with their neighbours, or else both alone.
std::vector<Expected<Measurement>> measurePipeline(const Pipeline& pipeline, const Request& request,
                                                   std::optional<size_t> only = {});

}  // namespace dxlens::measure
