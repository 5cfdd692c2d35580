#pragma once

#include "core/support/error.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/FileUtilities.h>

// Runs one of DXC's programs.
namespace dxlens::hlsl {

/// An empty file that lasts as long as `remover`.
Expected<std::string> temporaryFile(llvm::FileRemover& remover);

struct ToolResult {
    int status = 0;
    std::string printed;  ///< on both streams
};

/// Fails if the program does not start, crashes or takes too long. `task` is as in "compiling a.hlsl".
Expected<ToolResult> runTool(llvm::ArrayRef<llvm::StringRef> command, std::string_view task);

}  // namespace dxlens::hlsl
