#pragma once

#include "core/dxil/shader.h"
#include "core/support/explanation.h"

namespace dxlens::inspect {

/// What an output depends on, or what depends on an input. Empty if the shader's code cannot tell.
std::vector<Explanation> explainDependencies(const dxil::Shader& shader, const dxil::EntryPoint& entry,
                                             dxil::SignatureKind kind, uint32_t element);

/// For a shader that viewid::canAnalyze.
Explanation explainViewId(const dxil::Shader& shader, const dxil::EntryPoint& entry);

}  // namespace dxlens::inspect
