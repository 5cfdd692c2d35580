#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

/// The reverse of `shaderFromModule`: stores the shader's fields in its module's metadata, as DXC would for its
/// validator version, and points each `record` at its new node. Entry properties that have no field are kept, and a
/// resource whose name was stripped from the module stays without one there.
void writeMetadata(Shader& shader);

}  // namespace dxlens::dxil
