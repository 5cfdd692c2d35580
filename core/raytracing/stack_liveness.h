#pragma once

#include "core/ir/liveness.h"

#include <llvm/ADT/DenseSet.h>

namespace dxlens::raytracing {

/// Finds the calls that a value of one function lives across.
class CallLiveness {
public:
    /// `instructions` are all those of `function` and `calls` some of them, both in layout order.
    CallLiveness(const ir::Module& module, ir::FunctionId function, llvm::ArrayRef<ir::ValueId> instructions,
                 llvm::ArrayRef<ir::ValueId> calls);

    /// A quick test that rules out most values: those that are used only in their own block, before its next call.
    bool mayCrossCall(ir::ValueId value) const { return usedFarAway_.contains(value); }

    /// The positions among `calls` of those from which a use can be reached without passing `definition`, ascending.
    /// Without a definition that is every call which a use can follow.
    std::vector<size_t> callsCrossed(ir::ValueId definition, llvm::ArrayRef<ir::Use> uses);

private:
    ir::Liveness liveness_;
    llvm::ArrayRef<ir::ValueId> calls_;
    std::vector<uint32_t> callPositions_;
    llvm::SmallDenseSet<ir::ValueId, 64> usedFarAway_;
};

}  // namespace dxlens::raytracing
