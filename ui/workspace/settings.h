#pragma once

#include "ui/picture/theme.h"
#include "ui/workspace/pipeline.h"

#include <map>

// The two files that the window stores, both JSON with a `version`.
namespace dxlens::ui {

/// The widths of the side panels in picture units; 0 until the user moves a splitter.
struct PanelWidths {
    float files = 0;
    float inspector = 0;
    friend bool operator==(PanelWidths, PanelWidths) = default;
};

/// What lasts from one start to the next.
struct Settings {
    static constexpr float kLeastZoom = 0.5F;
    static constexpr float kMostZoom = 3;
    static constexpr size_t kMostRecent = 10;

    Theme theme = Theme::Dark;
    float zoom = 1;
    PanelWidths panels;
    std::string compiler;                                      ///< empty for the one on PATH
    std::vector<std::string> recent;                           ///< the newest first
    std::map<std::string, std::vector<hlsl::Target>> targets;  ///< by HLSL file
    bool wasWelcomed = false;
    friend bool operator==(const Settings&, const Settings&) = default;
};

/// dxlens/settings.json in the platform's folder for configuration.
std::string defaultSettingsPath();

/// One window's use of the settings file, which other windows write to as well.
class SettingsFile {
public:
    /// With an empty path, nothing is stored.
    explicit SettingsFile(std::string path) : path_(std::move(path)) {}

    /// The defaults if there is no such file.
    Expected<Settings> load();
    /// Writes what has changed since the last call into the file as it is now, and leaves the rest of it alone. A file
    /// that cannot be read may be a newer version's, and is never written. The same error is given only once.
    Error store(const Settings& settings);

private:
    Error writeChanges(const Settings& settings) const;

    std::string path_;
    Settings stored_;  ///< this window's, when it last read or wrote them
    Settings tried_;
    std::string lastError_;
};

/// The open files with their patches, and what was on screen.
struct SavedWorkspace {
    std::vector<Recipe> recipes;
    size_t pipeline = 0;
    size_t member = 0;
    size_t entry = 0;
    std::string view;
    PanelWidths panels;
    std::vector<std::string> remarks;  ///< on the keys that were ignored
};

inline constexpr std::string_view kWorkspaceSuffix = ".dxlens";
inline constexpr std::string_view kLessonSuffix = ".lesson.json";

/// Paths in the file are relative to it, so it can be moved and shared with its shaders.
Expected<SavedWorkspace> loadWorkspace(const std::string& path);
Error saveWorkspace(const SavedWorkspace& workspace, const std::string& path);

}  // namespace dxlens::ui
