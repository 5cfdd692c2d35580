#include "ui/workspace/settings.h"

#include "ui/workspace/json_file.h"
#include "ui/workspace/listing.h"

#include <algorithm>
#include <cmath>
#include <llvm/Support/Duration.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

using Strings = std::vector<std::string>;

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
    for (std::string* path : {&recipe.baseline, &recipe.manifest, &recipe.libraryInputs.localRootSignatureFile,
                              &recipe.libraryInputs.stateObjectFile})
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
    addUnlessEmpty("manifest", recipe.manifest);
    return json;
}

Recipe recipeOf(const Json& json) {
    Recipe recipe = {.name = json.value("name", ""),
                     .files = json.at("files").get<Strings>(),
                     .targets = targetsOf(memberOf(json, "targets")),
                     .passes = json.value("patches", Strings{}),
                     .libraryInputs = {json.value("local_root_signature", ""), json.value("state_object", "")},
                     .baseline = json.value("baseline", ""),
                     .manifest = json.value("manifest", "")};
    if (json.contains("embedded"))
        recipe.embedded = json["embedded"].get<size_t>();
    // A workspace may come from someone else, so its flags get the same care as those in a source's comments.
    recipe.targets = withHarmlessFlags(std::move(recipe.targets));
    return recipe;
}

/// Reads each manifest once. A pipeline that its manifest no longer lists opens without settings.
void addListedSettings(std::vector<Recipe>& recipes) {
    std::map<std::string, std::map<std::string, std::shared_ptr<const pipeline::Settings>>> manifests;
    for (Recipe& recipe : recipes) {
        if (recipe.manifest.empty())
            continue;
        const auto [manifest, isNew] = manifests.try_emplace(recipe.manifest);
        if (isNew)
            for (const Recipe& listed : recipesOfManifest(recipe.manifest))
                manifest->second.emplace(listed.name, listed.listedSettings);
        recipe.listedSettings = manifest->second[recipe.name];
    }
}

Settings settingsOf(const Json& json) {
    Settings settings = {json.value("theme", "") == "light" ? Theme::Light : Theme::Dark,
                         std::clamp(json.value("zoom", 1.0F), Settings::kLeastZoom, Settings::kMostZoom),
                         panelsOf(json), json.value("compiler", ""), json.value("recent", Strings{})};
    for (const auto& [source, targets] : memberOf(json, "targets").items())
        settings.targets[source] = targetsOf(targets);
    return settings;
}

/// All but the recent files, which are a list to be merged.
Json toJson(const Settings& settings) {
    Json json = {{"theme", settings.theme == Theme::Light ? "light" : "dark"},
                 {"zoom", settings.zoom},
                 {"compiler", settings.compiler},
                 {"targets", Json::object()}};
    addPanels(json, settings.panels);
    for (const auto& [source, targets] : settings.targets)
        json["targets"][source] = toJson(targets);
    return json;
}

void copyChanges(const Json& before, const Json& after, Json& target) {
    for (const auto& [key, value] : after.items())
        if (const Json& old = memberOf(before, key.c_str()); old != value) {
            if (value.is_object())
                copyChanges(old, value, target[key]);
            else
                target[key] = value;
        }
}

Strings withFirst(std::span<const std::string> first, const Strings& others) {
    Strings all(first.begin(), first.end());
    for (const std::string& other : others)
        if (all.size() < Settings::kMostRecent && !llvm::is_contained(all, other))
            all.push_back(other);
    return all;
}

/// The files that were opened to turn one list of recent files into the other.
std::span<const std::string> openedBetween(const Strings& before, const Strings& after) {
    size_t count = 0;
    while (count < after.size() && withFirst(std::span(after).first(count), before) != after)
        ++count;
    return std::span(after).first(count);
}

/// Gives the JSON too, which may have keys that we do not know.
Expected<std::pair<Settings, Json>> readSettings(const std::string& path) {
    std::pair<Settings, Json> read;
    read.second["version"] = kJsonFileVersion;
    if (llvm::sys::fs::exists(path))
        DXLENS_TRY(readJsonFile(path, "a settings file", [&](const Json& json) {
            read.first = settingsOf(json);
            read.second = json;
        }));
    return read;
}

}  // namespace

std::vector<hlsl::Target> withHarmlessFlags(std::vector<hlsl::Target> targets) {
    for (hlsl::Target& target : targets)
        target.flags = hlsl::harmlessFlags(target.flags);
    return targets;
}

std::string defaultSettingsPath() {
    llvm::SmallString<256> path;
    if (!llvm::sys::path::user_config_directory(path))
        return {};
    llvm::sys::path::append(path, "dxlens", "settings.json");
    return path.str().str();
}

Expected<Settings> SettingsFile::load() {
    Expected<std::pair<Settings, Json>> read = readSettings(path_);
    if (!read)
        return failureFromText(lastError_ = messageOf(read.takeError()));
    return stored_ = tried_ = std::move(read->first);
}

Error SettingsFile::store(const Settings& settings) {
    if (path_.empty() || settings == tried_)
        return Error::success();
    tried_ = settings;
    const std::string error = messageOf(writeChanges(settings));
    if (error.empty())
        stored_ = settings;
    return std::exchange(lastError_, error) == error || error.empty() ? Error::success() : failureFromText(error);
}

Error SettingsFile::writeChanges(const Settings& settings) const {
    // The file itself is replaced by a rename, so the lock needs one of its own. Where there are no locks, we go on.
    std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path_));
    std::error_code code;
    llvm::raw_fd_ostream lockFile(path_ + ".lock", code, llvm::sys::fs::CD_OpenAlways);
    const std::optional<llvm::sys::fs::FileLocker> lock =
        code ? std::nullopt : llvm::expectedToOptional(lockFile.tryLockFor(std::chrono::milliseconds(1000)));

    DXLENS_ASSIGN(auto read, readSettings(path_));
    auto& [onDisk, json] = read;
    if (!memberOf(json, "targets").is_object())
        json["targets"] = Json::object();
    copyChanges(toJson(stored_), toJson(settings), json);
    json["recent"] = withFirst(openedBetween(stored_.recent, settings.recent), onDisk.recent);
    return writeEditedFile(path_, asBytes(toIndented(json)));
}

Expected<SavedWorkspace> loadWorkspace(const std::string& path) {
    SavedWorkspace workspace;
    DXLENS_TRY(readJsonFile(path, "a workspace", [&](const Json& json) {
        workspace = {.pipeline = json.value("pipeline", size_t{0}),
                     .member = json.value("shader", size_t{0}),
                     .entry = json.value("entry", size_t{0}),
                     .view = json.value("view", ""),
                     .panels = panelsOf(json)};
        for (const Json& item : json.at("pipelines"))
            if (Recipe recipe = recipeOf(item); !recipe.files.empty())
                workspace.recipes.push_back(withPaths(std::move(recipe), std::bind_front(resolvedFrom, path)));
    }));
    addListedSettings(workspace.recipes);
    return workspace;
}

Error saveWorkspace(const SavedWorkspace& workspace, const std::string& path) {
    Json json = {{"version", kJsonFileVersion},
                 {"pipeline", workspace.pipeline},
                 {"shader", workspace.member},
                 {"entry", workspace.entry},
                 {"view", workspace.view}};
    addPanels(json, workspace.panels);
    json["pipelines"] = Json::array();
    for (const Recipe& recipe : workspace.recipes)
        json["pipelines"].push_back(toJson(withPaths(recipe, std::bind_front(storedIn, path))));
    return writeFile(path, asBytes(toIndented(json)));
}

}  // namespace dxlens::ui
