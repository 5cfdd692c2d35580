#pragma once

#include "ui/views/view.h"
#include "ui/workspace/jobs.h"

namespace dxlens::ui {

/// A view, and the model that it has on screen.
struct Tab {
    std::string_view id;  ///< as in `shot --view`
    std::string_view title;
    std::string_view purpose;
    std::unique_ptr<View> view;

    ScenePtr scene;         ///< that the model or the error is of
    uint64_t pipeline = 0;  ///< the ID of that scene's
    View::ModelPtr model;
    std::string error;
    uint64_t modelVersion = 0;
    ScenePtr wantedScene;
    bool isBuilding = false;

    /// Starts a build if the scene or the view's options are new. Only one runs at a time, so a dragged slider skips
    /// the values that it passes meanwhile.
    void update(const ScenePtr& current, uint64_t currentPipeline, Jobs& jobs);
    bool isCurrent(const ScenePtr& current) const { return scene == current && !isBuilding && !view->hasNewOptions(); }
    void dropModel();
};

/// The views in the order of their tabs. Jobs point at them, so the vector must not grow.
std::vector<Tab> makeTabs();

/// The tab that the shell itself adds for an HLSL file.
inline constexpr std::string_view kSourceTab = "source";

}  // namespace dxlens::ui
