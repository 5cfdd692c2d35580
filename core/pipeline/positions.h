#pragma once

#include "core/dxil/finding.h"
#include "core/pipeline/fixed_state.h"

// A depth prepass and its main pass must get the same depth to the last bit, and only `precise` promises that.
namespace dxlens::pipeline {

/// How a pipeline computes its position. It outlives the shaders.
struct PositionUse {
    uint64_t formula = 0;  ///< equal where the same operations are applied to the same inputs and constants
    std::string file;
    container::Digest code = {};
    bool isPrecise = false;
    bool writesColor = false;
    bool isGuess = false;  ///< that is, from the outputs of a stage whose pixel shader is not known
    std::optional<std::string> depthFormat;
    ir::ValueId store;
};

/// The shaders are in stage order. Nothing for a pipeline whose position leaves a compiler no freedom, or that is known
/// to have no depth target.
std::optional<PositionUse> positionUseOf(std::span<const dxil::ShaderPtr> shaders, const FixedState& state);

/// For pipelines that draw the same geometry, one for depth and one for color, with different shaders: a warning for
/// each shader whose position is not precise, with its position among `uses`. It has no source line.
std::vector<std::pair<size_t, Finding>> checkPositions(std::span<const std::optional<PositionUse>> uses);

}  // namespace dxlens::pipeline
