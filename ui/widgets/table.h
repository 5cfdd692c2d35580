#pragma once

#include "ui/picture/color.h"
#include "ui/picture/subject.h"

#include <optional>

namespace dxlens::ui {

struct Frame;

struct Column {
    std::string title;
    float width = 0;  ///< in picture units; the columns with 0 share what is left
    bool isMono = false;
};

struct TableRow {
    std::vector<std::string> cells;  ///< one that is cut short shows its whole text in a tooltip
    Subject subject;                 ///< selected by a click, like a picture's region
    Explainer explain;
    Color swatch;  ///< a mark in front of the first cell
    Color textColor = Role::Text;
};

/// A scrolling table that asks only for the rows in sight, and gives the one that was clicked. Row 3 is found as
/// "name/3". `height` is in picture units: 0 takes all that is left, and a table with few rows takes less.
std::optional<size_t> table(const Frame& frame, std::string_view name, const std::vector<Column>& columns,
                            size_t rowCount, const std::function<TableRow(size_t)>& rowAt, float height = 0);

}  // namespace dxlens::ui
