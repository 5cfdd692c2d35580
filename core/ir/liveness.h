#pragma once

#include "core/ir/cfg.h"

namespace dxlens::ir {

/// Where a value is needed: just before `instruction`; or, for a phi, at the end of the block `from`.
struct Use {
    ValueId instruction;
    BlockId from;
};
using Uses = llvm::SmallVector<Use, 4>;

/// Those that need one part of a vector or aggregate. `part` is nothing for a scalar.
Uses usesOf(const Module& module, ValueId value, std::optional<uint64_t> part);
/// The instructions that read, write or pass on the memory behind a pointer.
Uses memoryUsesOf(const Module& module, ValueId pointer);

/// A value is still needed after each instruction from `begin` up to, but not including, `end`. Both are positions
/// among the function's instructions in layout order.
struct LiveSpan {
    uint32_t block = 0;  ///< as Cfg::indexOf gives it
    uint32_t begin = 0;
    uint32_t end = 0;
};

/// Finds where the values of one function are live. A query costs as much as the value's live range.
class Liveness {
public:
    Liveness(const Module& module, FunctionId function);

    const Cfg& cfg() const { return cfg_; }
    uint32_t positionOf(ValueId instruction) const { return positions_.lookup(instruction); }

    /// The code from which a use can be reached without passing `definition`: at most one span for each block,
    /// ascending, and valid until the next query. Without a definition that is all code which a use can follow.
    llvm::ArrayRef<LiveSpan> spansOf(ValueId definition, llvm::ArrayRef<Use> uses);

private:
    struct BlockState {
        uint32_t begin = 0;
        uint32_t end = 0;
        uint32_t query = 0;  ///< the last one that came here
        uint32_t span = 0;   ///< the one that this query made
    };

    const Module& module_;
    Cfg cfg_;
    llvm::DenseMap<ValueId, uint32_t> positions_;
    std::vector<BlockState> blocks_;
    std::vector<LiveSpan> spans_;
    uint32_t query_ = 0;
};

}  // namespace dxlens::ir
