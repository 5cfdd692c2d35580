#pragma once

#include "core/patch/edit_log.h"
#include "core/signature/wires.h"
#include "core/support/error.h"

namespace dxlens::patch {

/// Moves each stage's inputs to the registers where the stage before writes them. Only signatures change, as the code
/// addresses elements and not registers. Fails if any link has a fault that no move can cure.
Expected<EditLog> relink(std::span<dxil::Shader> shaders);

/// Fails on the first error that `check` finds between the stages.
Error requireLinked(std::span<const dxil::Shader> shaders);

/// The links of one pipeline. Fails if a stage is there twice.
Expected<std::vector<signature::StagePair>> pipelineLinks(std::span<const dxil::Shader> shaders);

}  // namespace dxlens::patch
