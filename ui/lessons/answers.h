#pragma once

#include "ui/lessons/lesson.h"

namespace dxlens::ui {

/// Loads, patches and analyses the screen's shaders, and looks the query up in what `dxlens inspect --json` would
/// print.
Expected<std::string> answerToQuery(const LessonScreen& screen, const std::string& query, const std::string& compiler);

/// The fact with this label about the region that the marks point at, in the pictures of this frame.
Expected<std::string> answerFromFact(const Context& context, const std::string& label);

/// In a prediction, it may be hexadecimal and have words round it: "row 1", "32 bytes".
std::optional<uint64_t> numberTyped(std::string_view prediction);
/// The number that an answer starts with, if that is a word of its own: "16 of 32".
std::optional<uint64_t> numberWanted(std::string_view answer);

/// Case, space and a full stop do not count, nor the word in front of "register 1.w". assets/lesson_page/page.js judges
/// in the same way.
bool isRightAnswer(std::string_view prediction, std::string_view answer);

}  // namespace dxlens::ui
