#pragma once

#include "core/diff/contents.h"
#include "core/diff/diff.h"

namespace dxlens::diff {

/// The global variables of either shader that are no resources: by name, then by contents, then by type.
std::vector<GlobalPair> pairGlobals(const dxil::Shader& before, const dxil::Shader& after);

/// Their declarations, and each first value that differs.
std::vector<Change> compareGlobals(const dxil::Shader& before, const dxil::Shader& after,
                                   std::span<const GlobalPair> pairs);

/// All of a global but its name and its first value: "constant float[4], internal, align 4".
std::string declarationOf(const ir::Module& module, Contents& contents, ir::ValueId global);

}  // namespace dxlens::diff
