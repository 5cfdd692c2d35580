#pragma once

#include "ui/lessons/player.h"
#include "ui/shell/view_body.h"

// The whole window as one slide: a lesson's screens, or else the views of the shader in sight.
namespace dxlens::ui {

/// It takes the place of the user's zoom, so that a slide looks alike on every screen. `screen` is in pixels.
float presenterScale(Size screen);

/// The arrow keys, the space bar and a clicker's page keys step.
void drawPresenter(Workspace& workspace, LessonPlayer& player, ViewBody& body, std::vector<Request>& requests,
                   Deferred& deferred);

}  // namespace dxlens::ui
