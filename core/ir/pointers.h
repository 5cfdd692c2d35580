#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

/// Whether this instruction or constant expression points into the same object as its first operand.
inline bool derivesPointer(const Value& value) {
    return value.op == Op::GetElementPtr || value.op == Op::BitCast || value.op == Op::AddrSpaceCast;
}

/// `pointer`, then each one that it is derived from.
llvm::SmallVector<ValueId, 4> derivationOf(const Module& module, ValueId pointer);

/// Where the derivation ends: a global, an alloca, an argument, a phi and so on.
inline ValueId baseOf(const Module& module, ValueId pointer) {
    return derivationOf(module, pointer).back();
}

}  // namespace dxlens::ir
