#pragma once

#include "core/ir/liveness.h"

#include <llvm/ADT/DenseSet.h>

namespace dxlens::cost {

/// Numbers of scalars, in which one of 64 bits counts twice.
struct LiveCount {
    uint32_t all = 0;
    uint32_t perLane = 0;  ///< those that may differ between lanes
    friend bool operator==(const LiveCount&, const LiveCount&) = default;
};

/// Some scalars of a value are live after the instructions from `begin` up to `end`, as in an ir::LiveSpan.
struct LiveRange {
    ir::ValueId value;
    uint32_t begin = 0;
    uint32_t end = 0;
    LiveCount count;
};

/// Of the function's arguments and instructions. Each component of a vector or a loaded row lives by itself, and
/// pointers and handles do not count.
std::vector<LiveRange> liveRangesOf(const ir::Module& module, ir::FunctionId function, ir::Liveness& liveness,
                                    const llvm::DenseSet<ir::ValueId>& divergent);

/// What is live after each of a function's instructions.
std::vector<LiveCount> liveCountsOf(llvm::ArrayRef<LiveRange> ranges, size_t instructionCount);

}  // namespace dxlens::cost
