#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

/// Decodes and checks the DXIL metadata and calls of a verified module. `path` is stored, not put into errors.
Expected<Shader> shaderFromModule(std::string path, ir::Module module);

/// Reads the DXIL part, or the ILDB part if there is no other, and takes missing resource names from STAT.
Expected<Shader> shaderFromContainer(std::string path, container::Container container);

/// The module in a DXIL, ILDB or STAT part. STAT holds the names and type annotations that DXC strips from the code,
/// and ILDB the same code with debug information.
Expected<ir::Module> readModulePart(const container::Container& container, std::string_view name);

/// The `dx.op` calls that do not fit the opcode table, the signatures or the resources, and are not yet marked so.
std::vector<BadInstruction> findBadCalls(const Shader& shader);
/// Fails on the first of them.
Error verifyCalls(const Shader& shader);

}  // namespace dxlens::dxil
