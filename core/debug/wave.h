#pragma once

#include "core/debug/session.h"

namespace dxlens::debug {

/// What the whole wave did while the invocation ran one line.
struct WaveRow {
    Cursor cursor = 0;
    dxil::SourceLine line;
    std::string code;    ///< that line or, without one, the instruction
    std::string values;  ///< what it assigned in the invocation's own lane
    uint32_t visit = 1;  ///< how often the invocation has now entered the line
    uint32_t laneCount = 0;
    uint32_t ownLane = 0;
    cpu::LaneMask active;
    cpu::LaneMask withNan;       ///< those that computed one in it, if only on the way to their result
    cpu::LaneMask withInfinity;  ///< likewise
    uint32_t nanEvent = kNone;   ///< the first that gave the invocation itself a NaN
};

/// For `count` of the session's stops, or as many as there are from `first` on. Branches that only other lanes took are
/// not among them.
std::vector<WaveRow> waveRows(const Session& session, size_t first, size_t count);

}  // namespace dxlens::debug
