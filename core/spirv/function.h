#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

/// Writes a defined function's body at the current place, and gives its result. Every call is inlined this way, from
/// any library, since SPIR-V can pass neither pointers into arrays nor resources of unknown kind.
Operand inlineFunction(Context& context, const dxil::Shader& owner, ir::FunctionId function,
                       llvm::ArrayRef<Operand> arguments);

}  // namespace dxlens::spirv
