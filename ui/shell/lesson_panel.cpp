#include "ui/shell/lesson_panel.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {

void LessonPanel::start(const std::string& path, Workspace& workspace) {
    Expected<Lesson> lesson = loadLesson(path);
    if (!lesson)
        return workspace.toasts.push_back({messageOf(lesson.takeError()), true});
    for (const std::string& remark : lesson->remarks)
        workspace.toasts.push_back({.message = remark, .isWarning = true});
    lesson_ = std::move(*lesson);
    wasRight_.assign(lesson_.steps.size(), false);
    enter(0, workspace);
}

const LessonScreen* LessonPanel::screen() const {
    if (!isPlaying())
        return nullptr;
    return hasPredicted_ ? &lesson_.steps[step_].after : &lesson_.steps[step_].before;
}

void LessonPanel::showScreen(Workspace& workspace) const {
    workspace.apply(Select{});
    workspace.openRecipes({screen()->recipe}, {0, screen()->shader, 0, screen()->view});
}

void LessonPanel::enter(size_t step, Workspace& workspace) {
    step_ = step;
    prediction_.clear();
    hasPredicted_ = false;
    answer_ = std::make_shared<std::string>();
    showScreen(workspace);
    workspace.apply(
        RunJob{"Working out the answer", [asked = lesson_.steps[step], slot = answer_]() -> Expected<RunJob::Finish> {
                   DXLENS_ASSIGN(const std::string answer, answerOf(asked));
                   return [slot, answer] { *slot = answer; };
               }});
}

void LessonPanel::predict(std::string prediction, Workspace& workspace) {
    prediction_ = std::move(prediction);
    hasPredicted_ = true;
    showScreen(workspace);
}

void LessonPanel::finish(Workspace& workspace) {
    workspace.toasts.push_back({text("You finished \"{}\" with {} of {} predictions right.", lesson_.title,
                                     std::ranges::count(wasRight_, true), wasRight_.size())});
    lesson_ = {};
}

void LessonPanel::draw(Workspace& workspace, Deferred& deferred) {
    label(text("LESSON · STEP {} OF {}", step_ + 1, lesson_.steps.size()), Role::Warning, Font::Small);
    paragraph(lesson_.title, Role::Text, Font::Title);
    paragraph(lesson_.steps[step_].text);
    paragraph(lesson_.steps[step_].question, Role::Text, Font::Bold);
    if (hasPredicted_)
        drawVerdict(workspace, deferred);
    else
        drawQuestion(workspace, deferred);
    if (step_ > 0) {
        if (link("lesson\tBack"))
            deferred.emplace_back([this, &workspace] { enter(step_ - 1, workspace); });
        sameLineOrWrap();
    }
    if (link("lesson\tLeave the lesson"))
        deferred.emplace_back([this] { lesson_ = {}; });
    ImGui::Separator();
}

void LessonPanel::drawQuestion(Workspace& workspace, Deferred& deferred) {
    const auto submit = [&](const std::string& prediction) {
        deferred.emplace_back([this, &workspace, prediction] { predict(prediction, workspace); });
    };
    const std::vector<std::string>& choices = lesson_.steps[step_].choices;
    for (const std::string& choice : choices) {
        if (&choice != &choices.front())
            sameLineOrWrap();
        if (button("lesson\t" + choice))
            submit(choice);
    }
    if (!choices.empty())
        return;
    textField("Prediction\t", prediction_, 130, "Your prediction");
    const bool isEntered = ImGui::IsItemDeactivated() &&
                           (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter));
    ImGui::SameLine();
    if (primaryButton("lesson\tCheck", prediction_.empty() ? "Type your prediction first." : "") ||
        (isEntered && !prediction_.empty()))
        submit(prediction_);
}

void LessonPanel::drawVerdict(Workspace& workspace, Deferred& deferred) {
    if (!answer_->empty()) {
        wasRight_[step_] = isRightAnswer(prediction_, *answer_);
        if (wasRight_[step_])
            banner(text("Right: the analysis says {}.", *answer_), Role::Success);
        else
            banner(text("You predicted {}, but the analysis says {}.", prediction_, *answer_), Role::Warning);
    }
    paragraph(lesson_.steps[step_].because);
    const bool isLast = step_ + 1 == lesson_.steps.size();
    if (primaryButton(isLast ? "lesson\tFinish" : "lesson\tNext"))
        deferred.emplace_back([this, &workspace, isLast] { isLast ? finish(workspace) : enter(step_ + 1, workspace); });
}

}  // namespace dxlens::ui
