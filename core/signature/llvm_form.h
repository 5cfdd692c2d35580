#pragma once

#include "core/dxil/finding.h"
#include "core/dxil/shader.h"

#include <optional>

// The IR of LLVM's DirectX back end before it is lowered: `dx.semantic.signatures` lists the elements, and the
// intrinsics `llvm.dx.load.input` and `llvm.dx.store.output` access them.
namespace dxlens::signature {

/// Whether the module has that metadata, those intrinsics or a function with the "hlsl.shader" attribute.
bool isLlvmForm(const ir::Module& module);

/// A shader of Form::LlvmSignatures, with masks from the code. It is a library unless it has exactly one entry point.
/// If the module breaks a rule, every signature is empty.
dxil::Shader shaderFromLlvmForm(std::string path, ir::Module module);

/// The first rule that such a shader's module breaks.
std::optional<Finding> checkLlvmForm(const dxil::Shader& shader);

/// One entry point, as LLVM's printer of the analysis gives it. Empty for an entry point without a record.
std::string llvmFormText(const dxil::EntryPoint& entry);

}  // namespace dxlens::signature
