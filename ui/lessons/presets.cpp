#include "ui/lessons/presets.h"

namespace dxlens::ui {

void Presets::want(ControlValues values) {
    constexpr uint32_t kMostRounds = 8;
    values_ = std::move(values);
    roundsLeft_ = kMostRounds;
}

void Presets::beforeView(Context& context, Workspace& workspace) const {
    context.controls = {};
    if (!isSettled() && workspace.isAtRest())
        context.controls.presets = values_;
}

bool Presets::afterView(const Context& context, Workspace& workspace) {
    if (isSettled())
        return false;
    if (context.controls.hasPreset && roundsLeft_ > 1)
        --roundsLeft_;
    else if (workspace.isAtRest())
        roundsLeft_ = 0;
    return workspace.jobs().running().empty();  // else a job's end brings the next frame
}

}  // namespace dxlens::ui
