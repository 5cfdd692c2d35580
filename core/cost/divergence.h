#pragma once

#include "core/cost/loops.h"

#include <llvm/ADT/DenseSet.h>

namespace dxlens::cost {

/// What may differ between the lanes of a wave. A GPU can keep any other value once for the whole wave.
struct Divergence {
    llvm::DenseSet<ir::ValueId> values;  ///< with the branches that lanes may take differently
    llvm::DenseSet<const Loop*> loops;   ///< that lanes may leave in different trips
};

Divergence findDivergence(const ir::Module& module, ir::FunctionId function, const ir::Cfg& cfg,
                          const LoopForest& forest);

}  // namespace dxlens::cost
