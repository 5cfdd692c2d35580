#pragma once

#include "core/cost/arrays.h"
#include "core/cost/kinds.h"
#include "core/cost/live_values.h"
#include "core/dxil/source_map.h"

// What a shader costs by its DXIL alone. A driver's compiler reorders, folds and fuses this code, so the figures
// compare shaders and show where their work lies; they predict no time.
namespace dxlens::cost {

struct Totals {
    Counts counts;  ///< each instruction once, however often it runs
    /// With each loop counted for its trips, each function for its calls, and both sides of each branch.
    /// Nothing if a loop has no constant bound, or a function is in another library.
    std::optional<uint64_t> unrolledInstructions = 0;
    LiveCount peakLive;  ///< the two may peak in different places
    uint64_t loops = 0;
    uint64_t divergentBranches = 0;
    uint64_t localArrayBytes = 0;
    uint64_t groupsharedBytes = 0;
    uint64_t tableBytes = 0;
};

struct InstructionCost {
    ir::ValueId id;
    Weight weight;
    LiveCount live;  ///< after it; at a call, with the callee's peak
};

struct FunctionCost {
    ir::FunctionId function;
    std::string name;
    Totals totals;  ///< of its own code, but for the peak and the unrolled instructions; without the arrays
    std::vector<InstructionCost> instructions;  ///< in layout order
    std::vector<LiveRange> liveRanges;
    uint32_t peak = 0;  ///< a position in `instructions`
};

struct LoopCost {
    std::string function;
    ir::ValueId branch;  ///< that repeats it
    dxil::SourceLine source;
    uint32_t depth = 1;
    Counts counts;                  ///< of one trip, with one trip of each loop inside it
    std::optional<uint64_t> trips;  ///< the most, where constants decide that
    bool isDivergent = false;       ///< lanes may leave it in different trips
    uint32_t peakLive = 0;
    ir::FunctionId owner;
    uint32_t begin = UINT32_MAX;  ///< its instructions lie from here up to `end`, among those of `owner`
    uint32_t end = 0;
};

/// An entry point, or a function that a library exports and does not call.
struct EntryCost {
    std::string name;
    std::optional<dxil::Stage> stage;
    Totals totals;
    std::vector<size_t> functions;  ///< positions in ShaderCost::functions
};

struct ShaderCost {
    /// A library's counts are those of all its code, and its peaks and bytes those of its most demanding entry.
    Totals totals;
    std::vector<EntryCost> entries;  ///< the shader's entry points first, in their order
    std::vector<FunctionCost> functions;
    std::vector<LoopCost> loops;
    std::vector<Array> arrays;
    std::vector<std::string> absentFunctions;  ///< that it calls, and that another library must define

    /// The first function in which most values are live; null if there is no code.
    const FunctionCost* busiestFunction() const;
};

/// `sources` may be empty. It fails for a file without DXIL code, and for code whose meaning is not known.
Expected<ShaderCost> analyzeCost(const dxil::Shader& shader, const dxil::SourceMap& sources);

}  // namespace dxlens::cost
