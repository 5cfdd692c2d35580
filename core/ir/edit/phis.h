#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

/// A snapshot of the phis at the top of a block.
llvm::SmallVector<ValueId, 8> phisOf(const Module& module, BlockId block);

/// After the terminator of `from` has moved to `to`: makes the phis of its successors name `to`.
void renamePredecessor(Module& module, BlockId from, BlockId to);

/// Drops the inputs that the phis of `block` get from `from`, but for the first `keptEdges`.
void dropIncoming(Module& module, BlockId block, BlockId from, size_t keptEdges = 0);

}  // namespace dxlens::ir
