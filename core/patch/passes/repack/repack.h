#pragma once

#include "core/dxil/shader.h"
#include "core/patch/passes/relink.h"
#include "core/patch/root_signature_file.h"

#include <span>

namespace dxlens::patch {

/// Shrinks every link of one pipeline, from the last to the first: drops what the next stage does not read, with the
/// code that only fed it, and places the rest in the fewest rows on both sides. Vertex inputs, the outputs of the last
/// stage given, and all that fixed-function hardware reads are kept. So is all that can be streamed out, if a root
/// signature or a second stream announces stream output. `keepsAllOutputs` is for where nothing does. A stage
/// that several `pipelines` share gets one layout, which serves them all.
Expected<EditLog> repack(std::span<dxil::Shader> shaders, bool keepsAllOutputs,
                         std::span<const RootSignatureFile> rootSignatures = {}, Pipelines pipelines = {});

}  // namespace dxlens::patch
