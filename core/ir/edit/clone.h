#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

using ValueMap = llvm::DenseMap<ValueId, ValueId>;

/// A copy of a defined function under a new name. `copies` receives each argument's and instruction's copy.
FunctionId cloneFunction(Module& module, FunctionId original, std::string_view name, ValueMap* copies = nullptr);

}  // namespace dxlens::ir
