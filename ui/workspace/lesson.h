#pragma once

#include "ui/workspace/pipeline.h"

// Guided lessons are data: the files in assets/lessons, which docs/lessons.md describes.
namespace dxlens::ui {

/// What the window shows at one moment of a lesson.
struct LessonScreen {
    Recipe recipe;
    size_t shader = 0;  ///< a position in stage order
    std::string view;
    std::string point;                ///< the name of a region
    std::vector<std::string> covers;  ///< each hides the regions whose names start with it
};

struct LessonStep {
    std::string text;
    std::string question;
    std::vector<std::string> choices;  ///< without any, the prediction is typed
    std::string query;                 ///< where the answer is in the analysis of `after`
    std::string because;
    LessonScreen before;
    LessonScreen after;
};

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps;
    std::vector<std::string> remarks;  ///< on the keys that were ignored
};

inline constexpr std::string_view kLessonSuffix = ".lesson.json";

Expected<Lesson> loadLesson(const std::string& path);
/// The files of the lessons that come with dxlens, in teaching order.
std::vector<std::string> bundledLessons();

/// Loads, patches and analyses the step's shaders, and looks its query up in what `dxlens inspect --json` would print.
Expected<std::string> answerOf(const LessonStep& step);

/// Case, space and a full stop do not count. A number may be hexadecimal, and have words round it: "row 1", "32 bytes".
bool isRightAnswer(std::string_view prediction, std::string_view answer);

}  // namespace dxlens::ui
