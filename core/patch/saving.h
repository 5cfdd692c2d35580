#pragma once

#include "core/support/output_files.h"

namespace dxlens::patch {

/// The first output that would replace a file with other contents; else null. Shaders that an earlier patch wrote there
/// may link only with that file.
const OutputFile* findChangedFile(std::span<const OutputFile> outputs);

}  // namespace dxlens::patch
