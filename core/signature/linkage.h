#pragma once

#include "core/dxil/finding.h"
#include "core/signature/wires.h"

namespace dxlens::signature {

/// The rule that a wire breaks; nothing for a sound one. `link` is what `linkStages` gave for these shaders.
std::optional<Finding> checkWire(const dxil::Shader& producer, const dxil::Shader& consumer, const Link& link,
                                 const Wire& wire);

/// What must agree beside the wires: patch sizes and domains, the whole of both signatures from a hull to a domain
/// shader, the primitive that a geometry shader gets, and a mesh payload.
std::vector<Finding> checkStageStates(const dxil::Shader& producer, const dxil::Shader& consumer, const Link& link);

/// Every link of one pipeline. Shaders of other stages, and libraries, are ignored.
std::vector<Finding> checkLinkage(std::span<const dxil::ShaderPtr> shaders,
                                  std::optional<uint32_t> rasterizedStream = {});

}  // namespace dxlens::signature
