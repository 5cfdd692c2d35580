#pragma once

#include "ui/picture/color.h"

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace dxlens::ui {

inline constexpr Color kMatchMark = Color(Role::Warning).faded(0.2F);

struct SearchedText {
    size_t lineCount = 0;
    std::function<std::string_view(size_t)> lineAt;
};

/// The field that finds words in some texts, with its buttons and keys.
class Search {
public:
    struct Match {
        size_t text = 0;
        size_t line = 0;
    };

    /// Gives whether the matches or the current one have changed.
    bool draw(std::span<const SearchedText> texts);
    /// Starts again at the first match, as new texts need.
    void findMatches(std::span<const SearchedText> texts);

    std::span<const Match> matches() const { return matches_; }
    std::optional<Match> current() const;
    /// By line. The current match covers an older mark of its line, and the others do not.
    void addMarks(size_t text, std::map<size_t, Color>& marks) const;

private:
    /// Gives whether the user went to another match.
    bool drawSteps();

    std::string wanted_;
    std::vector<Match> matches_;
    size_t current_ = 0;       ///< a position in `matches_`
    bool wasEntered_ = false;  ///< Enter takes the keyboard from the field, and the next frame gives it back
};

}  // namespace dxlens::ui
