#pragma once

#include "core/ir/value.h"

#include <llvm/ADT/APInt.h>
#include <optional>

namespace dxlens::ir {

/// Of a binary op on integers. Nothing where the result is undefined.
std::optional<llvm::APInt> integerResult(Op op, const llvm::APInt& left, const llvm::APInt& right);
bool compareIntegers(Predicate predicate, const llvm::APInt& left, const llvm::APInt& right);

}  // namespace dxlens::ir
