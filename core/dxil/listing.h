#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

/// The comment that DXC puts behind a `dx.op` call: "LoadInput(inputSigId,rowIndex,...)". Empty for other values.
std::string opComment(const ir::Module& module, ir::ValueId instruction);

/// The whole module in DXC's syntax.
std::string disassemble(const ir::Module& module);
inline std::string disassemble(const Shader& shader) {
    return disassemble(shader.module);
}

}  // namespace dxlens::dxil
