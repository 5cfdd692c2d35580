#pragma once

#include "core/dxil/shader.h"
#include "core/patch/edit_log.h"
#include "core/patch/root_signature_file.h"

#include <span>

namespace dxlens::patch {

/// Makes the VS, HS and DS among `shaders` exchange their data through a buffer with the URB's layout; see BufferPlan.
/// Their signatures keep only the address of an entry, and the tessellator's copy of the factors. Root signatures,
/// embedded or given, gain the buffer.
Expected<EditLog> patchUrb(std::span<dxil::Shader> shaders, std::span<RootSignatureFile> files = {});

}  // namespace dxlens::patch
