#pragma once

#include "core/ir/cfg.h"

namespace dxlens::ir {

/// Which branches decide whether a block of one function runs.
class ControlDependence {
public:
    ControlDependence(const Module& module, FunctionId function);
    ControlDependence(const ControlDependence&) = delete;
    ControlDependence& operator=(const ControlDependence&) = delete;

    /// The blocks whose terminators decide it directly.
    llvm::ArrayRef<BlockId> deciders(BlockId block) const { return deciders_[cfg_.indexOf(block)]; }
    /// Whether one exit block post-dominates it. DXC knows the deciders of such blocks only.
    bool hasSingleExit(BlockId block) const { return hasSingleExit_[cfg_.indexOf(block)]; }

    /// Where DXC imagines that a phi's constants are assigned: for each, the highest dominator of its incoming block
    /// from which no other value reaches the phi. Those that rise to the function's entry are left out.
    llvm::SmallVector<BlockId, 2> assignmentsOfConstants(ValueId phi) const;

private:
    using Marks = llvm::SmallDenseMap<BlockId, ValueId, 16>;

    void markExitTree(const DominatorTree& postDominators, BlockId exit);
    void markDominators(Marks& marks, ValueId value, BlockId incoming, BlockId top) const;

    const Module& module_;
    Cfg cfg_;
    DominatorTree dominators_;
    std::vector<llvm::SmallVector<BlockId, 2>> deciders_;
    std::vector<bool> hasSingleExit_;
};

}  // namespace dxlens::ir
