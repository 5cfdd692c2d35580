#pragma once

#include "core/diff/diff.h"

namespace dxlens::diff {

/// All of a function but its code: type, linkage and attributes. It covers the definitions that are paired, and the
/// declarations that both shaders use; any other function shows in the code.
std::vector<Change> compareHeaders(const dxil::Shader& before, const dxil::Shader& after,
                                   std::span<const FunctionDiff> functions);

}  // namespace dxlens::diff
