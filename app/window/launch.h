#pragma once

#include "core/project/description.h"
#include "core/support/error.h"

namespace dxlens::window {

/// What `dxlens` asks of this program. It passes each field as one argument, `key=value`.
struct Launch {
    std::vector<std::string> files;
    std::string view;
    std::string patches;
    project::ApplicationFiles applicationFiles;
    std::string theme;
    std::string device;
    std::vector<std::string> symbolFolders;

    // For a picture instead of a window
    std::string output;
    std::string size;
    std::string scale;
    std::vector<std::string> clicks;
    std::string hover;
    bool listsNames = false;
};

/// Runs until the user closes the window.
Error runWindow(const Launch& launch);

/// Writes the picture even if some files are bad, and then gives their errors.
Error takeShot(const Launch& launch);

}  // namespace dxlens::window
