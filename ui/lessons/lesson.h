#pragma once

#include "ui/widgets/context.h"
#include "ui/workspace/pipeline.h"

// Guided lessons are data: the files in assets/lessons, which docs/lessons.md describes.
namespace dxlens::ui {

/// What the window shows at one moment of a lesson.
struct LessonScreen {
    Recipe recipe;
    size_t shader = 0;  ///< a position in stage order
    size_t entry = 0;
    std::string view;
    ControlValues controls;
    Marks marks;
};

struct LessonStep {
    /// Where the answer comes from.
    enum class Source : uint8_t {
        Query,   ///< a path into the analysis of `after`
        Fact,    ///< the label of a fact about what `after` points at
        Stated,  ///< the author's own word
    };

    std::string text;
    std::string question;              ///< without one, the step only shows `after`
    std::vector<std::string> choices;  ///< without any, the prediction is typed
    Source source = Source::Query;
    std::string answer;
    std::string quantity;  ///< what the answer measures, as a Judge takes it
    std::string rule;      ///< for a wrong answer against which the analysis has none
    std::string because;
    LessonScreen before;
    LessonScreen after;
};

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps;
    std::vector<std::string> remarks;  ///< on the keys that were ignored
};

Expected<Lesson> loadLesson(const std::string& path);
/// The files of the lessons that come with dxlens, in teaching order.
std::vector<std::string> bundledLessons();

/// Writes a lesson of one step, which is named after its file.
Error startLesson(const std::string& path, const LessonStep& step);
/// Keeps all else that the file holds. Gives the number of its steps.
Expected<size_t> appendStep(const std::string& path, const LessonStep& step);

}  // namespace dxlens::ui
