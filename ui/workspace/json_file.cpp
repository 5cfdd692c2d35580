#include "ui/workspace/json_file.h"

#include "core/support/files.h"

#include <filesystem>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

std::filesystem::path nativePath(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string utf8Of(const std::filesystem::path& path) {
    const std::u8string characters = path.generic_u8string();
    return {characters.begin(), characters.end()};
}

}  // namespace

Error readJsonFile(const std::string& path, std::string_view what, const std::function<void(const Json&)>& read) {
    constexpr int kMostDepth = 16;  // copying a deeper value could overflow the stack
    DXLENS_ASSIGN(const std::string contents, readTextFile(path));
    try {
        const auto isShallow = [](int depth, Json::parse_event_t, Json&) { return depth < kMostDepth; };
        const Json json = Json::parse(contents, isShallow, true, /*ignore_comments=*/true);
        if (const int version = json.at("version").get<int>(); version != kJsonFileVersion)
            return failure("{}: is {} of version {}, and this dxlens reads version {}; update dxlens", path, what,
                           version, kJsonFileVersion);
        read(json);
        return Error::success();
    } catch (const Json::exception& problem) {
        return failure("{}: is not {} ({}); mend or delete it", path, what,
                       llvm::StringRef(problem.what()).split("] ").second.str());
    }
}

const Json& memberOf(const Json& json, const char* key) {
    static const Json kNull;
    return json.contains(key) ? json[key] : kNull;
}

std::string absolutePath(const std::string& path) {
    llvm::SmallString<256> absolute(path);
    if (llvm::sys::fs::make_absolute(absolute))
        return path;
    llvm::sys::path::remove_dots(absolute, true);
    return absolute.str().str();
}

std::string resolvedFrom(const std::string& file, const std::string& stored) {
    return absolutePath(utf8Of(nativePath(absolutePath(file)).parent_path() / nativePath(stored)));
}

std::string storedIn(const std::string& file, const std::string& path) {
    return utf8Of(nativePath(absolutePath(path)).lexically_proximate(nativePath(absolutePath(file)).parent_path()));
}

}  // namespace dxlens::ui
