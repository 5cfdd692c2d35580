#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

/// One of LLVM's own instructions or constant expressions: any but a call, a phi and a terminator.
Operand translateInstruction(Context& context, const dxil::Shader& owner, const ir::Value& value,
                             llvm::ArrayRef<Operand> operands);

/// Whether one variable, or one select, can hold either operand. Refuses if not.
bool checkMergeable(Context& context, const Operand& left, const Operand& right);

/// As in D3D: NaN gives 0, and what is out of range gives the nearest integer.
Id floatToInteger(Emitter& code, Id value, Id type, bool isSigned);
/// OpUDiv, OpUMod or OpSDiv. As in D3D, dividing by zero gives all ones.
Id divide(Emitter& code, spv::Op op, Id left, Id right);

}  // namespace dxlens::spirv
