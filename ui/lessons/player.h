#pragma once

#include "ui/lessons/lesson.h"
#include "ui/lessons/presets.h"

namespace dxlens::ui {

/// Where a student is in a lesson. It puts each screen into the workspace, and draws nothing.
class LessonPlayer {
public:
    LessonPlayer(Workspace& workspace, Presets& presets) : workspace_(workspace), presets_(presets) {}

    void start(const std::string& path);
    /// This can be undone.
    void leave();
    void enter(size_t position);
    /// An empty prediction only reveals the answer.
    void predict(std::string prediction);
    /// From the question to its answer, and from there to the next step or the end; and the other way.
    void goOn();
    void goBack();

    bool isPlaying() const { return !state_.lesson.steps.empty(); }
    /// While the user has yet to predict, nothing else should give the answer away.
    bool awaitsPrediction() const { return isPlaying() && !state_.isRevealed; }
    const std::string& path() const { return state_.path; }
    const Lesson& lesson() const { return state_.lesson; }
    size_t position() const { return state_.position; }
    const LessonStep& step() const { return state_.lesson.steps[state_.position]; }
    bool isAtLastStep() const { return state_.position + 1 == state_.lesson.steps.size(); }
    const std::string& prediction() const { return state_.prediction; }
    /// None until it is known, and where it cannot be found.
    const std::optional<std::string>& answer() const { return *state_.answer; }
    /// "the analysis says 32".
    std::string answerClause() const;
    /// Of a wrong prediction.
    std::optional<Guess> guess() const;

    /// For the view in sight.
    Marks marks() const;
    /// Takes the answer from the frame's pictures, where it is to be found there, and keeps the score.
    void afterView(const Context& context);
    /// Sentences on what the screens so far have named in vain. Each has been shown as a warning.
    const std::vector<std::string>& mistakes() const { return state_.mistakes; }

private:
    using Answer = std::optional<std::string>;
    struct State {
        std::string path;
        Lesson lesson;
        size_t position = 0;
        std::string prediction;
        bool isRevealed = false;
        std::shared_ptr<Answer> answer = std::make_shared<Answer>();  ///< shared with the job that works it out
        std::vector<bool> wasRight;
        std::vector<std::string> mistakes;
    };

    const LessonScreen& screen() const { return state_.isRevealed ? step().after : step().before; }
    void showScreen();
    void finish();
    void checkScreen(const Context& context);
    void complain(const std::string& mistake);

    Workspace& workspace_;
    Presets& presets_;
    State state_;
    bool isNewScreen_ = false;
};

}  // namespace dxlens::ui
