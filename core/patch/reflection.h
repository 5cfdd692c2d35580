#pragma once

#include "core/dxil/shader.h"

namespace dxlens::patch {

/// The module of the shader's STAT part, made to describe the shader as it is now. Names and type annotations stay.
/// Call it before `writeMetadata`: the old resource records are what pairs the two modules.
Expected<ir::Module> updatedReflection(const dxil::Shader& shader);

}  // namespace dxlens::patch
