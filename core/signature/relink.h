#pragma once

#include "core/patch/edit_log.h"
#include "core/signature/wires.h"
#include "core/support/error.h"

namespace dxlens::signature {

/// Moves each stage's inputs to the registers where the stage before writes them. Only signatures change, as the code
/// addresses elements and not registers. Fails if any link has a fault that no move can cure.
Expected<patch::EditLog> relink(std::span<dxil::Shader> shaders);

/// Fails on the first fault of the link that is not a matter of location.
Error requireOnlyMisplacements(const dxil::Shader& producer, const dxil::Shader& consumer, const Link& link);

/// Fails on the first error that `check` finds between the stages.
Error requireLinked(std::span<const dxil::Shader> shaders);

/// The consumer's signatures as `relink` would leave them, or why it cannot.
Expected<std::array<dxil::Signature, 3>> alignInputs(const dxil::Shader& producer, const dxil::Shader& consumer,
                                                     const Link& link);

/// The links of one pipeline. Fails if a stage is there twice.
Expected<std::vector<StagePair>> pipelineLinks(std::span<const dxil::Shader> shaders);

}  // namespace dxlens::signature
