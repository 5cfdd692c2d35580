#pragma once

#include "ui/views/code/model.h"

namespace dxlens::ui::code {

/// The field that finds text in the IR, with its buttons and keys.
class Search {
public:
    /// Gives whether the matches or the current one have changed.
    bool draw(const Model& model);
    /// Starts again at the first match, as a new model needs.
    void findMatches(const Model& model);

    std::optional<size_t> currentLine() const;
    /// The current match covers an older mark of its line, and the others do not.
    void addMarks(std::map<size_t, Color>& marks) const;

private:
    /// Gives whether the user went to another match.
    bool drawSteps();

    std::string wanted_;
    std::vector<size_t> matches_;  ///< lines
    size_t current_ = 0;           ///< a position in `matches_`
    bool wasEntered_ = false;      ///< Enter takes the keyboard from the field, and the next frame gives it back
};

}  // namespace dxlens::ui::code
