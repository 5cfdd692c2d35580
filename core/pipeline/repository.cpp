#include "core/pipeline/repository.h"

#include "core/support/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <vector>

namespace dxlens::pipeline {
namespace {

namespace paths = llvm::sys::path;

/// Empty if no folder at or above `path` is one. `.git` is a file in a work tree or a submodule.
std::string checkoutAround(llvm::StringRef path) {
    while (!path.empty() && !llvm::sys::fs::exists(path + "/.git"))
        path = paths::parent_path(path);
    return path.str();
}

}  // namespace

Repository Repository::around(const std::string& file) {
    const std::string workingFolder = resolvedPath(".");
    const std::string here = checkoutAround(workingFolder);
    if (!here.empty() && Repository(here).relativePath(file))
        return Repository(here);
    const std::string there = checkoutAround(resolvedPath(file));
    return Repository(!there.empty() ? there : !here.empty() ? here : workingFolder);
}

std::optional<std::string> Repository::relativePath(const std::string& file) const {
    const std::string whole = resolvedPath(file);
    const std::string prefix = root_.ends_with('/') ? root_ : root_ + '/';
    return whole.starts_with(prefix) ? std::optional(whole.substr(prefix.size())) : std::nullopt;
}

std::optional<std::string> Repository::findSource(const std::string& recorded, const std::string& shaderFile) const {
    std::string slashed = paths::convert_to_slash(recorded, paths::Style::windows);
    if (paths::is_absolute(slashed) && llvm::sys::fs::is_regular_file(slashed))
        return slashed;

    std::vector<std::string> folders = {paths::parent_path(resolvedPath(shaderFile)).str()};
    while (folders.back() != root_ && relativePath(folders.back()))
        folders.push_back(paths::parent_path(folders.back()).str());
    folders.push_back(resolvedPath("."));
    folders.push_back(root_);
    // The longest end of the path first, so that a namesake in another folder is the last resort.
    for (llvm::StringRef end = slashed; !end.empty(); end = end.split('/').second)
        for (const std::string& folder : folders)
            if (std::string candidate = folder + '/' + end.str(); llvm::sys::fs::is_regular_file(candidate))
                return candidate;
    return std::nullopt;
}

std::string fileHolding(const std::string& shaderPath) {
    const llvm::StringRef file = llvm::StringRef(shaderPath).rsplit('#').first;
    return !llvm::sys::fs::exists(shaderPath) && llvm::sys::fs::is_regular_file(file) ? file.str() : shaderPath;
}

}  // namespace dxlens::pipeline
