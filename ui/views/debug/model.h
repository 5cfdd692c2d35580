#pragma once

#include "core/debug/causes.h"
#include "core/debug/open.h"
#include "ui/frame/frame.h"
#include "ui/views/run/image_grid.h"

namespace dxlens::ui {

/// Where debugging begins: at an invocation, or at the one that wrote a byte of a resource.
struct DebugStart {
    std::optional<debug::Target> target;
    std::optional<std::pair<std::string, size_t>> writes;
    uint32_t line = 0;  ///< to run to
    friend bool operator==(const DebugStart&, const DebugStart&) = default;
};

DebugStart startAtPixel(const scenario::Scenario& scenario, const run::Output& image, Pixel pixel);
/// Opens the Debug view there. The start travels as the selection, which `startIn` reads back.
void startDebugging(const Frame& frame, const DebugStart& start);
std::optional<DebugStart> startIn(const Subject& selection);

struct DebugOptions {
    DebugStart start;  ///< an empty one takes the first thread, or the middle of the image
    friend bool operator==(const DebugOptions&, const DebugOptions&) = default;
};

struct DebugModel {
    DebugStart start;
    debug::Target target;
    std::vector<dxil::Stage> stages;  ///< that can be debugged
    debug::SessionPtr session;        ///< null with a problem
    std::string problem;
    /// From the last build or, with patches, from the original.
    std::optional<debug::Divergence> divergence;
    std::string whyNotCompared;
};

Expected<DebugModel> buildDebugModel(const Scene& scene, const DebugOptions& options, Progress& progress);

}  // namespace dxlens::ui
