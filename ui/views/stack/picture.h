#pragma once

#include "core/raytracing/stack.h"
#include "ui/frame/scene.h"
#include "ui/picture/legend.h"

#include <map>

namespace dxlens::ui::stack_view {

/// An alloca or a spill that can be selected.
struct FrameItem {
    const raytracing::FrameEntry* entry = nullptr;
    const raytracing::SpillSite* site = nullptr;  ///< null for an alloca
};

/// What a device's driver reports for each shader, by name.
using DeviceSizes = std::map<std::string, uint64_t>;

/// The item that a subject stands for; an empty one for any other subject.
FrameItem findItem(const raytracing::StackAnalysis& analysis, const Subject& subject);

/// Each frame as a bar. `scene` is the one that was analysed.
Picture layOutFrames(const raytracing::StackAnalysis& analysis, const Scene& scene, const DeviceSizes& deviceSizes,
                     float width);
/// The deepest call chain, growing upwards.
Picture layOutChain(const raytracing::StackAnalysis& analysis, uint32_t recursionDepth, Size room);

std::vector<LegendItem> frameLegend();

}  // namespace dxlens::ui::stack_view
