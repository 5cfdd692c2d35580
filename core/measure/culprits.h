#pragma once

#include "core/measure/measure.h"

// The HLSL that is behind a figure, or behind its change.
namespace dxlens::measure {

/// Where the most values are live.
struct Peak {
    std::string function;
    dxil::SourceLine source;
    std::vector<cost::LiveGroup> groups;
};

/// None without code.
std::optional<Peak> peakOf(const Side& side);

/// The instructions of HLSL lines that read alike, so that a line still pairs up after an edit has moved it.
struct LineChange {
    std::string place;
    std::string code;
    uint64_t before = 0;
    uint64_t after = 0;
};

/// The largest difference first; none unless both sides have lines.
std::vector<LineChange> lineChanges(const Side& before, const Side& after);

}  // namespace dxlens::measure
