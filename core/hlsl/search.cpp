#include "core/hlsl/search.h"

#include "core/support/files.h"
#include "core/support/output_files.h"
#include "core/support/platform/platform.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace dxlens::hlsl {

std::vector<std::string> toolFolders() {
    std::vector<std::string> folders;
    const std::string path = llvm::sys::Process::GetEnv("PATH").value_or("");
    for (const llvm::StringRef folder : llvm::split(path, llvm::sys::EnvPathSeparator))
        if (!folder.empty())
            folders.push_back(folder.trim('"').str());
    if (const std::string sdk = llvm::sys::Process::GetEnv("VULKAN_SDK").value_or(""); !sdk.empty())
        folders.push_back(pathIn(sdk, "bin"));
    if (const std::string sdk = platform::windowsSdkFolder(); !sdk.empty())
        llvm::append_range(folders, toolFoldersOfWindowsSdk(sdk));
    return folders;
}

std::vector<std::string> toolFoldersOfWindowsSdk(const std::string& root) {
    const std::string programs = pathIn(root, "bin");
    std::vector<std::string> folders;
    std::error_code code;
    for (llvm::sys::fs::directory_iterator entry(programs, code), end; !code && entry != end; entry.increment(code))
        if (const std::string version = fileName(entry->path()); llvm::isDigit(version.front()))
            folders.push_back(pathIn(programs, version + "/x64"));
    std::ranges::sort(folders,
                      [](llvm::StringRef left, llvm::StringRef right) { return left.compare_numeric(right) > 0; });
    return folders;
}

std::string findTool(std::string_view name, std::span<const std::string> folders) {
    for (const std::string& folder : folders)
        if (std::string path = pathIn(folder, text("{}{}", name, platform::kProgramSuffix));
            !folder.empty() && llvm::sys::fs::can_execute(path))
            return path;
    return {};
}

}  // namespace dxlens::hlsl
