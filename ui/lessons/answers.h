#pragma once

#include "ui/lessons/lesson.h"

namespace dxlens::ui {

/// Loads, patches and analyses the screen's shaders, and looks the query up in what `dxlens inspect --json` would
/// print.
Expected<std::string> answerToQuery(const LessonScreen& screen, const std::string& query, const std::string& compiler);

/// The fact with this label about the region that the marks point at, in the pictures of this frame.
Expected<std::string> answerFromFact(const Context& context, const std::string& label);

}  // namespace dxlens::ui
