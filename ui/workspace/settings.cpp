#include "ui/workspace/settings.h"

#include "core/report/json.h"
#include "core/support/files.h"

#include <algorithm>
#include <filesystem>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

using report::Json;
using Strings = std::vector<std::string>;

constexpr int kVersion = 1;

template <class Result>
Expected<Result> readVersioned(const std::string& path, std::string_view what,
                               const std::function<Result(const Json&)>& read) {
    DXLENS_ASSIGN(const std::string contents, readTextFile(path));
    try {
        const Json json = Json::parse(contents, nullptr, true, /*ignore_comments=*/true);
        if (const int version = json.at("version").get<int>(); version != kVersion)
            return failure("{}: is {} of version {}, and this dxlens reads version {}; update dxlens", path, what,
                           version, kVersion);
        return read(json);
    } catch (const Json::exception& problem) {
        return failure("{}: is not {} ({}); mend or delete it", path, what,
                       llvm::StringRef(problem.what()).split("] ").second.str());
    }
}

Error writeJson(const Json& json, const std::string& path) {
    return writeFile(path, asBytes(json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'));
}

/// By reference, as copying a deeply nested value would overflow the stack.
const Json& memberOf(const Json& json, const char* key) {
    static const Json kNull;
    return json.contains(key) ? json[key] : kNull;
}

Json toJson(const std::vector<hlsl::Target>& targets) {
    Json list = Json::array();
    for (const hlsl::Target& target : targets)
        list.push_back({{"profile", target.profile}, {"entry", target.entry}, {"flags", target.flags}});
    return list;
}

std::vector<hlsl::Target> targetsOf(const Json& list) {
    std::vector<hlsl::Target> targets;
    for (const Json& item : list)
        targets.push_back({item.value("profile", ""), item.value("entry", ""), item.value("flags", "")});
    return targets;
}

PanelWidths panelsOf(const Json& json) {
    return {json.value("files_width", 0.0F), json.value("inspector_width", 0.0F)};
}

void addPanels(Json& json, const PanelWidths& panels) {
    json["files_width"] = std::lround(panels.files);
    json["inspector_width"] = std::lround(panels.inspector);
}

/// Applies `convert` to each path that the recipe has.
Recipe withPaths(Recipe recipe, const std::function<std::string(const std::string&)>& convert) {
    for (std::string& file : recipe.files)
        file = convert(file);
    for (std::string* path :
         {&recipe.baseline, &recipe.libraryInputs.localRootSignatureFile, &recipe.libraryInputs.stateObjectFile})
        if (!path->empty())
            *path = convert(*path);
    return recipe;
}

Json toJson(const Recipe& recipe) {
    Json json = {{"name", recipe.name}, {"files", recipe.files}};
    const auto addUnlessEmpty = [&](const char* key, const auto& value) {
        if (!value.empty())
            json[key] = value;
    };
    if (recipe.embedded)
        json["embedded"] = *recipe.embedded;
    addUnlessEmpty("targets", toJson(recipe.targets));
    addUnlessEmpty("patches", recipe.passes);
    addUnlessEmpty("local_root_signature", recipe.libraryInputs.localRootSignatureFile);
    addUnlessEmpty("state_object", recipe.libraryInputs.stateObjectFile);
    addUnlessEmpty("baseline", recipe.baseline);
    return json;
}

Recipe recipeOf(const Json& json) {
    Recipe recipe = {.name = json.value("name", ""),
                     .files = json.at("files").get<Strings>(),
                     .targets = targetsOf(memberOf(json, "targets")),
                     .passes = json.value("patches", Strings{}),
                     .libraryInputs = {json.value("local_root_signature", ""), json.value("state_object", "")},
                     .baseline = json.value("baseline", "")};
    if (json.contains("embedded"))
        recipe.embedded = json["embedded"].get<size_t>();
    // A workspace may come from someone else, so its flags get the same care as those in a source's comments.
    for (hlsl::Target& target : recipe.targets)
        target.flags = hlsl::harmlessFlags(target.flags);
    return recipe;
}

std::filesystem::path nativePath(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string utf8Of(const std::filesystem::path& path) {
    const std::u8string characters = path.generic_u8string();
    return {characters.begin(), characters.end()};
}

}  // namespace

std::string absolutePath(const std::string& path) {
    llvm::SmallString<256> absolute(path);
    llvm::sys::fs::make_absolute(absolute);
    llvm::sys::path::remove_dots(absolute, true);
    return absolute.str().str();
}

std::string defaultSettingsPath() {
    llvm::SmallString<256> path;
    if (!llvm::sys::path::user_config_directory(path))
        return {};
    llvm::sys::path::append(path, "dxlens", "settings.json");
    return path.str().str();
}

Expected<Settings> loadSettings(const std::string& path) {
    if (!llvm::sys::fs::exists(path))
        return Settings{};
    return readVersioned<Settings>(path, "a settings file", [](const Json& json) {
        Settings settings = {json.value("theme", "") == "light" ? Theme::Light : Theme::Dark,
                             std::clamp(json.value("zoom", 1.0F), Settings::kLeastZoom, Settings::kMostZoom),
                             panelsOf(json), json.value("compiler", ""), json.value("recent", Strings{})};
        for (const auto& [source, targets] : memberOf(json, "targets").items())
            settings.targets[source] = targetsOf(targets);
        return settings;
    });
}

Error saveSettings(const Settings& settings, const std::string& path) {
    Json json = {{"version", kVersion},
                 {"theme", settings.theme == Theme::Light ? "light" : "dark"},
                 {"zoom", std::round(settings.zoom * 100.0) / 100},
                 {"compiler", settings.compiler},
                 {"recent", settings.recent},
                 {"targets", Json::object()}};
    addPanels(json, settings.panels);
    for (const auto& [source, targets] : settings.targets)
        json["targets"][source] = toJson(targets);
    return writeJson(json, path);
}

Expected<SavedWorkspace> loadWorkspace(const std::string& path) {
    const std::filesystem::path folder = nativePath(absolutePath(path)).parent_path();
    const auto resolve = [&](const std::string& file) { return absolutePath(utf8Of(folder / nativePath(file))); };
    return readVersioned<SavedWorkspace>(path, "a workspace", [&](const Json& json) {
        SavedWorkspace workspace = {{},
                                    json.value("pipeline", size_t{0}),
                                    json.value("shader", size_t{0}),
                                    json.value("entry", size_t{0}),
                                    json.value("view", ""),
                                    panelsOf(json)};
        for (const Json& item : json.at("pipelines"))
            if (Recipe recipe = recipeOf(item); !recipe.files.empty())
                workspace.recipes.push_back(withPaths(std::move(recipe), resolve));
        return workspace;
    });
}

Error saveWorkspace(const SavedWorkspace& workspace, const std::string& path) {
    const std::filesystem::path folder = nativePath(absolutePath(path)).parent_path();
    const auto relative = [&](const std::string& file) {
        return utf8Of(nativePath(absolutePath(file)).lexically_proximate(folder));
    };
    Json json = {{"version", kVersion},
                 {"pipeline", workspace.pipeline},
                 {"shader", workspace.member},
                 {"entry", workspace.entry},
                 {"view", workspace.view}};
    addPanels(json, workspace.panels);
    json["pipelines"] = Json::array();
    for (const Recipe& recipe : workspace.recipes)
        json["pipelines"].push_back(toJson(withPaths(recipe, relative)));
    return writeJson(json, path);
}

}  // namespace dxlens::ui
