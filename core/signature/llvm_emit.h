#pragma once

#include "core/container/container_writer.h"
#include "core/dxil/shader.h"

namespace dxlens::signature {

/// What lowering makes of one entry point's signatures, for the module's validator version.
struct Emitted {
    std::string metadata;                     ///< `dx.entryPoints` and `dx.viewIdState`, as DXIL's assembly
    std::vector<container::OwnedPart> parts;  ///< ISG1, OSG1 and PSV0, which describes no resources
};

/// For a shader of Form::LlvmSignatures that breaks no rule.
Emitted emitLlvmForm(const dxil::Shader& shader, const dxil::EntryPoint& entry);

}  // namespace dxlens::signature
