#pragma once

#include "core/project/resolve.h"
#include "core/support/progress.h"

namespace dxlens::project {

/// A fault that several pipelines share is listed once.
struct BatchFinding : pipeline::Diagnostic {
    std::vector<std::string> pipelines;  ///< their names; empty for a pipeline without one
};

struct BatchResult {
    size_t pipelineCount = 0;
    size_t checkedFileCount = 0;  ///< of shaders and root signatures
    std::vector<BatchFinding> findings;
    std::vector<pipeline::Unchecked> unchecked;  ///< each reason once, with all its files and pipelines
    std::vector<BadFile> badFiles;
    std::set<dxil::Stage> stages;  ///< of the shaders that were read, and of their ray-tracing entry points

    size_t count(Severity severity) const;
};

/// Checks pipelines on all cores. Each file is read and analyzed once, and dropped after its last pipeline.
BatchResult checkFiles(std::span<const Description> pipelines, Progress* progress = nullptr);

}  // namespace dxlens::project
