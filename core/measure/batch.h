#pragma once

#include "core/measure/figures.h"
#include "core/project/description.h"
#include "core/support/progress.h"

namespace dxlens::measure {

struct Batch {
    std::vector<std::string> paths;  ///< shaders, folders, scenarios and manifests
    std::string before;              ///< an earlier build: one file, or a folder with the same names
    std::string passes;
    project::ApplicationFiles applicationFiles;
    Request request;  ///< with at most one GPU

    bool compares() const { return !before.empty() || !passes.empty(); }
};

/// What is kept of a measurement once its shader is dropped.
struct Summary {
    std::string path;
    std::string pipeline;  ///< its name in a manifest
    std::string stage;
    Values before;           ///< empty if it is new, or nothing is compared
    Values after;            ///< empty if there is an error, or it was removed
    bool isRemoved = false;  ///< only the earlier build has it
    std::string error;
    std::string gpuProblem;
    std::string driver;                ///< as `driverSentence` gives it
    std::string report;                ///< what `Describe` gave
    std::vector<std::string> remarks;  ///< of its pipeline, if it is the first of it
};

/// Called on any thread.
using Describe = std::function<std::string(const Measurement&, const Summary&)>;

/// Measures on all cores, and gives the shaders in the order in which they were named. Stages are neighbours if a
/// scenario or a manifest says so, or if they link and either are all that was named or share a name and a folder.
/// `onProgress` is called on any thread after each step. If cancelled, it gives what it has.
Expected<std::vector<Summary>> measureFiles(const Batch& batch, Progress& progress, const Describe& describe = {},
                                            const std::function<void()>& onProgress = {});

}  // namespace dxlens::measure
