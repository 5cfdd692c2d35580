#include "core/support/paths.h"

#include "core/support/platform/platform.h"

#include <algorithm>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens {
namespace {

namespace paths = llvm::sys::path;

/// The first is empty for "/", or else a drive or a whole share: nothing relative leads from one of those to another.
std::vector<llvm::StringRef> namesAlong(llvm::StringRef slashed) {
    const bool isShare = platform::kIsWindows && slashed.starts_with("//");
    const size_t root = slashed.find('/', isShare ? slashed.find('/', 2) + 1 : 0);
    llvm::SmallVector<llvm::StringRef> names = {slashed.take_front(root)};
    slashed.substr(root).split(names, '/', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
    return {names.begin(), names.end()};
}

}  // namespace

std::string pathFrom(const std::string& folder, const std::string& stored) {
    const auto inFolder = [&](const std::string& name) {
        llvm::SmallString<256> path(paths::is_absolute_gnu(name) || folder.empty() ? name : folder + '/' + name);
        paths::remove_dots(path);
        return withSystemSlashes(path.str());
    };
    if (stored.empty())
        return {};
    const std::string slashed = paths::convert_to_slash(stored, paths::Style::windows);
    return inFolder(slashed != stored && llvm::sys::fs::exists(inFolder(stored)) ? stored : slashed);
}

std::string pathToStore(const std::string& folder, const std::string& path) {
    const std::string slashedFolder = paths::convert_to_slash(folder);
    std::string slashed = paths::convert_to_slash(path);
    const std::vector<llvm::StringRef> from = namesAlong(slashedFolder);
    const std::vector<llvm::StringRef> to = namesAlong(slashed);
    const auto [up, down] = std::ranges::mismatch(from, to);
    if (up == from.begin())
        return slashed;
    std::vector<llvm::StringRef> steps(from.end() - up, "..");
    steps.insert(steps.end(), down, to.end());
    return steps.empty() ? "." : llvm::join(steps, "/");
}

std::string folderOf(std::string_view path) {
    return paths::parent_path(path).str();
}

std::string absolutePath(const std::string& path) {
    return platform::absoluteSpelling(path);
}

std::string resolvedPath(const std::string& path) {
    llvm::SmallString<256> resolved;
    if (llvm::sys::fs::real_path(path.empty() ? "." : path, resolved)) {
        const std::string absolute = absolutePath(path);
        const std::string folder = folderOf(absolute);
        if (folder.empty() || namesAlong(paths::convert_to_slash(absolute)).size() == 1)
            return paths::convert_to_slash(absolute);
        resolved = resolvedPath(folder);
        paths::append(resolved, paths::filename(absolute));
    }
    return paths::convert_to_slash(resolved);
}

std::string withSystemSlashes(std::string_view path) {
    std::string spelt(path);
    if (platform::kIsWindows)
        std::ranges::replace(spelt, '/', '\\');
    return spelt;
}

}  // namespace dxlens
