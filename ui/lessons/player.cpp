#include "ui/lessons/player.h"

#include "ui/lessons/answer_key.h"
#include "ui/lessons/answers.h"

#include <algorithm>

namespace dxlens::ui {

void LessonPlayer::start(const std::string& path) {
    Expected<Lesson> lesson = loadLesson(path);
    if (!lesson)
        return workspace_.toasts.push_back({messageOf(lesson.takeError()), true});
    for (const std::string& remark : lesson->remarks)
        workspace_.toasts.push_back({.message = remark, .isWarning = true});
    state_ = {.path = path, .lesson = std::move(*lesson)};
    state_.wasRight.resize(state_.lesson.steps.size());
    enter(0);
}

void LessonPlayer::leave() {
    const auto resume = [this, left = std::exchange(state_, {})] {
        state_ = left;
        showScreen();
    };
    workspace_.offerUndo({.name = "leaving the lesson", .swap = resume, .canRedo = false});
}

void LessonPlayer::showScreen() {
    presets_.want(screen().controls);
    isNewScreen_ = true;
    workspace_.apply(Select{});
    Recipe recipe = screen().recipe;
    recipe.isForLesson = true;
    workspace_.openRecipes({recipe}, {0, screen().shader, screen().entry, screen().view});
}

void LessonPlayer::enter(size_t position) {
    state_.position = position;
    state_.prediction.clear();
    state_.isRevealed = step().question.empty();
    state_.answer =
        std::make_shared<Answer>(step().source == LessonStep::Source::Stated ? Answer(step().answer) : Answer());
    showScreen();
    if (step().question.empty() || step().source != LessonStep::Source::Query)
        return;
    const auto lookUp = [asked = step(), compiler = workspace_.settings.compiler,
                         slot = state_.answer]() -> Expected<RunJob::Finish> {
        DXLENS_ASSIGN(const std::string found, answerToQuery(asked.after, asked.answer, compiler));
        return [slot, found] { *slot = found; };
    };
    workspace_.apply(RunJob{"Working out the answer", lookUp});
}

void LessonPlayer::predict(std::string prediction) {
    state_.prediction = std::move(prediction);
    state_.isRevealed = true;
    showScreen();
}

void LessonPlayer::goOn() {
    if (!state_.isRevealed)
        predict({});
    else if (isAtLastStep())
        finish();
    else
        enter(state_.position + 1);
}

void LessonPlayer::goBack() {
    if (state_.isRevealed && !step().question.empty())
        return enter(state_.position);
    if (state_.position == 0)
        return;
    enter(state_.position - 1);
    predict({});
}

void LessonPlayer::finish() {
    const size_t asked =
        std::ranges::count_if(lesson().steps, [](const LessonStep& one) { return !one.question.empty(); });
    workspace_.toasts.push_back({text(
        "You finished \"{}\"{}.", lesson().title,
        asked == 0 ? "" : text(" with {} of {} predictions right", std::ranges::count(state_.wasRight, true), asked))});
    state_ = {};
}

std::string LessonPlayer::answerClause() const {
    return text("the {} says {}", step().source == LessonStep::Source::Stated ? "lesson" : "analysis",
                answer().value_or(""));
}

std::optional<Guess> LessonPlayer::guess() const {
    const std::optional<std::string>& wanted = answer();
    if (prediction().empty() || !wanted)
        return std::nullopt;
    const AnswerKey key = answerKeyOf(*wanted, step().question, step().choices);
    if (isRightAnswer(prediction(), key))
        return std::nullopt;
    return Guess{step().quantity, prediction(), amountIn(prediction(), key), step().rule};
}

Marks LessonPlayer::marks() const {
    Marks shown = isPlaying() ? screen().marks : Marks();
    shown.guess = guess();
    return shown;
}

void LessonPlayer::complain(const std::string& mistake) {
    state_.mistakes.push_back(mistake);
    workspace_.toasts.push_back(
        {.message = text("{}: step {}: {}", path(), position() + 1, mistake), .isWarning = true});
}

void LessonPlayer::checkScreen(const Context& context) {
    const Tab* tab = workspace_.currentTab();
    if (!tab)
        return;  // the files' own errors say more
    if (workspace_.place().member != screen().shader)
        return complain(text("its files have no shader {}; count from 0", screen().shader));
    if (!screen().view.empty() && tab->id != screen().view)
        return complain(text("the view {} does not apply to its shader; choose another", screen().view));
    std::vector<std::string> names = screen().marks.covers;
    llvm::append_values(names, screen().marks.point, screen().marks.coverFrom);
    for (const std::string& name : names) {
        const auto hasIt = [&](const CanvasState* canvas) { return llvm::is_contained(canvas->foundMarks, name); };
        const auto isIt = [&](const Landmark& landmark) {
            return landmark.name.starts_with(name) || (landmark.rowCount > 0 && name.starts_with(landmark.name + '/'));
        };
        if (!name.empty() && name != "summary" && llvm::none_of(context.drawnCanvases(), hasIt) &&
            llvm::none_of(context.landmarks, isIt))
            complain(text("nothing on its screen is called \"{}\"; `dxlens shot --names` lists what is", name));
    }
    if (!state_.isRevealed || step().question.empty())
        return;
    if (step().source == LessonStep::Source::Fact) {
        Expected<std::string> found = answerFromFact(context, step().answer);
        if (!found)
            return workspace_.toasts.push_back({messageOf(found.takeError()), true});
        *state_.answer = std::move(*found);
    }
    const std::optional<std::string>& wanted = answer();
    if (!wanted || step().choices.empty())
        return;
    const AnswerKey key = answerKeyOf(*wanted, step().question, step().choices);
    const auto rightCount =
        llvm::count_if(step().choices, [&](const std::string& choice) { return isRightAnswer(choice, key); });
    if (rightCount == 0)
        complain(text("none of its choices is the answer, {}; add it", *wanted));
    else if (rightCount > 1)
        complain(text("several of its choices count as the answer, {}; make one of them spell it", *wanted));
}

void LessonPlayer::afterView(const Context& context) {
    if (!isPlaying())
        return;
    if (presets_.isSettled() && std::exchange(isNewScreen_, false))
        checkScreen(context);
    if (!prediction().empty() && answer())
        state_.wasRight[state_.position] = !guess();
}

}  // namespace dxlens::ui
