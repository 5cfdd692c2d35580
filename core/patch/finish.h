#pragma once

#include "core/dxil/shader.h"

namespace dxlens::patch {

/// Brings all that is derived up to date after edits to a shader's module and fields: unused declarations, usage and
/// dynamic masks, flags, the ViewID state, the metadata, and the container with its reflection. Verifies the result,
/// and that its bytes load again. Gives notes for the user, such as that debug information was dropped.
Expected<std::vector<std::string>> finish(dxil::Shader& shader);

/// For a shader without edits: encodes its module again, rebuilds the derived parts, keeps the others, and signs.
Error reencode(dxil::Shader& shader);

}  // namespace dxlens::patch
