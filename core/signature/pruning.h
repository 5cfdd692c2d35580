#pragma once

#include "core/patch/edit_log.h"
#include "core/signature/wires.h"

namespace dxlens::signature {

/// Removes the elements, the columns and the outer rows of arrays that nothing needs from both sides of a link, and the
/// producer's code that only fed them. The columns that stay close up, under a new semantic; no element moves to
/// another register. The link must have no fault but misplaced elements.
void pruneLink(std::span<dxil::Shader> shaders, StagePair pair, const Link& link, bool keepsAllOutputs,
               patch::EditLog& log);

}  // namespace dxlens::signature
