// Which files of a folder are shaders, or were meant to be.
#include "core/container/embedded.h"
#include "core/container/pdb.h"
#include "core/input/input.h"
#include "core/input/text_forms.h"
#include "core/ir/reader.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "core/support/platform/platform.h"

#include <algorithm>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace dxlens::input {
namespace {

namespace fs = llvm::sys::fs;

/// The first 4 KiB, with zeros past the end.
ByteBuffer startOf(const std::string& path) {
    constexpr uint64_t kSniffedBytes = 4096;
    const auto buffer = llvm::MemoryBuffer::getFileSlice(path, kSniffedBytes, 0, /*IsVolatile=*/true);
    const Bytes start = buffer ? asBytes((*buffer)->getBuffer()) : Bytes();
    return {start.begin(), start.end()};
}

bool startsLikeShader(Bytes start) {
    return container::isContainer(start) || container::isProgram(start) || ir::isBitcode(start) ||
           (!container::isPdb(start) && container::findContainerHeader(start));
}

std::string extensionOf(const std::string& path) {
    return llvm::sys::path::extension(path).lower();
}

bool hasShaderExtension(const std::string& path) {
    return llvm::is_contained({".dxil", ".dxbc", ".cso", ".rts"}, extensionOf(path));
}

/// ".ps" or ".pso": engines name compiled shaders so, and sources too.
bool hasStageExtension(const std::string& path) {
    const std::string extension = extensionOf(path);
    llvm::StringRef stage = extension;
    stage.consume_back("o");
    return llvm::is_contained({".vs", ".hs", ".ds", ".gs", ".ps", ".cs", ".as", ".ms"}, stage);
}

/// Empty, all zeros, or cut before it shows what it is.
bool isBlank(Bytes start) {
    return std::string_view("DXB").starts_with(llvm::StringRef(asText(start)).rtrim('\0'));
}

bool canBeListed(const std::string& folder) {
    std::error_code code;
    const fs::directory_iterator first(folder, code);
    return !code;
}

/// Whole or damaged. Neither a slim PDB nor a native program's has one.
bool holdsShader(const std::string& path) {
    // On Windows, a compiler cannot write a file that is mapped.
    const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                                    /*IsVolatile=*/platform::kIsWindows);
    const Bytes bytes = buffer ? asBytes((*buffer)->getBuffer()) : Bytes();
    const container::FoundContainers found = container::findContainers(bytes);
    const auto hasCode = [](const container::EmbeddedContainer& item) {
        return std::ranges::any_of(std::array{"DXIL", "ILDB", "SHEX", "SHDR", "RTS0"},
                                   [&](std::string_view part) { return item.container.find(part).has_value(); });
    };
    if (!found.damage.empty() || !found.whole.empty())
        return !found.damage.empty() || std::ranges::any_of(found.whole, hasCode);
    const std::optional<std::string> decoded = llvm::expectedToOptional(decodeText(bytes));
    const llvm::StringRef source = decoded ? std::string_view(*decoded) : asText(bytes);
    return (source.contains("\"dxil") || source.contains("@dx.op.") || source.contains("GenISA")) && isAssembly(source);
}

std::string withoutExtension(const std::string& path) {
    return path.substr(0, path.size() - llvm::sys::path::extension(path).size());
}

struct FolderFiles {
    /// What a failed compile or copy leaves behind is here too, so that opening it reports it.
    std::vector<std::string> shaders;
    std::vector<std::string> others;
};

FolderFiles filesBelow(const std::string& folder) {
    std::vector<std::string> found;
    std::vector<std::string> others;
    std::vector<std::string> blanks;
    llvm::StringSet<> extensions;
    std::error_code code;
    for (fs::recursive_directory_iterator entry(withSystemSlashes(folder), code, /*follow_symlinks=*/false), end;
         entry != end; entry.increment(code)) {
        const std::string& path = entry->path();
        fs::file_status status;
        const bool leadsNowhere = static_cast<bool>(fs::status(path, status));
        if (fs::is_directory(status)) {
            if (!canBeListed(path))
                found.push_back(path);
        } else if (fs::is_regular_file(status) || leadsNowhere) {
            const ByteBuffer start = startOf(path);
            if (hasShaderExtension(path) || startsLikeShader(start)) {
                found.push_back(path);
                extensions.insert(extensionOf(path));
            } else {
                (isBlank(start) ? blanks : others).push_back(path);
            }
        }
    }
    for (const std::string& path : blanks)
        (extensions.contains(extensionOf(path)) || hasStageExtension(path) ? found : others).push_back(path);
    std::ranges::sort(found);
    return {std::move(found), std::move(others)};
}

bool isCHeader(const std::string& path) {
    return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".inc", ".inl"}, extensionOf(path));
}

/// The compiled shaders, and those of the other files that `mayCount` picks, that hold one and repeat none by name.
std::vector<std::string> shadersBelow(const std::string& folder,
                                      llvm::function_ref<bool(const std::string&)> mayCount) {
    FolderFiles files = filesBelow(folder);
    llvm::StringSet<> stems;
    for (const std::string& path : files.shaders) {
        stems.insert(path);
        stems.insert(withoutExtension(path));
    }
    for (const std::string& path : files.others)
        if (mayCount(path) && !stems.contains(withoutExtension(path)) && holdsShader(path))
            files.shaders.push_back(path);
    std::ranges::sort(files.shaders);
    return std::move(files.shaders);
}

}  // namespace

std::vector<std::string> expandFolders(std::span<const std::string> paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (fs::is_directory(path) && canBeListed(path))
            llvm::append_range(files, shadersBelow(path, isCHeader));
        else
            files.push_back(path);
    }
    return files;
}

std::vector<std::string> everyShaderBelow(const std::string& folder) {
    return canBeListed(folder) ? shadersBelow(folder, [](const std::string&) { return true; }) : std::vector{folder};
}

}  // namespace dxlens::input
