#pragma once

#include "core/dxil/shader.h"

// What one stage can be linked to, without a look at its code.
namespace dxlens::signature {

/// A graphics shader without its code and container, which links as the shader does and is small enough to keep for a
/// whole project. Null for any other shader.
dxil::ShaderPtr interfaceOf(const dxil::Shader& shader);

/// Equal for two interfaces that feed the same stages, or that are fed by the same.
std::string outputsKey(const dxil::Shader& shader);
std::string inputsKey(const dxil::Shader& shader);

/// Whether `check` finds no error between the two, as neighbours in a pipeline.
bool linksCleanly(const dxil::Shader& producer, const dxil::Shader& consumer);

/// A word for each row of user data that it writes. A producer that fits has all the words of `wantedRows`.
std::vector<std::string> offeredRows(const dxil::Shader& producer);
/// A mesh shader's outputs are found `byName`, and those of other stages by their registers too.
std::vector<std::string> wantedRows(const dxil::Shader& consumer, bool byName);

}  // namespace dxlens::signature
