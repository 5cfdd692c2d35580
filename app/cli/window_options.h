#pragma once

#include "app/cli/command.h"
#include "core/project/description.h"

namespace dxlens::cli {

/// What the window and `shot` share.
class WindowOptions {
public:
    void declare(Options& options);
    /// Starts dxlens-window with these options and with `more`, which are in its `key=value` form.
    Expected<ExitStatus> launch(std::vector<std::string> more = {}) const;

private:
    std::vector<std::string> files_;
    std::string view_;
    std::string patches_;
    project::ApplicationFiles applicationFiles_;
    std::string theme_;
    std::string device_;
};

}  // namespace dxlens::cli
