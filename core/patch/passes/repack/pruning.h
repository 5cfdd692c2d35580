#pragma once

#include "core/patch/edit_log.h"
#include "core/signature/wires.h"

namespace dxlens::patch {

/// Removes the elements, the columns and the outer rows of arrays that nothing needs from both sides of a link, and the
/// producer's code that only fed them. The columns that stay close up, under a new semantic; no element moves to
/// another register. The link must have no fault but misplaced elements.
void pruneLink(std::span<dxil::Shader> shaders, signature::StagePair pair, const signature::Link& link,
               bool keepsAllOutputs, EditLog& log);

}  // namespace dxlens::patch
