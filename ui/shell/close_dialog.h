#pragma once

#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// Asks the workspace's question about unsaved work: Save, Discard or Cancel.
class CloseDialog {
public:
    /// It must wait while the file browser is open, and asks again if that has saved nothing.
    void draw(Workspace& workspace, Deferred& deferred);
    /// Why the last Save failed.
    void showProblem(std::string problem) { problem_ = std::move(problem); }

private:
    void drawQuestion(Unsaved work, Workspace& workspace, Deferred& deferred);

    std::string problem_;
};

}  // namespace dxlens::ui
