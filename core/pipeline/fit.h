#pragma once

#include "core/pipeline/settings.h"
#include "core/pipeline/shader_facts.h"

// What the rules of `check` say about a set of shaders, for those who group or draw them.
namespace dxlens::pipeline {

/// False if a rule says that they belong to several pipelines: two shaders compete for a place, or root signatures do.
/// A pipeline that is merely wrong still fits together.
bool fitTogether(std::vector<const ShaderFacts*> shaders, std::span<const RootSignatureFile> rootSignatures);

/// Whether judgePipeline examines the links between these, which are in stage order.
bool canBeLinked(std::span<const dxil::ShaderPtr> shaders);

}  // namespace dxlens::pipeline
