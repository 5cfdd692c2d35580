#pragma once

#include "core/patch/edit_log.h"
#include "core/signature/wires.h"
#include "core/support/error.h"

namespace dxlens::patch {

/// Each pipeline, as positions among shaders that they may share. If there is none, all the shaders are one.
using Pipelines = std::span<const std::vector<size_t>>;

/// Moves each stage's inputs to the registers where the stage before writes them. Only signatures change, as the code
/// addresses elements and not registers. Fails if any link has a fault that no move can cure.
Expected<EditLog> relink(std::span<dxil::Shader> shaders, Pipelines pipelines = {});

/// Fails on the first error that `check` finds between the stages.
Error requireLinked(std::span<const dxil::Shader> shaders, Pipelines pipelines = {});

/// Each link once, in the order of the stages. Fails if a pipeline has a stage twice.
Expected<std::vector<signature::StagePair>> pipelineLinks(std::span<const dxil::Shader> shaders,
                                                          Pipelines pipelines = {});

}  // namespace dxlens::patch
