#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

using ValueMap = llvm::DenseMap<ValueId, ValueId>;

/// A copy of a defined function under a new name. `copies` receives each argument's and instruction's copy.
FunctionId cloneFunction(Module& module, FunctionId original, std::string_view name, ValueMap* copies = nullptr);

/// Replaces a call to a defined function, other than the caller, by its body. Allocas move to the caller's entry.
void inlineCall(Module& module, ValueId call, ValueMap* copies = nullptr);

/// Inlines until the function calls only declarations. Gives false, with the code still valid, on recursion or if the
/// function would grow past `maxInstructions`.
bool inlineAllCalls(Module& module, FunctionId function, size_t maxInstructions = size_t{1} << 22);

/// Moves `instruction` and all that follows it to a new block, which it returns. The old block is left without a
/// terminator.
BlockId splitBlock(Module& module, ValueId instruction);

}  // namespace dxlens::ir
