#include "core/measure/culprits.h"
#include "core/report/cost.h"
#include "core/report/plain_text.h"
#include "core/support/printable.h"

#include <algorithm>

namespace dxlens::report {
namespace {

using measure::Side;
using measure::valueText;

constexpr size_t kMostCostRows = 10;
constexpr size_t kLongestCodeCell = 60;

std::string codeCell(const std::string& code) {
    if (code.size() <= kLongestCodeCell)
        return code;
    size_t end = kLongestCodeCell - 3;
    while (end > 0 && (code[end] & 0xC0) == 0x80)  // not within a UTF-8 character
        --end;
    return code.substr(0, end) + "...";
}

/// Empty if there is only the header. With `most`, it says how many rows are left out.
std::string costSection(std::string_view title, std::vector<Row> rows, size_t most = SIZE_MAX) {
    const size_t count = rows.size() - 1;
    if (count == 0)
        return {};
    rows.resize(std::min(count, most) + 1);
    return text("\n{}\n{}{}", printableLine(title), table(rows),
                count > most ? text("  and {} more\n", count - most) : "");
}

class CostWriter {
public:
    CostWriter(const measure::Measurement& measured, bool listsAllLines)
        : before_(measured.before ? &*measured.before : nullptr), after_(measured.after),
          mostLines_(listsAllLines ? SIZE_MAX : kMostCostRows) {}

    std::string write() const {
        std::string title = text("{} ({})", after_.shader->path, dxil::nameOf(after_.shader->stage));
        if (before_)
            title += before_->shader->path == after_.shader->path ? ", before and after"
                                                                  : text(", against {}", before_->shader->path);
        std::string report = printableLine(title) + "\n\nFrom the code\n" + figures(false);
        if (!after_.code.absentFunctions.empty())
            report += table(std::array{
                Row{"Not counted, as another library defines them: " + listed(after_.code.absentFunctions)}});
        return report + entries() + loops() + arrays() + peak() + changedLines() + lines() + gpu();
    }

private:
    std::string figures(bool fromDriver) const {
        const measure::Values now = measure::valuesOf(after_);
        const measure::Values then = before_ ? measure::valuesOf(*before_) : now;
        std::vector<Row> rows;
        if (before_)
            rows.push_back({"", "before", "after", "change"});
        for (const auto [figure, was, is] : llvm::zip(measure::allFigures(), then, now)) {
            const bool isKind = figure.origin == measure::Figure::Origin::Kind;
            if (figure.needsDriver() != fromDriver || (fromDriver && !was && !is) || (isKind && was == 0U && is == 0U))
                continue;
            const std::string label = (isKind ? "  " : "") + figure.label;
            rows.push_back(before_ ? Row{label, valueText(was), valueText(is), measure::changeText(was, is)}
                                   : Row{label, valueText(is)});
        }
        return table(rows);
    }

    /// The rows of both sides, told apart by a first column.
    std::vector<Row> ofBothSides(Row header, llvm::function_ref<std::vector<Row>(const Side&)> rowsOf) const {
        std::vector<Row> rows = {std::move(header)};
        const std::vector<Row> now = rowsOf(after_);
        const std::vector<Row> then = before_ ? rowsOf(*before_) : now;
        if (then == now) {
            llvm::append_range(rows, now);
            return rows;
        }
        rows.front().insert(rows.front().begin(), "");
        for (const Row& row : then)
            llvm::append_range(rows.emplace_back(Row{"before"}), row);
        for (const Row& row : now)
            llvm::append_range(rows.emplace_back(Row{"after"}), row);
        return rows;
    }

    std::string entries() const {
        if (!after_.shader->isLibrary())
            return {};
        const auto rowsOf = [](const Side& side) {
            std::vector<Row> rows;
            for (const cost::EntryCost& entry : side.code.entries)
                rows.push_back({entry.name, valueText(entry.totals.counts.total()),
                                valueText(entry.totals.peakLive.all), valueText(entry.totals.localArrayBytes)});
            return rows;
        };
        return costSection("Exports",
                           ofBothSides({"name", "instructions", "live values", "local array bytes"}, rowsOf));
    }

    std::string loops() const {
        const auto rowsOf = [](const Side& side) {
            std::vector<Row> rows;
            for (const cost::LoopCost& loop : side.code.loops)
                rows.push_back({std::string(size_t{2} * (loop.depth - 1), ' ') + cost::placeOf(loop),
                                cost::tripsText(loop), valueText(loop.peakLive), cost::describe(loop.counts)});
            return rows;
        };
        return costSection("Loops", ofBothSides({"where", "trips", "live values", "one trip"}, rowsOf));
    }

    std::string arrays() const {
        const auto rowsOf = [](const Side& side) {
            std::vector<Row> rows;
            for (const cost::Array& array : side.code.arrays)
                rows.push_back({std::string(cost::nameOf(array.storage)), valueText(array.bytes), array.type,
                                array.isIndexedDynamically ? "dynamic" : "constant", array.name,
                                cost::shortPlaceOf(array.source)});
            return rows;
        };
        return costSection("Arrays", ofBothSides({"storage", "bytes", "type", "index"}, rowsOf));
    }

