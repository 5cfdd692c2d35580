#include "ui/widgets/text.h"

#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/painter.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

constexpr float kTooltipWidth = 420;

/// Between the lines of a paragraph. ImGui's own wrapping leaves none.
constexpr float kLeading = 3;

/// In the current font; at least one line.
std::vector<llvm::StringRef> wrapped(llvm::StringRef characters, float width) {
    std::vector<llvm::StringRef> lines;
    for (llvm::StringRef rest : llvm::split(characters, '\n'))
        do {
            const char* end =
                ImGui::GetFont()->CalcWordWrapPosition(ImGui::GetFontSize(), rest.begin(), rest.end(), width);
            lines.push_back(rest.take_front(std::max<ptrdiff_t>(end - rest.begin(), 1)));
            rest = rest.substr(lines.back().size()).ltrim(' ');
        } while (!rest.empty());
    return lines;
}

float heightOf(size_t lineCount) {
    return static_cast<float>(lineCount) * (ImGui::GetFontSize() + std::round(px(kLeading))) - std::round(px(kLeading));
}

/// Gives their size.
ImVec2 drawLines(ImVec2 corner, std::string_view whole, std::span<const llvm::StringRef> lines, Color color) {
    Context::current().drawnText.emplace_back(whole);
    float width = 0;
    for (const llvm::StringRef line : lines) {
        if (!line.empty()) {
            ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(packed(color.ink())), line.begin(),
                                                line.end());
            width = std::max(width, ImGui::CalcTextSize(line.begin(), line.end()).x);
        }
        corner.y += heightOf(2) - heightOf(1);
    }
    return {width, heightOf(lines.size())};
}

template <class Draw>
void tooltipOfLastItem(const Draw& draw) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || !ImGui::BeginTooltip())
        return;
    ImGui::PushTextWrapPos(px(kTooltipWidth));
    draw();
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

float widestLabel(std::span<const Fact> facts) {
    float widest = 0;
    for (const Fact& fact : facts)
        widest = std::max(widest, textWidth(fact.label));
    return px(widest);
}

/// `right` is where values wrap, in the window's coordinates.
void drawFacts(std::span<const Fact> facts, float labelWidth, float right) {
    const float left = ImGui::GetCursorPosX();
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(5));
    for (const Fact& fact : facts) {
        ImGui::PushTextWrapPos(left + labelWidth + px(4));
        label(fact.label, Role::DimText);
        ImGui::SameLine();
        ImGui::SetCursorPosX(left + labelWidth + px(14));
        ImGui::PushTextWrapPos(right);
        label(fact.value);
        ImGui::PopTextWrapPos();
        ImGui::PopTextWrapPos();
    }
    ImGui::PopStyleVar();
}

void centredParagraph(std::string_view characters, Color color, Font font) {
    const float room = ImGui::GetContentRegionAvail().x;
    const float width = std::min({px(textWidth(characters, font) + 8), px(520), room});
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + (room - width) / 2);
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    label(characters, color, font);
    ImGui::PopTextWrapPos();
}

}  // namespace

void label(std::string_view characters, Color color, Font font) {
    makeRoom(px(textWidth(characters, font)));
    const ScopedFont face(font);
    const ImGuiWindowTempData& layout = ImGui::GetCurrentWindow()->DC;
    const ImVec2 corner = {layout.CursorPos.x, layout.CursorPos.y + layout.CurrLineTextBaseOffset};
    const float width = layout.TextWrapPos < 0 ? FLT_MAX : ImGui::CalcWrapWidthForPos(corner, layout.TextWrapPos);
    const ImVec2 size = drawLines(corner, characters, wrapped(characters, width), color);
    ImGui::ItemSize(size, 0);
    ImGui::ItemAdd({corner.x, corner.y, corner.x + size.x, corner.y + size.y}, 0);
}

