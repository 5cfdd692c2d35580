#pragma once

#include "core/pipeline/diagnostic.h"
#include "core/pipeline/settings.h"

namespace dxlens::pipeline {

class ShaderFacts;

struct Verdict {
    std::vector<Diagnostic> findings;  ///< what D3D12 would refuse, then what is legal but suspect
    std::vector<Unchecked> unchecked;
};

/// Checks one pipeline. The shaders may come in any order, and stages may be missing.
Verdict judgePipeline(std::span<const dxil::ShaderPtr> shaders, const Settings& settings = {});

/// The same, for shaders that many pipelines share.
Verdict judgePipeline(std::span<const ShaderFacts* const> shaders, const Settings& settings);

/// Only what each shader has wrong by itself, for a pipeline with a gap that would cause false errors.
Verdict judgeEachAlone(std::span<const ShaderFacts* const> shaders, const Settings& settings);

/// The findings of `judgePipeline`. That there are none says nothing about what was left unchecked.
std::vector<Diagnostic> checkPipeline(std::span<const dxil::ShaderPtr> shaders, const Settings& settings = {});

/// The stream that a pixel shader gets from the geometry shader before it; 0 if `stages` has no such pair.
uint32_t rasterizedStreamOf(std::span<const dxil::Shader* const> stages, const Settings& settings);

}  // namespace dxlens::pipeline
