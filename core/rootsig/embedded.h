#pragma once

#include "core/dxil/shader.h"
#include "core/rootsig/root_signature.h"

namespace dxlens::rootsig {

/// From the shader's RTS0 part; nothing if it has none. An error names the shader.
inline Expected<std::optional<RootSignature>> embeddedIn(const dxil::Shader& shader) {
    const std::optional<Bytes> part = shader.container.find("RTS0");
    if (!part)
        return std::nullopt;
    return within(shader.path + ": part RTS0", readRootSignature(*part));
}

}  // namespace dxlens::rootsig
