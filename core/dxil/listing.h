#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

/// The whole module in DXC's syntax.
std::string disassemble(const ir::Module& module);
inline std::string disassemble(const Shader& shader) {
    return disassemble(shader.module);
}

}  // namespace dxlens::dxil
