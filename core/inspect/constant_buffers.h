#pragma once

#include "core/dxil/constant_buffers.h"
#include "core/inspect/layouts.h"
#include "core/support/explanation.h"

namespace dxlens::inspect {

struct BufferLayout : dxil::ConstantBuffer {
    uint32_t paddingBytes = 0;  ///< 0 if the variables are not known
};

std::vector<BufferLayout> bufferLayouts(const dxil::Shader& shader);

/// A line for each member and each gap.
Explanation explainLayout(const BufferLayout& buffer);
Explanation explainLayout(const MemoryLayout& layout);

/// For a buffer ("Scene"), a variable ("eye", "Scene.eye") or a part of one ("lights[1].color") of this name.
std::vector<Explanation> explainConstants(const dxil::Shader& shader, std::string_view name);

/// A C header for the buffer, the payload or the record of this name. Fails if there is none, or if its layout was
/// stripped.
Expected<std::string> constantBufferInC(const dxil::Shader& shader, std::string_view name);

}  // namespace dxlens::inspect
