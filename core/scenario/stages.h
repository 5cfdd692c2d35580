#pragma once

#include "core/dxil/shader.h"
#include "core/support/error.h"

#include <span>

namespace dxlens::scenario {

/// An entry point, with the shader or library that has it.
struct StageCode {
    const dxil::Shader* shader = nullptr;
    const dxil::EntryPoint* entry = nullptr;
};

/// Null if no shader has such an entry point. Of several in a library, the first counts.
const dxil::EntryPoint* findStage(std::span<const dxil::ShaderPtr> shaders, dxil::Stage stage);

/// The graphics stages, in the order in which they run. Fails if they cannot be in one pipeline.
Expected<std::vector<StageCode>> graphicsStages(std::span<const dxil::ShaderPtr> shaders);
Expected<StageCode> computeStage(std::span<const dxil::ShaderPtr> shaders);

}  // namespace dxlens::scenario
