#include "core/support/output_files.h"

#include "core/support/files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <set>
#include <tuple>

namespace dxlens {

namespace fs = llvm::sys::fs;

std::string pathIn(const std::string& folder, std::string_view name) {
    llvm::SmallString<256> path(folder);
    llvm::sys::path::append(path, name);
    return std::string(path);
}

const OutputFile* findOverwrittenInput(std::span<const OutputFile> outputs, std::span<const std::string> inputs) {
    std::set<fs::UniqueID> inputIds;
    fs::UniqueID id;
    for (const std::string& input : inputs)
        if (!fs::getUniqueID(input, id))
            inputIds.insert(id);
    for (const OutputFile& output : outputs)
        if (!fs::getUniqueID(output.path, id) && inputIds.contains(id))
            return &output;
    return nullptr;
}

Error writeTogether(std::span<const OutputFile> outputs) {
    std::vector<std::string> staged;
    const llvm::scope_exit removeLeftovers([&] {
        for (const std::string& path : staged)
            std::ignore = fs::remove(path);
    });
    for (const OutputFile& output : outputs) {
        if (fs::is_directory(output.path))
            return failure("{}: a folder has this name; move it or choose another output folder", output.path);
        llvm::SmallString<256> path;
        fs::createUniquePath(pathIn(llvm::sys::path::parent_path(output.path).str(), ".dxlens-%%%%%%%%%%%%"), path,
                             /*MakeAbsolute=*/false);
        DXLENS_TRY(within(text("cannot write {}", output.path), writeFile(staged.emplace_back(path), output.contents)));
    }
    for (size_t index = 0; index < outputs.size(); ++index)
        if (const std::error_code error = fs::rename(staged[index], outputs[index].path))
            return failure("{}: {}", outputs[index].path, error.message());
    return Error::success();
}

}  // namespace dxlens
