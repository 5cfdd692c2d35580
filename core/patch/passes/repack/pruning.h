#pragma once

#include "core/patch/edit_log.h"
#include "core/patch/passes/repack/nets.h"

namespace dxlens::patch {

/// Removes the elements, the columns and the outer rows of arrays that nothing needs from all sides of a net, and the
/// producer's code that only fed them. The columns that stay close up, under a new semantic; no element moves to
/// another register. The links must have no fault but misplaced elements.
void pruneNet(std::span<dxil::Shader> shaders, const Net& net, EditLog& log);

}  // namespace dxlens::patch
