#pragma once

#include "ui/workspace/lesson.h"
#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// Plays a lesson at the top of the inspector.
class LessonPanel {
public:
    void start(const std::string& path, Workspace& workspace);
    bool isPlaying() const { return !lesson_.steps.empty(); }
    /// While the user has yet to predict, nothing else should give the answer away.
    bool awaitsPrediction() const { return isPlaying() && !hasPredicted_; }
    /// Null outside a lesson.
    const LessonScreen* screen() const;

    void draw(Workspace& workspace, Deferred& deferred);

private:
    void enter(size_t step, Workspace& workspace);
    void predict(std::string prediction, Workspace& workspace);
    void showScreen(Workspace& workspace) const;
    void finish(Workspace& workspace);
    void drawQuestion(Workspace& workspace, Deferred& deferred);
    void drawVerdict(Workspace& workspace, Deferred& deferred);

    Lesson lesson_;
    size_t step_ = 0;
    std::string prediction_;
    bool hasPredicted_ = false;
    /// Shared with the job that works it out; empty until then.
    std::shared_ptr<std::string> answer_;
    std::vector<bool> wasRight_;
};

}  // namespace dxlens::ui
