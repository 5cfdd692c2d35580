#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

/// Whether an instruction or constant expression has the operands and the result type that its op demands.
bool isWellTyped(const Module& module, const Value& value);

}  // namespace dxlens::ir
