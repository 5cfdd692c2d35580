#pragma once

#include "ui/widgets/context.h"
#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// The current tab's view, with a lesson's marks, in a window of its own at a place on screen. The old picture stays
/// until the new one is built, and says that it is old if that takes a while.
class ViewBody {
public:
    /// The workspace must have a current tab.
    void draw(Rect area, Workspace& workspace, std::vector<Request>& requests);

private:
    void drawWaiting(std::string_view title, bool isWaiting, Rect area);

    std::optional<double> waitingSince_;
};

}  // namespace dxlens::ui
