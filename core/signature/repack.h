#pragma once

#include "core/dxil/shader.h"
#include "core/patch/edit_log.h"
#include "core/support/error.h"

#include <span>

namespace dxlens::signature {

/// Shrinks every link of one pipeline, from the last to the first: drops what the next stage does not read, with the
/// code that only fed it, and places the rest in the fewest rows on both sides. Vertex inputs, the outputs of the last
/// stage given, and all that fixed-function hardware reads are kept. `keepsAllOutputs` is for stream output.
Expected<patch::EditLog> repack(std::span<dxil::Shader> shaders, bool keepsAllOutputs);

}  // namespace dxlens::signature
