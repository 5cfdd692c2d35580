#pragma once

#include "ui/frame/requests.h"
#include "ui/frame/scene.h"

namespace dxlens::ui {

/// What a view can see and ask for while it draws.
struct Frame {
    /// The scene that the model on screen was built from, so the model's positions and IDs fit it.
    const Scene& scene;
    const Subject& selected;
    const Subject& hovered;
    /// From the pipeline's last run with the `urb` patch; else null.
    std::shared_ptr<const UrbReadBack> urbReadBack;
    std::shared_ptr<const run::RunResult> lastRun;
    /// The state object that the user is editing for this pipeline and has not saved; else null.
    std::shared_ptr<const raytracing::ApplicationState> stateDraft;
    std::shared_ptr<const WhatIf> whatIf;
    /// Grows whenever an edit is taken back or made again, after which a view must not go on from its own copy.
    uint64_t undoCount = 0;
    /// Differs for every model that is built.
    uint64_t modelVersion = 0;
    /// Whether a newer model is on its way.
    bool isRebuilding = false;
    /// Whether the selection came from elsewhere and has not been explained in this view's terms yet.
    bool wantsExplanation = false;
    std::vector<Request>& requests;

    void request(Request wanted) const { requests.push_back(std::move(wanted)); }
    bool isLit(const Subject& subject) const { return subject && (subject == selected || subject == hovered); }
};

}  // namespace dxlens::ui
