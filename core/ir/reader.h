#pragma once

#include "core/ir/module.h"
#include "core/support/bytes.h"
#include "core/support/error.h"

namespace dxlens::ir {

bool isBitcode(Bytes bytes);

/// Reads and verifies LLVM 3.7 bitcode. The bytes need not be trusted.
Expected<Module> readBitcode(Bytes bitcode);

}  // namespace dxlens::ir
