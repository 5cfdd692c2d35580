#include "ui/views/cost/panes.h"

#include "ui/views/cost/pictures.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"

namespace dxlens::ui::cost_view {
namespace {

void addFigureRows(std::vector<TableRow>& rows, const Model& model, std::optional<size_t> gpu) {
    const measure::Values before = measure::valuesOf(model.sides.front(), gpu.value_or(0));
    const measure::Values after = measure::valuesOf(model.now(), gpu.value_or(0));
    for (size_t index = 0; index < after.size(); ++index) {
        const measure::Figure& figure = measure::allFigures()[index];
        const bool isKind = figure.origin == measure::Figure::Origin::Kind;
        if (figure.needsDriver() != gpu.has_value() || (gpu && !before[index] && !after[index]) ||
            (isKind && before[index] == 0U && after[index] == 0U))
            continue;
        TableRow row{{(isKind ? "    " : "") + figure.label, gpu ? captionOf(model.now().gpus[*gpu].gpu) : "the code",
                      measure::valueText(before[index])},
                     Subject::other(gpu ? text("cost-gpu-{}", *gpu) : "cost-figure", index),
                     [&figure, &model, gpu] { return explainFigure(figure, model, gpu.value_or(0)); }};
        if (model.compares())
            row.cells.insert(row.cells.end(),
                             {measure::valueText(after[index]), measure::changeText(before[index], after[index])});
        row.textColor = colorOfChange(figure, before[index], after[index]);
        rows.push_back(std::move(row));
    }
}

void addPlaceRows(std::vector<TableRow>& rows, const Model& model, size_t index) {
    const measure::Side& side = model.sides[index];
    const std::string when = model.compares() ? text("{}: ", model.titleOf(index)) : "";
    for (const cost::EntryCost& entry : side.code.entries)
        if (side.shader->isLibrary())
            rows.push_back({{when + "export", entry.name,
                             text("{}, {}", counted(entry.totals.counts.total(), "instruction"),
                                  counted(entry.totals.peakLive.all, "live value")),
                             cost::describe(entry.totals.counts)}});
    for (const cost::LoopCost& loop : side.code.loops)
        rows.push_back(
            {{when + "loop", cost::placeOf(loop), "trips: " + cost::tripsText(loop), cost::describe(loop.counts)},
             subjectOf(model, index, loop.branch),
             [&loop] { return explainLoop(loop); }});
    for (const cost::Array& array : side.code.arrays) {
        const std::string indexing = array.isIndexedDynamically ? "a computed index" : "constant indices";
        rows.push_back(
            {{text("{}{} {}", when, cost::nameOf(array.storage), array.name.empty() ? "array" : array.name),
              cost::shortPlaceOf(array.source), counted(array.bytes, "byte"), text("{} with {}", array.type, indexing)},
             array.firstAccess ? subjectOf(model, index, array.firstAccess) : Subject(),
             [&array, indexing] {
                 return Explanation{array.name.empty() ? array.type : array.name,
                                    {{"Bytes", std::to_string(array.bytes)}, {"Accessed with", indexing}},
                                    {"A local array with a computed index takes registers or scratch memory "
                                     "for each lane. Group memory limits how many groups run at once."}};
             }});
    }
}

std::vector<TableRow> placeRows(const Model& model) {
    std::vector<TableRow> rows;
    for (size_t side = 0; side < model.sides.size(); ++side)
        addPlaceRows(rows, model, side);
    return rows;
}

/// Each as wide as its longest text, but for the last, which takes what is left.
std::vector<Column> placeColumns(const std::vector<TableRow>& rows) {
    constexpr float kNarrowest = 50;
    constexpr float kMargin = 8;
    std::vector<Column> columns = {{"What", kNarrowest}, {"Where", kNarrowest}, {"Size", kNarrowest}};
    for (const TableRow& row : rows)
        for (const auto [column, cell] : llvm::zip(columns, row.cells))
            column.width = std::max(column.width, textWidth(cell) + kMargin);
    columns.push_back({"Holds"});
    return columns;
}

/// Narrows the widest until their widths add up to no more than `room`.
std::vector<Column> fittedInto(std::vector<Column> columns, float room) {
    auto byWidth = llvm::to_vector(llvm::make_pointer_range(columns));
    std::ranges::sort(byWidth, {}, &Column::width);
    for (const auto [index, column] : llvm::enumerate(byWidth)) {
        column->width = std::min(column->width, room / static_cast<float>(byWidth.size() - index));
        room -= column->width;
    }
    return columns;
}

}  // namespace

void drawFigures(const Model& model, const Frame& frame, float height, PlacesPane& places) {
    std::vector<TableRow> rows;
    addFigureRows(rows, model, std::nullopt);
    for (size_t gpu = 0; gpu < model.now().gpus.size(); ++gpu)
        addFigureRows(rows, model, gpu);
    std::vector<Column> columns = {{"Figure"}, {"From"}, {model.compares() ? "Before" : "Value", 80}};
    if (model.compares())
        columns.insert(columns.end(), {{"After", 80}, {"Change", 140}});
    constexpr float kShareOfFigures = 0.7F;
    table(
        frame, "figures", columns, rows.size(), [&](size_t row) { return rows[row]; },
        places.rowsOf(model, frame).empty() ? 0 : kShareOfFigures * height);
    places.draw(model, frame);
}

const std::vector<TableRow>& PlacesPane::rowsOf(const Model& model, const Frame& frame) {
    if (std::exchange(version_, frame.modelVersion) != frame.modelVersion) {
        rows_ = placeRows(model);
        columns_ = placeColumns(rows_);
    }
    return rows_;
}

void PlacesPane::draw(const Model& model, const Frame& frame) {
    if (rowsOf(model, frame).empty())
        return;
    constexpr float kShareBeforeLastColumn = 0.62F;
    const float room = kShareBeforeLastColumn * ImGui::GetContentRegionAvail().x / px(1);
    table(frame, "places", fittedInto(columns_, room), rows_.size(), [&](size_t row) { return rows_[row]; });
}

}  // namespace dxlens::ui::cost_view
