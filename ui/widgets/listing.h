#pragma once

#include "ui/picture/color.h"
#include "ui/picture/geometry.h"

#include <functional>
#include <map>
#include <optional>

namespace dxlens::ui {

struct Listing {
    std::string_view name;  ///< line 3 is found as "name/3"
    size_t lineCount = 0;
    size_t widestLine = 0;  ///< in characters
    float width = 0;        ///< in pixels; 0 takes what is left
    std::optional<size_t> reveal;
    /// These lines are tinted, and marked on the scroll bar.
    const std::map<size_t, Color>* marks = nullptr;
};

/// Numbered lines of code that scroll. `drawLine` is called for those in sight, in a monospaced font, with the place
/// for the text. Gives the line that was clicked.
std::optional<size_t> listing(const Listing& options, const std::function<void(size_t line, Rect rect)>& drawLine);

}  // namespace dxlens::ui
