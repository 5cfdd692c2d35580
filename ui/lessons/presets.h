#pragma once

#include "ui/widgets/context.h"
#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// Puts the controls of a view that is on its way into given positions, and then leaves them to the user.
class Presets {
public:
    void want(ControlValues values);
    void beforeView(Context& context, Workspace& workspace) const;
    /// Gives whether another frame is needed.
    bool afterView(const Context& context, Workspace& workspace);
    /// Whether the last frame showed what was wanted, or as much of it as the view would take.
    bool isSettled() const { return roundsLeft_ == 0; }

private:
    ControlValues values_;
    /// One control can bring others into sight, so they are set in rounds; but a value may never be taken.
    uint32_t roundsLeft_ = 0;
};

}  // namespace dxlens::ui
