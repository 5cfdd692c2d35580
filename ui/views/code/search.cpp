#include "ui/views/code/search.h"

#include "ui/views/code/focus.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

namespace dxlens::ui::code {

bool Search::draw(const Model& model) {
    if (wasEntered_ || ImGui::Shortcut(ImGuiMod_Ctrl | ImGuiKey_F, ImGuiInputFlags_RouteGlobal))
        ImGui::SetKeyboardFocusHere();
    const bool isEdited = textField("Search\t", wanted_, 150, "Search (Ctrl+F)");
    wasEntered_ = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGuiKey_Enter);
    if (isEdited)
        findMatches(model);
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

void Search::findMatches(const Model& model) {
    matches_.clear();
    current_ = 0;
    for (size_t line = 0; line < model.lines.size() && !wanted_.empty(); ++line)
        if (llvm::StringRef(model.lines[line].text).contains_insensitive(wanted_))
            matches_.push_back(line);
}

std::optional<size_t> Search::currentLine() const {
    return matches_.empty() ? std::nullopt : std::optional(matches_[current_]);
}

void Search::addMarks(std::map<size_t, Color>& marks) const {
    if (const std::optional<size_t> line = currentLine())
        marks[*line] = kMatchMark.faded(2);
    for (const size_t line : matches_)
        marks.try_emplace(line, kMatchMark);
}

}  // namespace dxlens::ui::code
