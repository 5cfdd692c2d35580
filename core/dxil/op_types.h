#pragma once

#include "core/dxil/opcodes.h"

namespace dxlens::dxil {

/// Whether a function type is the one that the opcode table gives for some overload of the op.
bool fitsOp(const ir::Module& module, ir::TypeId functionType, const OpInfo& info);

}  // namespace dxlens::dxil
