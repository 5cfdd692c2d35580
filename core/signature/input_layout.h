#pragma once

#include "core/dxil/finding.h"
#include "core/dxil/shader.h"

#include <optional>
#include <span>

namespace dxlens::signature {

/// A D3D12_INPUT_ELEMENT_DESC.
struct InputElement {
    std::string semantic;
    uint32_t index = 0;
    std::string format;  ///< "R32G32B32_FLOAT", with or without "DXGI_FORMAT_"
    uint32_t slot = 0;
    std::optional<uint32_t> offset;  ///< none appends it to the slot's previous element
    bool isPerInstance = false;
    uint32_t stepRate = 0;
};

/// Checks the layout itself, and that it feeds every input of the vertex shader.
std::vector<Finding> checkInputLayout(const dxil::Shader& vertexShader, std::span<const InputElement> layout);

}  // namespace dxlens::signature
