#include "ui/widgets/search.h"

#include "core/support/text.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"
#include <imgui_internal.h>
#include <llvm/ADT/StringRef.h>

namespace dxlens::ui {

bool Search::draw(std::span<const SearchedText> texts) {
    if (std::exchange(Context::current().wantsSearch, false) || wasEntered_)
        ImGui::SetKeyboardFocusHere();
    bool isEdited = textField("Search\t", wanted_, 150, "Search (Ctrl+F)");
    wasEntered_ = ImGui::IsItemDeactivated() && wasEnterPressed(/*repeats=*/true);
    const bool isLeft = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGuiKey_Escape);
    if (!wanted_.empty() && (isLeft || (!ImGui::GetTopMostPopupModal() && Context::current().takeEscape()))) {
        wanted_.clear();
        isEdited = true;
    }
    if (isEdited)
        findMatches(texts);
    const bool isStepped = !wanted_.empty() && drawSteps();
    return isEdited || isStepped;
}

bool Search::drawSteps() {
    const bool isByKey = wasEntered_ || ImGui::IsKeyPressed(ImGuiKey_F3);
    const std::string_view whyNot = matches_.empty() ? "Nothing matches." : "";
    ImGui::SameLine(0, px(2));
    const bool goesBack = button("Search\t←", whyNot) || (isByKey && ImGui::GetIO().KeyShift);
    ImGui::SameLine(0, px(2));
    const bool goesOn = button("Search\t→", whyNot) || isByKey;
    const bool moves = !matches_.empty() && (goesBack || goesOn);
    if (moves)
        current_ = (current_ + (goesBack ? matches_.size() - 1 : 1)) % matches_.size();
    ImGui::SameLine();
    label(matches_.empty() ? "no match" : text("{} of {}", current_ + 1, matches_.size()), Role::DimText);
    return moves;
}

void Search::findMatches(std::span<const SearchedText> texts) {
    matches_.clear();
    current_ = 0;
    for (size_t index = 0; index < texts.size() && !wanted_.empty(); ++index)
        for (size_t line = 0; line < texts[index].lineCount; ++line)
            if (llvm::StringRef(texts[index].lineAt(line)).contains_insensitive(wanted_))
                matches_.push_back({index, line});
}

std::optional<Search::Match> Search::current() const {
    return matches_.empty() ? std::nullopt : std::optional(matches_[current_]);
}

void Search::addMarks(size_t text, std::map<size_t, Color>& marks) const {
    if (const std::optional<Match> match = current(); match && match->text == text)
        marks[match->line] = kMatchMark.faded(2);
    for (const Match& match : matches_)
        if (match.text == text)
            marks.try_emplace(match.line, kMatchMark);
}

}  // namespace dxlens::ui
