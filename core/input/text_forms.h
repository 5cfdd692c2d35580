#pragma once

#include "core/dxil/shader.h"

namespace dxlens::input {

/// Whether the text has a line that only LLVM assembly would have.
bool isAssembly(std::string_view source);

/// Whether that assembly is the comment that `dxc -Fh` puts in front of its array.
bool isListingInHeader(std::string_view source);

/// A listing of DXC's, LLVM's own form of DXIL, or a hull shader in the IR of Intel's compiler.
Expected<dxil::Shader> shaderFromAssembly(const std::string& path, std::string_view source);

}  // namespace dxlens::input
