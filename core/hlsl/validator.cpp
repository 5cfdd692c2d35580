#include "core/hlsl/validator.h"

#include "core/hlsl/compiler.h"
#include "core/hlsl/tool.h"
#include "core/support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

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
    if (const std::optional<std::string> compiler = llvm::expectedToOptional(findCompiler(preferredCompiler))) {
        llvm::SmallString<256> target;  // dxc may be a link into its installation
        if (llvm::sys::fs::real_path(*compiler, target))
            target = *compiler;
        if (const auto beside = llvm::sys::findProgramByName(
                "dxv", {llvm::sys::path::parent_path(*compiler), llvm::sys::path::parent_path(target)}))
            return *beside;
    }
    const auto onPath = llvm::sys::findProgramByName("dxv");
    return onPath ? *onPath : std::string();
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
