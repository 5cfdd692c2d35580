#include "core/hlsl/tool.h"

#include "core/support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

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
    llvm::FileRemover remover;
    DXLENS_ASSIGN(const std::string log, temporaryFile(remover));
    std::string cause;
    const std::array<std::optional<llvm::StringRef>, 3> streams = {"", log, log};
    const int status =
        llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, streams, kMostSeconds, 0, &cause);
    if (status < 0)
        return failure("{}: did not finish {} ({}); try the same file in a terminal", command.front().str(), task,
                       cause);
    DXLENS_ASSIGN(const ByteBuffer printed, readFile(log));
    return ToolResult{status, std::string(asText(printed))};
}

}  // namespace dxlens::hlsl
