#include "core/support/paths.h"

#include <filesystem>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens {

std::string pathFrom(const std::string& folder, const std::string& stored) {
    namespace paths = llvm::sys::path;
    const auto inFolder = [&](const std::string& name) {
        llvm::SmallString<256> path(paths::is_absolute(name) || folder.empty() ? name : folder + '/' + name);
        paths::remove_dots(path);
        return path.str().str();
    };
    if (stored.empty())
        return {};
    const std::string slashed = paths::convert_to_slash(stored, paths::Style::windows);
    return inFolder(slashed != stored && llvm::sys::fs::exists(inFolder(stored)) ? stored : slashed);
}

std::string pathToStore(const std::string& folder, const std::string& path) {
    const auto native = [](const std::string& utf8) {
        return std::filesystem::path(std::u8string(utf8.begin(), utf8.end()));
    };
    const std::u8string relative = native(path).lexically_proximate(native(folder)).generic_u8string();
    return {relative.begin(), relative.end()};
}

std::string folderOf(std::string_view path) {
    return llvm::sys::path::parent_path(path).str();
}

std::string absolutePath(const std::string& path) {
    llvm::SmallString<256> absolute(path);
    if (llvm::sys::fs::make_absolute(absolute))
        return path;
    llvm::sys::path::remove_dots(absolute, true);
    return absolute.str().str();
}

}  // namespace dxlens
