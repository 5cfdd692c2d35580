#pragma once

#include "core/ir/module.h"
#include "core/support/error.h"

#include <llvm/ADT/DenseSet.h>

namespace dxlens::cpu::decode {

/// A function's blocks in the order of `Code::blocks`: the blocks of a loop stand together, and its end follows them.
struct Order {
    struct Item {
        ir::BlockId block;
        bool endsLoop = false;  ///< then `block` is the loop's head
    };
    std::vector<Item> items;
    llvm::DenseMap<ir::BlockId, uint32_t> positions;
    llvm::DenseMap<ir::BlockId, uint32_t> loopEnds;  ///< by head
    /// The values that are used outside their loop, by lanes that left it while others went round again.
    llvm::DenseSet<ir::ValueId> escaping;
};

/// It also takes irreducible control flow.
Expected<Order> orderOf(const ir::Module& module, ir::FunctionId function);

}  // namespace dxlens::cpu::decode