void paragraph(std::string_view characters, Color color, Font font) {
    ImGui::PushTextWrapPos(0);
    label(characters, color, font);
    ImGui::PopTextWrapPos();
}

void summary(std::string_view sentence) {
    if (Context::current().marks.hides("summary"))
        sentence = "The summary is hidden until you have answered.";
    Context::current().summary = sentence;
    paragraph(sentence, Role::Text, Font::Bold);
}

void heading(std::string_view title) {
    ImGui::Dummy({0, px(2)});
    paragraph(title, Role::Text, Font::Bold);
}

void badge(std::string_view characters, Color color) {
    makeRoom(px(textWidth(characters, Font::Small) + 14));
    const ScopedFont face(Font::Small);
    const ImGuiWindowTempData& layout = ImGui::GetCurrentWindow()->DC;
    const Rect pill = {layout.CursorPos.x, layout.CursorPos.y + layout.CurrLineTextBaseOffset - px(1),
                       px(textWidth(characters, Font::Small) + 14), px(18)};
    fillRect(pill, color.faded(0.18F), px(9));
    drawText({pill.x + px(7), pill.y + px(2)}, characters, color);
    ImGui::ItemSize({pill.width, px(16)}, 0);
    ImGui::ItemAdd({pill.x, pill.y, pill.right(), pill.bottom()}, 0);
}

void modelBadge() {
    makeRoom(px(textWidth("model", Font::Small) + 14));
    ImGui::AlignTextToFramePadding();
    badge("model", Role::Model);
    nameLastItem("model");
    tooltip("These figures come from a model of Intel's shader compiler. A driver may lay things out differently.");
}

void banner(std::string_view message, Color color) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const std::vector<llvm::StringRef> lines = wrapped(message, std::max(width - px(22), px(40)));
    const float height = heightOf(lines.size()) + px(12);
    fillRect({corner.x, corner.y, width, height}, color.faded(0.14F), px(4));
    fillRect({corner.x, corner.y, px(3), height}, color, px(1));
    drawLines({corner.x + px(12), corner.y + px(6)}, message, lines, Role::Text);
    ImGui::Dummy({width, height});
}

void emptyState(std::string_view title, std::string_view advice) {
    ImGui::Dummy({0, ImGui::GetContentRegionAvail().y * 0.32F});
    centredParagraph(title, Role::Text, Font::Title);
    centredParagraph(advice, Role::DimText, Font::Body);
}

void factSheet(std::span<const Fact> facts) {
    const float room = ImGui::GetContentRegionAvail().x;
    drawFacts(facts, std::min(widestLabel(facts), room * 0.42F), 0);
    ImGui::Dummy({});
}

void tooltip(std::string_view characters) {
    if (!characters.empty())
        tooltipOfLastItem([&] { label(characters); });
}

void tooltip(const Explanation& explanation) {
    constexpr size_t kMostFacts = 12;
    if (explanation.title.empty())
        return;
    tooltipOfLastItem([&] {
        label(explanation.title, Role::Text, Font::Bold);
        const auto facts = std::span(explanation.facts).first(std::min(explanation.facts.size(), kMostFacts));
        drawFacts(facts, std::min(widestLabel(facts), px(kTooltipWidth / 2)), px(kTooltipWidth));
    });
}

void legend(const std::vector<LegendItem>& items) {
    Context& context = Context::current();
    context.legend = items;
    makeRoom(px(layOutLegend(items, FLT_MAX).size().width));
    const Picture picture = layOutLegend(items, ImGui::GetContentRegionAvail().x / px(1));
    ImVec2 corner = ImGui::GetCursorScreenPos();
    corner.y += ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset / 2;
    Painter(*ImGui::GetWindowDrawList(), {corner.x, corner.y}, px(1)).paint(picture);
    ImGui::Dummy({px(picture.size().width), px(picture.size().height)});
    for (const LegendItem& item : items)
        context.drawnText.push_back(item.text);
}

}  // namespace dxlens::ui
