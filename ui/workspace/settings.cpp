#include "ui/workspace/settings.h"

#include "core/support/files.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"
#include "ui/workspace/recipe_json.h"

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

float realIn(const JsonField& field, double absent, double least, double most) {
    return static_cast<float>(std::clamp(field.realOr(absent), least, most));
}

PanelWidths panelsOf(const JsonField& file) {
    constexpr double kMostWidth = 1e6;
    return {realIn(file["files_width"], 0, 0, kMostWidth), realIn(file["inspector_width"], 0, 0, kMostWidth)};
}

void addPanels(Json& json, const PanelWidths& panels) {
    json["files_width"] = std::lround(panels.files);
    json["inspector_width"] = std::lround(panels.inspector);
}

Settings settingsOf(const JsonField& file) {
    Settings settings = {file["theme"].stringOr("") == "light" ? Theme::Light : Theme::Dark,
                         realIn(file["zoom"], 1, Settings::kLeastZoom, Settings::kMostZoom), panelsOf(file),
                         file["compiler"].stringOr(""), file["recent"].strings()};
    settings.wasWelcomed = file["welcomed"].flag(false);
    for (const auto& [source, targets] : file["targets"].members())
        settings.targets[source] = targetsOf(targets);
    return settings;
}

/// All but the recent files, which are a list to be merged.
Json settingsJson(const Settings& settings) {
    Json json = {{"theme", settings.theme == Theme::Light ? "light" : "dark"},
                 {"zoom", settings.zoom},
                 {"compiler", settings.compiler},
                 {"welcomed", settings.wasWelcomed},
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
    copyChanges(settingsJson(stored_), settingsJson(settings), json);
    json["recent"] = withFirst(openedBetween(stored_.recent, settings.recent), onDisk.recent);
    return writeEditedFile(path_, asBytes(toIndented(json)));
}

Expected<SavedWorkspace> loadWorkspace(const std::string& path) {
    SavedWorkspace workspace;
    const std::string folder = folderOf(absolutePath(path));
    const auto read = [&](const JsonField& file) {
        workspace = {.pipeline = positionIn(file["pipeline"]),
                     .member = positionIn(file["shader"]),
                     .entry = positionIn(file["entry"]),
                     .view = file["view"].stringOr(""),
                     .panels = panelsOf(file)};
        for (const JsonField& item : file["pipelines"].requiredList().items())
            if (Recipe recipe = readRecipe(item, folder); !recipe.files.empty())
                workspace.recipes.push_back(std::move(recipe));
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
    json["pipelines"] = Json::array();
    for (const Recipe& recipe : workspace.recipes)
        json["pipelines"].push_back(toJson(recipe, folder));
    return writeFile(path, asBytes(toIndented(json)));
}

}  // namespace dxlens::ui
