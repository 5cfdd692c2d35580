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
};

/// What lasts from one start to the next.
struct Settings {
    static constexpr float kLeastZoom = 0.5F;
    static constexpr float kMostZoom = 3;

    Theme theme = Theme::Dark;
    float zoom = 1;
    PanelWidths panels;
    std::string compiler;                                      ///< empty for the one on PATH
    std::vector<std::string> recent;                           ///< the newest first
    std::map<std::string, std::vector<hlsl::Target>> targets;  ///< by HLSL file
};

/// dxlens/settings.json in the platform's folder for configuration.
std::string defaultSettingsPath();
/// The defaults if there is no such file.
Expected<Settings> loadSettings(const std::string& path);
Error saveSettings(const Settings& settings, const std::string& path);

/// The open files with their patches, and what was on screen.
struct SavedWorkspace {
    std::vector<Recipe> recipes;
    size_t pipeline = 0;
    size_t member = 0;
    size_t entry = 0;
    std::string view;
    PanelWidths panels;
};

inline constexpr std::string_view kWorkspaceSuffix = ".dxlens";

/// Paths in the file are relative to it, so it can be moved and shared with its shaders.
Expected<SavedWorkspace> loadWorkspace(const std::string& path);
Error saveWorkspace(const SavedWorkspace& workspace, const std::string& path);

}  // namespace dxlens::ui
