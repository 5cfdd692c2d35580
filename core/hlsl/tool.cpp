#include "core/hlsl/tool.h"

#include "core/support/process.h"

#include <llvm/Support/FileSystem.h>

namespace dxlens::hlsl {

Expected<std::string> temporaryFile(llvm::FileRemover& remover) {
    llvm::SmallString<128> path;
    if (const std::error_code code = llvm::sys::fs::createTemporaryFile("dxlens", "tmp", path))
        return failure("no temporary file for dxc or dxv ({}); check the temporary folder", code.message());
    remover.setFile(path);
    return path.str().str();
}

Expected<ToolResult> runTool(llvm::ArrayRef<llvm::StringRef> command, std::string_view task) {
    constexpr unsigned kMostSeconds = 120;
    ProcessEnd end = runProcess(command, {.limitSeconds = kMostSeconds});
    if (end.status < 0)
        return failure("{}: did not finish {} ({}); try the same file in a terminal", command.front().str(), task,
                       end.cause);
    return ToolResult{end.status, std::move(end.output)};
}

}  // namespace dxlens::hlsl
