#pragma once

#include "core/ir/cfg.h"

#include <llvm/ADT/DenseSet.h>

namespace dxlens::raytracing {

/// Where a value is needed: just before `instruction`; or, for a phi, at the end of the block `from`.
struct Use {
    ir::ValueId instruction;
    ir::BlockId from;
};
using Uses = llvm::SmallVector<Use, 4>;

/// Those that need one part of a vector or aggregate. `part` is nothing for a scalar.
Uses usesOf(const ir::Module& module, ir::ValueId value, std::optional<uint64_t> part);
/// The instructions that read, write or pass on the memory behind a pointer.
Uses memoryUsesOf(const ir::Module& module, ir::ValueId pointer);

/// Finds the calls that a value of one function lives across. A query costs as much as the value's live range.
class CallLiveness {
public:
    /// `instructions` are all those of `function` and `calls` some of them, both in layout order.
    CallLiveness(const ir::Module& module, ir::FunctionId function, llvm::ArrayRef<ir::ValueId> instructions,
                 llvm::ArrayRef<ir::ValueId> calls);

    /// A quick test that rules out most values: those that are used only in their own block, before its next call.
    bool mayCrossCall(ir::ValueId value) const { return usedFarAway_.contains(value); }

    /// The positions among `calls` of those from which a use can be reached without passing `definition`, ascending.
    /// Without a definition that is every call which a use can follow.
    std::vector<size_t> callsCrossed(ir::ValueId definition, llvm::ArrayRef<Use> uses);

private:
    struct Call {
        uint32_t position;
        size_t index;
    };

    /// `nearStart` is the position of the last call in the instruction's block, else that of the block's start.
    void noteOperands(const ir::Value& instruction, uint32_t nearStart);

    const ir::Module& module_;
    ir::Cfg cfg_;
    llvm::DenseMap<ir::ValueId, uint32_t> positions_;
    llvm::SmallDenseSet<ir::ValueId, 64> usedFarAway_;
    std::vector<llvm::SmallVector<Call, 1>> callsInBlock_;
    std::vector<uint32_t> liveOutInQuery_;  ///< for each block, the last query that walked all of it
    uint32_t query_ = 0;
};

}  // namespace dxlens::raytracing
