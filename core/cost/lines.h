#pragma once

#include "core/cost/cost.h"

// A shader's cost in the terms of its HLSL.
namespace dxlens::cost {

struct LineCost {
    uint32_t file = 0;  ///< a position in SourceMap::files
    uint32_t line = 0;
    Counts own;
    uint64_t inCalls = 0;   ///< the instructions of the functions that were inlined here
    uint32_t peakLive = 0;  ///< in its own code, and in theirs
    ir::ValueId first;      ///< of its instructions
};

struct LineCosts {
    std::vector<LineCost> lines;  ///< those with instructions, by file and line
    Counts unplaced;              ///< without a line, such as what a patch has added
};
LineCosts costByLine(const ShaderCost& cost, const dxil::SourceMap& sources);

/// Live values that one line computed or, without debug information, one operation.
struct LiveGroup {
    std::string origin;  ///< "lights.hlsli:7" or "Sample"
    std::string code;    ///< the line's text, where that is known
    LiveCount count;
    std::vector<ir::ValueId> values;
};

/// What is live after one of a function's instructions, the largest group first.
std::vector<LiveGroup> liveGroupsAt(const ir::Module& module, const FunctionCost& function, uint32_t position,
                                    const dxil::SourceMap& sources);

/// "lights.hlsli:7", without the folder; empty if there is no line.
std::string shortPlaceOf(const dxil::SourceLine& source);
std::string placeOf(const LineCost& line, const dxil::SourceMap& sources);
/// Its line, or else its function.
std::string placeOf(const LoopCost& loop);
/// The line's text without its indentation; empty if that was not embedded.
std::string codeOf(const LineCost& line, const dxil::SourceMap& sources);
/// "at most 8", "unknown", or "unknown, varies by lane".
std::string tripsText(const LoopCost& loop);
/// The line of an instruction or else of the nearest one before it, since many have none of their own.
dxil::SourceLine lineNear(const FunctionCost& function, uint32_t position, const dxil::SourceMap& sources);

}  // namespace dxlens::cost
