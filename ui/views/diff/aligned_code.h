#pragma once

#include "ui/frame/frame.h"
#include "ui/views/diff/model.h"

namespace dxlens::ui::comparison {

/// Before and after in two columns, in the rest of the window. Gives the fold that was clicked.
std::optional<size_t> drawAlignedCode(const Model& model, const Frame& frame, std::optional<size_t> reveal);

/// The line that a subject names, if it names one.
std::optional<size_t> lineOf(const Model& model, const Subject& subject);
/// Selects a line, with its explanation.
Select selectionOf(const Model& model, size_t line);

}  // namespace dxlens::ui::comparison
