#pragma once

#include "core/dxil/shader.h"
#include "core/support/error.h"

#include <span>

namespace dxlens::scenario {

/// Small DXIL shaders for the stages that a graphics pipeline lacks, made to fit the signatures of those that it has.
/// They have no container yet. `controlPoints` is 0 unless the draw is of patches, which need tessellation stages.
///
/// - Vertex: passes each input of the next stage through from the vertex attribute of the same semantic.
/// - Hull: copies its control points, and tessellates each edge in four.
/// - Domain: interpolates between the patch's corners.
/// - Amplification: launches four groups, with a payload whose words count up from 0.
/// - Mesh: draws one small triangle for each group.
/// - Pixel: shows a colour, normal or other input in target 0, and a weighted sum of all inputs in target 1.
Expected<std::vector<dxil::Shader>> makeStandIns(std::span<const dxil::ShaderPtr> shaders, uint32_t controlPoints);

/// For ray-tracing libraries without a ray-generation shader. Its library traces one ray from the camera for each
/// pixel, or calls callable shader 0 if there is nothing to hit or miss, and shows the payload's first three words as a
/// colour. Its scene is at t0 and its image at u0 of kStandInSpace.
dxil::Shader makeRayGenerationStandIn(std::span<const dxil::ShaderPtr> libraries);

inline constexpr uint32_t kStandInSpace = 9999;

}  // namespace dxlens::scenario
