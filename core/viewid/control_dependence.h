#pragma once

#include "core/ir/cfg.h"

namespace dxlens::viewid {

/// Which branches decide whether a block of one function runs.
class ControlDependence {
public:
    ControlDependence(const ir::Module& module, ir::FunctionId function);
    ControlDependence(const ControlDependence&) = delete;
    ControlDependence& operator=(const ControlDependence&) = delete;

    /// The blocks whose terminators decide it directly.
    llvm::ArrayRef<ir::BlockId> deciders(ir::BlockId block) const { return deciders_[cfg_.indexOf(block)]; }
    /// Whether one exit block post-dominates it. DXC knows the deciders of such blocks only.
    bool hasSingleExit(ir::BlockId block) const { return hasSingleExit_[cfg_.indexOf(block)]; }

    /// Where DXC imagines that a phi's constants are assigned: for each, the highest dominator of its incoming block
    /// from which no other value reaches the phi. Those that rise to the function's entry are left out.
    llvm::SmallVector<ir::BlockId, 2> assignmentsOfConstants(ir::ValueId phi) const;

private:
    using Marks = llvm::SmallDenseMap<ir::BlockId, ir::ValueId, 16>;

    void markExitTree(const ir::DominatorTree& postDominators, ir::BlockId exit);
    void markDominators(Marks& marks, ir::ValueId value, ir::BlockId incoming, ir::BlockId top) const;

    const ir::Module& module_;
    ir::Cfg cfg_;
    ir::DominatorTree dominators_;
    std::vector<llvm::SmallVector<ir::BlockId, 2>> deciders_;
    std::vector<bool> hasSingleExit_;
};

}  // namespace dxlens::viewid
