#pragma once

#include "core/ir/module.h"
#include "core/support/bytes.h"

namespace dxlens::ir {

/// LLVM 3.7 bitcode as DXC's validator accepts it, for a module that passes `verify`. It holds only what the module
/// still reaches, and the same module always gives the same bytes.
ByteBuffer writeBitcode(const Module& module);

}  // namespace dxlens::ir
