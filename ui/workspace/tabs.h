#pragma once

#include "ui/views/view.h"
#include "ui/workspace/jobs.h"

namespace dxlens::ui {

/// What a user comes to a view to ask. The tabs stand in groups by it.
enum class Question : uint8_t { Contents, Linkage, Memory, Values, Change };
inline constexpr std::array<std::string_view, 5> kQuestions = {"What is in it?", "Does it link?", "Where in memory?",
                                                               "Why this value?", "What changed?"};

/// A view, and the model that it has on screen.
struct Tab {
    std::string_view id;  ///< as in `shot --view`
    std::string_view title;
    std::string_view purpose;
    Question question = Question::Contents;
    std::string_view manualPage;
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
    /// Whether its model is of that scene's shader and entry point, in whatever state.
    bool showsShaderOf(const Scene& other) const;
    void dropModel();
};

/// The views in the order of their keys, Alt+1 and on. Jobs point at them, so the vector must not grow.
std::vector<Tab> makeTabs();

/// The tab that the shell itself adds for an HLSL file.
inline constexpr std::string_view kSourceTab = "source";

}  // namespace dxlens::ui
