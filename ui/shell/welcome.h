#pragma once

#include "ui/shell/commands.h"

#include "ui/widgets/context.h"
#include <span>

namespace dxlens::ui {

/// A trouble that brings people to dxlens, with a bundled example of it.
struct Problem {
    std::string_view title;
    std::string_view detail;
    std::vector<std::string_view> files;  ///< among the assets
    std::string_view view;
    std::string_view manualPage;
    ControlValues controls;
};

struct WelcomeChoice {
    const Problem* toShow = nullptr;
    const Problem* toRead = nullptr;
    const Command* command = nullptr;
};

/// Asks what the user wants to do. It offers those of the commands that open files, lessons and exercises.
WelcomeChoice drawWelcome(std::span<const Command> commands);

}  // namespace dxlens::ui
