#pragma once

#include "core/patch/edit_log.h"
#include "core/signature/wires.h"

namespace dxlens::signature {

/// Removes the elements and the last columns that nothing needs from both sides of a link, and the producer's code
/// that only fed them. Locations stay as they are. The link must have no fault but misplaced elements.
void pruneLink(std::span<dxil::Shader> shaders, StagePair pair, const Link& link, bool keepsAllOutputs,
               patch::EditLog& log);

}  // namespace dxlens::signature
