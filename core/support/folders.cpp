#include "core/support/folders.h"

#include "core/support/output_files.h"

#include <algorithm>
#include <filesystem>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens {

std::vector<std::string> filesWithExtension(const std::string& folder, llvm::ArrayRef<llvm::StringRef> extensions) {
    std::vector<std::string> paths;
    std::error_code code;
    for (llvm::sys::fs::recursive_directory_iterator entry(folder, code, /*follow_symlinks=*/false), end; entry != end;
         entry.increment(code))
        if (llvm::is_contained(extensions, llvm::sys::path::extension(entry->path()).lower()))
            paths.push_back(entry->path());
    std::ranges::sort(paths);
    return paths;
}

TemporaryFolder::~TemporaryFolder() {
    // On Windows, LLVM's remove_directories would start the shell's COM objects for this.
    std::error_code ignored;
    if (!folder_.empty())
        std::filesystem::remove_all(std::u8string(folder_.begin(), folder_.end()), ignored);
}

Error TemporaryFolder::create(std::string_view prefix) {
    llvm::SmallString<128> folder;
    if (const std::error_code code = llvm::sys::fs::createUniqueDirectory(prefix, folder))
        return failure("cannot create a temporary folder: {}; check the system's temporary folder", code.message());
    folder_ = folder.str();
    return Error::success();
}

std::string TemporaryFolder::path(std::string_view name) const {
    return pathIn(folder_, name);
}

}  // namespace dxlens
