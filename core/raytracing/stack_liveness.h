#pragma once

#include "core/ir/cfg.h"

namespace dxlens::raytracing {

/// Finds the calls that a value of one function lives across. A query costs as much as the value's live range.
class CallLiveness {
public:
    /// Just before `instruction`; or, for a phi, at the end of the block `from`.
    struct Use {
        ir::ValueId instruction;
        ir::BlockId from;
    };

    /// `calls` are instructions of `function`, in layout order.
    CallLiveness(const ir::Module& module, ir::FunctionId function, llvm::ArrayRef<ir::ValueId> calls);

    /// The positions among `calls` of those from which a use can be reached without passing `definition`, ascending.
    /// Without a definition that is every call which a use can follow.
    std::vector<size_t> callsCrossed(ir::ValueId definition, llvm::ArrayRef<Use> uses);

private:
    struct Call {
        uint32_t position;
        size_t index;
    };

    const ir::Module& module_;
    ir::Cfg cfg_;
    llvm::DenseMap<ir::ValueId, uint32_t> positions_;
    std::vector<llvm::SmallVector<Call, 1>> callsInBlock_;
    std::vector<uint32_t> liveOutInQuery_;  ///< for each block, the last query that walked all of it
    uint32_t query_ = 0;
};

}  // namespace dxlens::raytracing
