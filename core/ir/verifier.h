#pragma once

#include "core/ir/module.h"
#include "core/support/error.h"

namespace dxlens::ir {

/// Checks what the rest of the code relies on: every operand has the type that its use needs and is still in the
/// module, blocks end in one terminator, phis match their predecessors, and in reachable code a definition
/// dominates its uses.
Error verify(const Module& module);

}  // namespace dxlens::ir
