#include "ui/widgets/table.h"

#include "ui/frame/frame.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <cmath>

namespace dxlens::ui {
namespace {

void drawCell(std::string_view contents, Font font, Color color, Color swatch = {}) {
    const ScopedFont face(font);
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float room = ImGui::GetContentRegionAvail().x;
    const Rect cell = {corner.x, corner.y, room, ImGui::GetFontSize()};
    if (swatch) {
        fillRect({corner.x, cell.center().y - px(5), px(10), px(10)}, swatch, px(3));
        corner.x += px(17);
        room -= px(17);
    }
    const std::string shown = elided(contents, room / px(1) + 2, font);
    drawText(corner, shown, color);
    ImGui::Dummy({cell.width, cell.height});
    if (shown != contents && ImGui::IsWindowHovered() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenOverlapped))
        tooltip(contents);
}

/// Gives whether it was clicked.
bool drawRow(const Frame& frame, const std::vector<Column>& columns, const TableRow& row) {
    ImGui::TableNextColumn();
    const ImVec2 start = ImGui::GetCursorPos();
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2 * ImGui::GetStyle().CellPadding.y);
    const bool isSelected = row.subject && row.subject == frame.selected;
    const bool isHovered = row.subject && row.subject == frame.hovered;
    const bool clicked = ImGui::Selectable(
        "##row", isSelected, ImGuiSelectableFlags_SpanAllColumns | (isHovered ? ImGuiSelectableFlags_Highlight : 0));
    ImGui::PopStyleVar();
    if (row.subject && ImGui::IsItemHovered())
        frame.request(Hover{row.subject});
    if (clicked && (row.subject || row.explain))
        frame.request(Select{row.subject, row.explain ? row.explain() : Explanation{}});
    ImGui::SetCursorPos(start);
    for (size_t column = 0; column < std::min(columns.size(), row.cells.size()); ++column) {
        if (column > 0)
            ImGui::TableNextColumn();
        drawCell(row.cells[column], columns[column].isMono ? Font::Mono : Font::Body, row.textColor,
                 column == 0 ? row.swatch : Color{});
    }
    return clicked;
}

void drawHeader(const std::vector<Column>& columns) {
    for (const Column& column : columns)
        ImGui::TableSetupColumn(
            "", column.width == 0 ? ImGuiTableColumnFlags_WidthStretch : ImGuiTableColumnFlags_WidthFixed,
            px(column.width));
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    for (const Column& column : columns) {
        ImGui::TableNextColumn();
        drawCell(column.title, Font::Body, Role::DimText);
    }
}

}  // namespace

std::optional<size_t> table(const Frame& frame, std::string_view name, const std::vector<Column>& columns,
                            size_t rowCount, const std::function<TableRow(size_t)>& rowAt, float height) {
    const float rowHeight = ImGui::GetFontSize() + 2 * ImGui::GetStyle().CellPadding.y;
    const float allowed = std::max(height == 0 ? ImGui::GetContentRegionAvail().y : px(height), 3 * rowHeight);
    const ImVec2 size = {0, std::min(allowed, std::ceil(rowHeight * static_cast<float>(rowCount + 1)) + 2)};
    constexpr ImGuiTableFlags kFlags =
        ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX | ImGuiTableFlags_SizingStretchSame;
    if (columns.empty() ||
        !ImGui::BeginTable(std::string(name).c_str(), static_cast<int>(columns.size()), kFlags, size))
        return std::nullopt;
    drawHeader(columns);
    const ImVec2 corner = ImGui::GetWindowPos();
    nameRows(name, rowCount,
             {corner.x, corner.y + rowHeight - ImGui::GetScrollY(), ImGui::GetWindowWidth(), rowHeight});

    std::optional<size_t> clicked;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rowCount), rowHeight);
    while (clipper.Step())
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::TableNextRow(0, rowHeight);
            ImGui::PushID(index);
            if (drawRow(frame, columns, rowAt(index)))
                clicked = index;
            ImGui::PopID();
        }
    ImGui::EndTable();
    return clicked;
}

}  // namespace dxlens::ui
