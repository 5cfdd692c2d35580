#include "ui/workspace/settings.h"

#include "core/project/manifest.h"
#include "core/project/names.h"
#include "core/support/files.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"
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

constexpr JsonFormat kSettingsFormat = {.name = "a settings file", .decidesVerdict = false};
constexpr JsonFormat kWorkspaceFormat = {.name = "a workspace", .decidesVerdict = false};

Json toJson(const std::vector<hlsl::Target>& targets) {
    Json list = Json::array();
    for (const hlsl::Target& target : targets)
        list.push_back({{"profile", target.profile}, {"entry", target.entry}, {"flags", target.flags}});
    return list;
}

std::vector<hlsl::Target> targetsOf(const JsonField& list) {
    std::vector<hlsl::Target> targets;
    for (const JsonField& item : list.items())
        targets.push_back({item["profile"].stringOr(""), item["entry"].stringOr(""), item["flags"].stringOr("")});
    return targets;
}

float realIn(const JsonField& field, double absent, double least, double most) {
    return static_cast<float>(std::clamp(field.realOr(absent), least, most));
}

/// One that is out of range is no error: the window takes the nearest that there is.
size_t positionIn(const JsonField& field) {
    return static_cast<size_t>(std::clamp<double>(field.realOr(0), 0, UINT32_MAX));
}

PanelWidths panelsOf(const JsonField& file) {
    constexpr double kMostWidth = 1e6;
    return {realIn(file["files_width"], 0, 0, kMostWidth), realIn(file["inspector_width"], 0, 0, kMostWidth)};
}

void addPanels(Json& json, const PanelWidths& panels) {
    json["files_width"] = std::lround(panels.files);
    json["inspector_width"] = std::lround(panels.inspector);
}

/// Applies `convert` to each path that the recipe has.
Recipe withPaths(Recipe recipe, const std::function<std::string(const std::string&)>& convert) {
    for (std::string& file : recipe.files)
        file = convert(file);
    for (std::string* path : {&recipe.baseline, &recipe.manifest, &recipe.applicationFiles.localRootSignatureFile,
                              &recipe.applicationFiles.stateObjectFile})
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
    addUnlessEmpty("local_root_signature", recipe.applicationFiles.localRootSignatureFile);
    addUnlessEmpty("state_object", recipe.applicationFiles.stateObjectFile);
    addUnlessEmpty("baseline", recipe.baseline);
    addUnlessEmpty("manifest", recipe.manifest);
    return json;
}

Recipe readRecipe(const JsonField& item) {
    Recipe recipe = recipeOf(item["name"].stringOr(""), item["files"].requiredList().strings());
    if (item["embedded"])
        recipe.embedded = positionIn(item["embedded"]);
    recipe.applicationFiles = {item["local_root_signature"].stringOr(""), item["state_object"].stringOr("")};
    // A workspace may come from someone else, so its flags get the same care as those in a source's comments.
    recipe.targets = withHarmlessFlags(targetsOf(item["targets"]));
    recipe.passes = item["patches"].strings();
    recipe.baseline = item["baseline"].stringOr("");
    recipe.manifest = item["manifest"].stringOr("");
    return recipe;
}

/// Reads each manifest once.
void addListedSettings(std::vector<Recipe>& recipes) {
    std::map<std::string, std::multimap<std::string, project::Description>> manifests;
    for (Recipe& recipe : recipes) {
        if (recipe.manifest.empty())
            continue;
        const auto [manifest, isNew] = manifests.try_emplace(recipe.manifest);
        if (isNew)
            for (const project::Description& item : llvm::expectedToOptional(project::readManifest(recipe.manifest))
                                                        .value_or(std::vector<project::Description>()))
                manifest->second.emplace(item.name.empty() ? project::pipelineNameOf(item.files.front()) : item.name,
                                         item);
        // Names may repeat; then the files tell.
        const auto [first, last] = manifest->second.equal_range(recipe.name);
        const auto alike = std::find_if(first, last, [&](const auto& listed) {
            return std::ranges::equal(listed.second.files, recipe.files, {}, absolutePath, absolutePath);
        });
        if (first != last)
            recipe.settings = (alike == last ? first : alike)->second.settings;
        else
            recipe.settings.omissions.push_back({"This manifest cannot be read, or no longer lists the pipeline, so "
                                                 "its input layout, views and silenced rules were not used.",
                                                 {recipe.manifest}});
    }
}

Settings settingsOf(const JsonField& file) {
    Settings settings = {file["theme"].stringOr("") == "light" ? Theme::Light : Theme::Dark,
                         realIn(file["zoom"], 1, Settings::kLeastZoom, Settings::kMostZoom), panelsOf(file),
                         file["compiler"].stringOr(""), file["recent"].strings()};
    for (const auto& [source, targets] : file["targets"].members())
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
        if (const Json old = before.contains(key) ? before[key] : Json(); old != value) {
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
    read.second["version"] = kSettingsFormat.version;
    if (llvm::sys::fs::exists(path))
        DXLENS_TRY(JsonField::readFile(path, kSettingsFormat, [&](const JsonField& file) {
                       read = {settingsOf(file), *file.value()};
                   }).takeError());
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
    if (!json["targets"].is_object())
        json["targets"] = Json::object();
    copyChanges(toJson(stored_), toJson(settings), json);
    json["recent"] = withFirst(openedBetween(stored_.recent, settings.recent), onDisk.recent);
    return writeEditedFile(path_, asBytes(toIndented(json)));
}

Expected<SavedWorkspace> loadWorkspace(const std::string& path) {
    SavedWorkspace workspace;
    const std::string folder = folderOf(absolutePath(path));
    const auto pathOf = [&](const std::string& stored) { return absolutePath(pathFrom(folder, stored)); };
    const auto read = [&](const JsonField& file) {
        workspace = {.pipeline = positionIn(file["pipeline"]),
                     .member = positionIn(file["shader"]),
                     .entry = positionIn(file["entry"]),
                     .view = file["view"].stringOr(""),
                     .panels = panelsOf(file)};
        for (const JsonField& item : file["pipelines"].requiredList().items())
            if (Recipe recipe = readRecipe(item); !recipe.files.empty())
                workspace.recipes.push_back(withPaths(std::move(recipe), pathOf));
    };
    DXLENS_ASSIGN(const std::vector<IgnoredKey> ignored, JsonField::readFile(path, kWorkspaceFormat, read));
    for (const IgnoredKey& key : ignored)
        workspace.remarks.push_back(key.sentence);
    addListedSettings(workspace.recipes);
    return workspace;
}

Error saveWorkspace(const SavedWorkspace& workspace, const std::string& path) {
    Json json = {{"version", kWorkspaceFormat.version},
                 {"pipeline", workspace.pipeline},
                 {"shader", workspace.member},
                 {"entry", workspace.entry},
                 {"view", workspace.view}};
    addPanels(json, workspace.panels);
    const std::string folder = folderOf(absolutePath(path));
    const auto stored = [&](const std::string& file) { return pathToStore(folder, absolutePath(file)); };
    json["pipelines"] = Json::array();
    for (const Recipe& recipe : workspace.recipes)
        json["pipelines"].push_back(toJson(withPaths(recipe, stored)));
    return writeFile(path, asBytes(toIndented(json)));
}

}  // namespace dxlens::ui
