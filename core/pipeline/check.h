#pragma once

#include "core/pipeline/diagnostic.h"
#include "core/pipeline/settings.h"

namespace dxlens::pipeline {

class ShaderFacts;

/// What D3D12 would refuse in one pipeline, and what is legal but suspect; errors come first. The shaders may come in
/// any order, and stages may be missing.
std::vector<Diagnostic> checkPipeline(std::span<const dxil::ShaderPtr> shaders, const Settings& settings = {});

/// The same, for shaders that many pipelines share.
std::vector<Diagnostic> checkPipeline(std::span<const ShaderFacts* const> shaders, const Settings& settings);

/// The stream that a pixel shader gets from the geometry shader before it; 0 if `stages` has no such pair.
uint32_t rasterizedStreamOf(std::span<const dxil::Shader* const> stages, const Settings& settings);

/// The order in which stages run; compute shaders and libraries come last.
bool runsBefore(dxil::Stage left, dxil::Stage right);

}  // namespace dxlens::pipeline
