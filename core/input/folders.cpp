// Which files of a folder are shaders, or were meant to be.
#include "core/container/pdb.h"
#include "core/input/embedded.h"
#include "core/input/input.h"
#include "core/ir/reader.h"

#include <algorithm>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace dxlens::input {
namespace {

namespace fs = llvm::sys::fs;

bool startsLikeShader(const std::string& path) {
    constexpr uint64_t kSniffedBytes = 4096;
    const auto buffer = llvm::MemoryBuffer::getFileSlice(path, kSniffedBytes, 0, /*IsVolatile=*/true);
    const Bytes start = buffer ? asBytes((*buffer)->getBuffer()) : Bytes();
    return container::isContainer(start) || container::isProgram(start) || ir::isBitcode(start) ||
           (!container::isPdb(start) && findContainerHeader(start));
}

std::string extensionOf(const std::string& path) {
    return llvm::sys::path::extension(path).lower();
}

bool hasShaderExtension(const std::string& path) {
    return llvm::is_contained({".dxil", ".dxbc", ".cso", ".rts"}, extensionOf(path));
}

bool isTooShortToTell(const std::string& path) {
    uint64_t bytes = 0;
    return fs::file_size(path, bytes) || bytes < container::kSizeOffset;
}

bool canBeListed(const std::string& folder) {
    std::error_code code;
    const fs::directory_iterator first(folder, code);
    return !code;
}

/// What a failed compile or copy leaves behind is kept too, so that opening it reports it.
std::vector<std::string> shadersBelow(const std::string& folder) {
    std::vector<std::string> found;
    std::vector<std::string> others;
    llvm::StringSet<> extensions;
    std::error_code code;
    for (fs::recursive_directory_iterator entry(folder, code, /*follow_symlinks=*/false), end; entry != end;
         entry.increment(code)) {
        const std::string& path = entry->path();
        fs::file_status status;
        const bool leadsNowhere = static_cast<bool>(fs::status(path, status));
        if (fs::is_directory(status)) {
            if (!canBeListed(path))
                found.push_back(path);
        } else if (fs::is_regular_file(status) || leadsNowhere) {
            const bool isShader = hasShaderExtension(path) || startsLikeShader(path);
            (isShader ? found : others).push_back(path);
            if (isShader)
                extensions.insert(extensionOf(path));
        }
    }
    extensions.erase("");
    for (const std::string& path : others)
        if (extensions.contains(extensionOf(path)) && isTooShortToTell(path))
            found.push_back(path);
    std::ranges::sort(found);
    return found;
}

}  // namespace

std::vector<std::string> expandFolders(std::span<const std::string> paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (fs::is_directory(path) && canBeListed(path))
            llvm::append_range(files, shadersBelow(path));
        else
            files.push_back(path);
    }
    return files;
}

}  // namespace dxlens::input
