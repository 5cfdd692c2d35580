#pragma once

#include "core/project/survey.h"

namespace dxlens::report {

/// Shaders with the same inputs share an entry.
std::string surveyText(const project::Survey& survey);

/// One line of JSON, in pieces: where all shaders fit each other, it grows with the square of their number.
void writeSurveyJson(const project::Survey& survey, llvm::function_ref<void(std::string_view)> write);

}  // namespace dxlens::report
