#pragma once

#include "core/diff/diff.h"

// What a container holds besides the module, compared by its bytes.
namespace dxlens::diff {

/// The instructions of shader models 4 and 5.
std::vector<Change> compareUndecodedCode(const dxil::Shader& before, const dxil::Shader& after);

/// Every other part, unless it is known to be irrelevant, is decoded, or only repeats the module.
std::vector<Change> compareParts(const dxil::Shader& before, const dxil::Shader& after);

}  // namespace dxlens::diff
