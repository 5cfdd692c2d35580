#include "core/ir/pointers.h"

namespace dxlens::ir {

llvm::SmallVector<ValueId, 4> derivationOf(const Module& module, ValueId pointer) {
    // Unreachable code may chase its own tail, and no real chain is this long.
    constexpr size_t kMaxSteps = 256;
    llvm::SmallVector<ValueId, 4> steps = {pointer};
    while (steps.size() < kMaxSteps && derivesPointer(module[steps.back()]))
        steps.push_back(module[steps.back()].operands.front());
    return steps;
}

}  // namespace dxlens::ir
