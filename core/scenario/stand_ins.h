#pragma once

#include "core/dxil/shader.h"
#include "core/support/error.h"

#include <span>

namespace dxlens::scenario {

/// Small DXIL shaders for the stages that a graphics pipeline lacks, made to fit the signatures of those that it has.
/// They have no container yet.
///
/// - Vertex: passes each input of the next stage through from the vertex attribute of the same semantic.
/// - Hull: copies its control points, and tessellates each edge in four.
/// - Domain: interpolates between the patch's corners.
/// - Amplification: launches four groups, with a payload whose words count up from 0.
/// - Mesh: draws one small triangle for each group.
/// - Pixel: shows a colour, normal or other input in target 0, and a weighted sum of all inputs in target 1.
Expected<std::vector<dxil::Shader>> makeStandIns(std::span<const dxil::ShaderPtr> shaders);

}  // namespace dxlens::scenario
