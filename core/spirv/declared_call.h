#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

/// A call to a function that `owner` only declares, and that is no `dx.op`: one of the few that the translator
/// supplies, or else the first of that name in Options::libraries.
Operand callDeclared(Context& context, const dxil::Shader& owner, ir::FunctionId function,
                     llvm::ArrayRef<Operand> arguments);

}  // namespace dxlens::spirv
