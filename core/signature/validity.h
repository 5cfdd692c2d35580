#pragma once

#include "core/dxil/finding.h"
#include "core/signature/grid.h"

namespace dxlens::signature {

/// What DXC's validator would refuse in one signature. The findings name no file.
std::vector<Finding> checkSignature(const dxil::Signature& elements, Site site);

/// The same for every signature of a shader. For LLVM's form, the first of its own rules that the file breaks.
std::vector<Finding> checkSignatures(const dxil::Shader& shader);

}  // namespace dxlens::signature
