#include "ui/views/diff/aligned_code.h"

#include "ui/picture/font.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/listing.h"
#include "ui/widgets/syntax.h"

#include <imgui.h>
#include <llvm/ADT/StringRef.h>

namespace dxlens::ui::comparison {
namespace {

using diff::Status;

constexpr std::string_view kLineSubject = "diff-line";

/// A sign, which says the same as the colour, then the code; or, where this side has no code, why not.
void drawSide(Rect rect, const Line& line, bool isAfter) {
    const std::string& code = isAfter ? line.after : line.before;
    ImGui::PushClipRect({rect.x, rect.y - px(1)}, {rect.right(), rect.bottom()}, true);
    if (code.empty()) {
        drawText({rect.x + px(26), rect.y}, elided(line.reason, rect.width / px(1) - 26, Font::Mono), Role::DimText);
    } else {
        static constexpr std::string_view kSigns[] = {"", "+", "−", "~"};
        drawText({rect.x, rect.y}, kSigns[static_cast<size_t>(line.row.status)], colorOf(line.row.status));
        drawCode({rect.x + px(10), rect.y}, std::string_view(code).substr(0, kMostDrawnCharacters), Language::Ir);
    }
    ImGui::PopClipRect();
}

void drawLine(const Line& line, Rect rect) {
    if (line.kind == Line::Kind::Function) {
        fillRect(rect, faint(Role::Neutral));
        drawText({rect.x + px(10), rect.y}, line.before, Role::Function);
    } else if (line.kind == Line::Kind::Fold) {
        drawText({rect.x + px(26), rect.y}, "▶ " + line.before, Role::DimText);
    } else {
        const float half = rect.width / 2;
        drawSide({rect.x, rect.y, half - px(8), rect.height}, line, false);
        fillRect({rect.x + half - px(4), rect.y - px(1), 1, rect.height + px(1)}, Role::Border);
        drawSide({rect.x + half, rect.y, half, rect.height}, line, true);
    }
}

std::string_view generalReason(const Line& line) {
    switch (line.row.status) {
    case Status::Same: return "Both sides do the same to the same operands; only numbers or names may differ.";
    case Status::Added: return "Nothing on the other side does this here.";
    case Status::Removed: return "Nothing on the other side does this here any more.";
    case Status::Changed: return "The two are paired, but the operation, a constant or an operand differs.";
    }
    return {};
}

}  // namespace

std::optional<size_t> lineOf(const Model& model, const Subject& subject) {
    if (subject.isOther(kLineSubject) && subject.index < model.lines.size())
        return subject.index;
    return std::nullopt;
}

Select selectionOf(const Model& model, size_t index) {
    static constexpr std::string_view kVerbs[] = {"Unchanged", "Added", "Removed", "Changed"};
    const Line& line = model.lines[index];
    Explanation explanation{.title = text("{} {}", kVerbs[static_cast<size_t>(line.row.status)],
                                          line.row.isLabel() ? "block" : "instruction")};
    if (!line.before.empty())
        explanation.facts.push_back({"before", llvm::StringRef(line.before).trim().str()});
    if (!line.after.empty())
        explanation.facts.push_back({"after", llvm::StringRef(line.after).trim().str()});
    explanation.reasons = {line.reason.empty() ? std::string(generalReason(line))
                                               : llvm::StringRef(line.reason).rtrim('.').str() + '.'};
    return {Subject::other(kLineSubject, index), std::move(explanation)};
}

std::optional<size_t> drawAlignedCode(const Model& model, const Frame& frame, std::optional<size_t> reveal) {
    const std::optional<size_t> selected = lineOf(model, frame.selected);
    const Listing options{.name = "changes", .lineCount = model.lines.size(), .reveal = reveal, .marks = &model.marks};
    const std::optional<size_t> clicked = listing(options, [&](size_t index, Rect rect) {
        drawLine(model.lines[index], rect);
        if (index == selected)
            outlineRect({rect.x - px(3), rect.y - px(1), rect.width + px(2), rect.height + px(1)}, Role::Accent);
    });
    if (!clicked)
        return std::nullopt;
    const Line& line = model.lines[*clicked];
    if (line.kind == Line::Kind::Row)
        frame.request(selectionOf(model, *clicked));
    return line.kind == Line::Kind::Fold ? std::optional(line.fold) : std::nullopt;
}

}  // namespace dxlens::ui::comparison