    std::string peak() const {
        const std::optional<measure::Peak> peak = peakOf(after_);
        if (!peak)
            return {};
        std::vector<Row> rows = {{"values", "from"}};
        for (const cost::LiveGroup& group : peak->groups)
            rows.push_back({valueText(group.count.all), group.origin, codeCell(group.code)});
        const std::string place = cost::shortPlaceOf(peak->source);
        return costSection(
            text("Live at the peak, {} {}", place.empty() ? "in" : "at", place.empty() ? peak->function : place), rows,
            kMostCostRows);
    }

    std::string changedLines() const {
        if (!before_)
            return {};
        std::vector<Row> rows = {{"before", "after", "line"}};
        for (const measure::LineChange& line : lineChanges(*before_, after_))
            rows.push_back({valueText(line.before), valueText(line.after), line.place, codeCell(line.code)});
        return costSection("Lines whose instructions changed", rows, mostLines_);
    }

    std::string lines() const {
        if (after_.lines.lines.empty())
            return "\nFor the cost of each HLSL line, compile with -Zi -Qembed_debug, or keep the PDB beside the "
                   "shader.\n";
        std::vector<cost::LineCost> lines = after_.lines.lines;
        const bool listsAll = mostLines_ == SIZE_MAX;
        if (!listsAll)
            std::ranges::stable_sort(lines, std::greater<>(),
                                     [](const cost::LineCost& line) { return line.own.total(); });
        std::vector<Row> rows = {{"instructions", "in calls", "live", "line", "", "kinds"}};
        for (const cost::LineCost& line : lines)
            rows.push_back({valueText(line.own.total()), line.inCalls > 0 ? valueText(line.inCalls) : "",
                            valueText(line.peakLive), cost::placeOf(line, *after_.sources),
                            codeCell(cost::codeOf(line, *after_.sources)), cost::describe(line.own)});
        if (const cost::Counts& unplaced = after_.lines.unplaced; unplaced.total() > 0)
            rows.push_back({valueText(unplaced.total()), "", "", "no line", "", cost::describe(unplaced)});
        return costSection(listsAll ? "Lines" : "The costliest lines (--lines lists all)", rows, mostLines_);
    }

    std::string programs() const {
        const auto rowsOf = [](const Side& side) {
            std::vector<Row> rows;
            for (const chips::Executable& program : side.gpus.front().compiled.executables)
                rows.push_back({measure::titleOf(program), valueText(program.figures.instructions),
                                valueText(program.figures.registers), valueText(program.figures.spills)});
            return rows;
        };
        if (rowsOf(after_).size() < 2 && (!before_ || rowsOf(*before_).size() < 2))
            return {};
        return costSection(
            "The driver's programs; above are the sum of their code and spills, and the most of the rest",
            ofBothSides({"name", "instructions", "registers", "spills"}, rowsOf));
    }

    std::string gpu() const {
        if (after_.gpus.empty() || !after_.gpus.front().problem.empty())
            return {};
        const measure::GpuCost& now = after_.gpus.front();
        std::string report = text("\n{}\n", printableLine(measure::driverSentence(now.compiled)));
        if (!now.compiled.executables.empty())
            report += figures(true);
        for (const std::string& sentence : measure::remarksOn(now))
            report += text("  {}\n", printableLine(sentence));
        report += programs();
        for (const Side* side : {before_, &after_})
            for (const chips::Executable& program : side ? side->gpus.front().compiled.executables : kNoPrograms)
                if (!program.assembly.empty())
                    report += text("\n{}{}:\n{}\n", printableLine(measure::titleOf(program)),
                                   !before_          ? ""
                                   : side == before_ ? ", before"
                                                     : ", after",
                                   program.assembly);
        return report;
    }

    inline static const std::vector<chips::Executable> kNoPrograms;

    const Side* before_;
    const Side& after_;
    size_t mostLines_;
};

}  // namespace

std::string costText(const measure::Measurement& measured, bool listsAllLines) {
    return CostWriter(measured, listsAllLines).write();
}

std::string costTable(std::span<const measure::Summary> summaries, std::span<const size_t> figures, bool compares) {
    std::vector<Row> rows(1);
    for (const size_t figure : figures)
        rows.front().push_back(measure::allFigures()[figure].label);
    rows.front().emplace_back("shader");
    for (const measure::Summary& summary : summaries) {
        if (!summary.error.empty())
            continue;
        Row& row = rows.emplace_back();
        for (const size_t figure : figures)
            row.push_back(measure::cellOf(summary, figure));
        row.push_back(summary.path + measure::remarkOn(summary, compares));
    }
    return rows.size() > 1 ? table(rows, 0) : "";
}

}  // namespace dxlens::report
