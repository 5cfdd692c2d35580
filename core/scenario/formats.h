#pragma once

#include "core/scenario/scenario.h"
#include "core/scenario/usage.h"

// Whether a texture's format or a buffer's type is one through which D3D12 could give the shader what it declares.
namespace dxlens::scenario {

Error checkFormat(const std::string& name, const Texture& texture, const dxil::ResourceShape& shape,
                  const Usage& usage);
/// Of a typed buffer.
Error checkFormat(const std::string& name, const Buffer& buffer, const dxil::ResourceShape& shape, const Usage& usage);
uint32_t typedElementBytes(const Buffer& buffer, const dxil::ResourceShape& shape, const Usage& usage);

/// Sentences on the heap entries whose format decides how they are read, and on those that do not fit a declaration
/// that may select them at run time.
std::vector<std::string> formatCaveats(const Scenario& scenario, const dxil::Shader& shader);

}  // namespace dxlens::scenario
