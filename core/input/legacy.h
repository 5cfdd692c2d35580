#pragma once

#include "core/dxil/shader.h"

namespace dxlens::input {

/// Whether a container holds the code of shader model 4 or 5.
bool isLegacyShader(const container::Container& container);

/// A shader of Form::Legacy: its signatures, with each register of an array as an element of its own, and what its
/// code declares about the stage and its resources.
Expected<dxil::Shader> legacyShader(std::string path, container::Container container);

}  // namespace dxlens::input
