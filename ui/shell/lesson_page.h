#pragma once

#include "core/support/error.h"

namespace dxlens::ui {

/// One page of HTML that needs no other file: it shows a lesson's pictures, asks its questions and checks the answers.
/// It plays the lesson in a shell of its own, so it is not to be called during a frame.
Expected<std::string> lessonPage(const std::string& path, const std::string& compiler);

}  // namespace dxlens::ui
