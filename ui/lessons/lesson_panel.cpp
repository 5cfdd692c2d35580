#include "ui/lessons/lesson_panel.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

void drawVerdict(LessonPlayer& player, Deferred& deferred) {
    const std::optional<Guess> guess = player.guess();
    if (guess)
        banner(text("You predicted {}, but {}.", player.prediction(), player.answerClause()), Role::Warning);
    else if (player.answer() && player.prediction().empty())
        banner(text("Answer: {}.", player.answerClause()), Role::Accent);
    else if (player.answer())
        banner(text("Right: {}.", player.answerClause()), Role::Success);
    const auto showsGuess = [](const CanvasState* canvas) { return canvas->picture.findRegion(kGuessRegion); };
    if (guess && !guess->rule.empty() && std::ranges::none_of(Context::current().drawnCanvases(), showsGuess))
        paragraph(guess->rule, Role::Warning);
    if (!player.step().because.empty())
        paragraph(player.step().because);
    if (primaryButton(player.isAtLastStep() ? "lesson\tFinish" : "lesson\tNext"))
        deferred.emplace_back([&player] { player.goOn(); });
}

}  // namespace

void LessonPanel::draw(LessonPlayer& player, Deferred& deferred) {
    label(text("LESSON · STEP {} OF {}", player.position() + 1, player.lesson().steps.size()), Role::Warning,
          Font::Small);
    paragraph(player.lesson().title, Role::Text, Font::Title);
    paragraph(player.step().text);
    if (!player.step().question.empty())
        paragraph(player.step().question, Role::Text, Font::Bold);
    if (player.awaitsPrediction())
        drawQuestion(player, deferred);
    else
        drawVerdict(player, deferred);
    if (player.position() > 0) {
        if (link("lesson\tBack"))
            deferred.emplace_back([&player] { player.enter(player.position() - 1); });
        sameLineOrWrap();
    }
    if (link("lesson\tLeave the lesson"))
        deferred.emplace_back([&player] { player.leave(); });
    ImGui::Separator();
}

void LessonPanel::drawQuestion(LessonPlayer& player, Deferred& deferred) {
    const auto submit = [&](const std::string& prediction) {
        deferred.emplace_back([this, &player, prediction] {
            typed_.clear();
            player.predict(prediction);
        });
    };
    const std::vector<std::string>& choices = player.step().choices;
    for (const std::string& choice : choices) {
        if (&choice != &choices.front())
            sameLineOrWrap();
        if (button("lesson\t" + choice))
            submit(choice);
    }
    if (!choices.empty())
        return;
    textField("Prediction\t", typed_, 130, "Your prediction");
    const bool isEntered = ImGui::IsItemDeactivated() && wasEnterPressed();
    ImGui::SameLine();
    if (primaryButton("lesson\tCheck", typed_.empty() ? "Type your prediction first." : "") ||
        (isEntered && !typed_.empty()))
        submit(typed_);
}

}  // namespace dxlens::ui
