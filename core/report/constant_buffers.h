#pragma once

#include "core/dxil/shader.h"
#include "core/support/explanation.h"
#include "core/support/json.h"

namespace dxlens::report {

/// "constant_buffers", if the shader has any.
void addConstantBuffers(Json& json, const dxil::Shader& shader);
std::string constantBuffersText(const dxil::Shader& shader);

/// For a buffer ("Scene"), a variable ("eye", "Scene.eye") or a part of one ("lights[1].color") of this name.
std::vector<Explanation> explainConstants(const dxil::Shader& shader, std::string_view name);

/// A C header for the buffer of this name. Fails if there is none, or if its layout was stripped.
Expected<std::string> constantBufferInC(const dxil::Shader& shader, std::string_view name);

}  // namespace dxlens::report
