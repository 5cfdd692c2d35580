#include "core/hlsl/validator.h"

#include "core/hlsl/compiler.h"
#include "core/hlsl/search.h"
#include "core/hlsl/tool.h"
#include "core/support/files.h"
#include "core/support/paths.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::hlsl {
namespace {

/// The first error, or else the first line.
std::string complaintIn(llvm::StringRef printed) {
    std::vector<Message> errors = parseMessages(printed);
    std::erase_if(errors, [](const Message& message) { return !message.isError; });
    const llvm::StringRef first = errors.empty() ? printed.trim().split('\n').first : errors.front().text;
    return (first.empty() ? "no message" : first.rtrim(". \r").str()) +
           (errors.size() > 1 ? text(", and {} more", errors.size() - 1) : "");
}

}  // namespace

std::string findValidator(const std::string& preferredCompiler) {
    std::vector<std::string> folders = toolFolders();
    // dxc may be a link into its installation.
    if (const std::optional<std::string> compiler = llvm::expectedToOptional(findCompiler(preferredCompiler)))
        folders.insert(folders.begin(), {folderOf(*compiler), folderOf(resolvedPath(*compiler))});
    return findTool("dxv", folders);
}

Expected<Validation> validate(const std::string& validator, Bytes container) {
    constexpr int kRefused = 1;
    llvm::FileRemover remover;
    DXLENS_ASSIGN(const std::string file, temporaryFile(remover));
    DXLENS_TRY(writeFile(file, container));
    DXLENS_ASSIGN(const ToolResult result, runTool({validator, file}, "validating"));
    if (result.status == 0)
        return Validation{.isAccepted = true};
    if (result.status == kRefused)
        return Validation{.reason = complaintIn(result.printed)};
    return failure("{} ended with status {}: {}", validator, result.status, complaintIn(result.printed));
}

}  // namespace dxlens::hlsl
