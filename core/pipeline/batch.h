#pragma once

#include "core/pipeline/diagnostic.h"
#include "core/pipeline/manifest.h"

namespace dxlens::pipeline {

struct BadFile {
    std::string path;
    std::string error;
};

/// A fault that several pipelines share is listed once.
struct BatchFinding : Diagnostic {
    std::vector<std::string> pipelines;  ///< their names; empty for a pipeline without one
};

struct BatchResult {
    size_t pipelineCount = 0;
    size_t checkedFileCount = 0;  ///< of shaders and root signatures
    std::vector<BatchFinding> findings;
    std::vector<Unchecked> unchecked;  ///< each reason once, with all its files and pipelines
    std::vector<BadFile> badFiles;
    std::set<dxil::Stage> stages;  ///< of the shaders that were read, and of their ray-tracing entry points

    size_t count(Severity severity) const;
};

/// Checks pipelines on all cores. Each file is read and analyzed once, and dropped after its last pipeline. Where a
/// file cannot be used, the pipeline's other shaders are checked each by itself, lest the gap cause false errors.
BatchResult checkFiles(std::span<const PipelineFiles> pipelines);

}  // namespace dxlens::pipeline
