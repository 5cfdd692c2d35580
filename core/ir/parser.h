#pragma once

#include "core/ir/module.h"
#include "core/support/error.h"

namespace dxlens::ir {

/// Parses and verifies LLVM assembly: DXC's listings exactly, and of later LLVM versions what has a meaning in 3.7.
/// Debug information is dropped, and `ptr` becomes `i8*` with a bitcast at each use that needs another pointee.
Expected<Module> parseAssembly(std::string_view source);

}  // namespace dxlens::ir
