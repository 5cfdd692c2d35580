#include "core/report/diff.h"

#include "core/ir/printer.h"
#include "core/report/plain_text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using diff::Status;

Json countsJson(const diff::Counts& counts) {
    return {{"added", counts.added}, {"removed", counts.removed}, {"changed", counts.changed}};
}

Json textOrNull(const std::string& characters) {
    return characters.empty() ? Json() : Json(characters);
}

void addSections(Json& json, const diff::ShaderDiff& diff) {
    json["instructions"] = countsJson(diff.instructions);
    if (diff.lacksContainer)
        json["not_compared"] = Json::array({"root signatures", "subobjects"});
    for (const diff::SectionDiff& section : diff.sections)
        for (const diff::Change& change : section.changes)
            json[std::string(nameOf(section.after.topic))].push_back({{"in", section.after.title},
                                                                      {"name", change.name},
                                                                      {"status", nameOf(change.status)},
                                                                      {"before", textOrNull(change.before)},
                                                                      {"after", textOrNull(change.after)}});
}

std::string sectionText(const diff::SectionDiff& section) {
    std::vector<Row> rows;
    for (const diff::Change& change : section.changes) {
        if (change.status == Status::Changed)
            rows.push_back({"~ " + change.name, change.before + "  ->  " + change.after});
        else
            rows.push_back(
                {(change.status == Status::Added ? "+ " : "- ") + change.name, change.before + change.after});
    }
    return text("\n{}\n{}", section.after.title, table(rows, 0));
}

size_t countOf(std::span<const diff::FileDiff> files, Status status) {
    return std::ranges::count_if(
        files, [&](const diff::FileDiff& file) { return file.status == status && file.error.empty(); });
}

size_t unreadableCount(std::span<const diff::FileDiff> files) {
    return std::ranges::count_if(files, [](const diff::FileDiff& file) { return !file.error.empty(); });
}

/// One side of a diff's row, on one line. Empty if that side has nothing.
std::string lineText(const ir::Printer& printer, diff::Place place) {
    if (!place.instruction)
        return place.block ? printer.label(place.block).substr(1) + ':' : "";
    const std::string lines = printer.instruction(place.instruction);
    std::string line;
    for (const llvm::StringRef part : llvm::split(lines, '\n'))
        line += (line.empty() ? "" : " ") + part.ltrim().str();
    return line;
}

}  // namespace

Json diffJson(const diff::ShaderDiff& diff, const dxil::Shader& before, const dxil::Shader& after) {
    Json json{{"before", before.path}, {"after", after.path}, {"same", diff.isEmpty()}};
    addSections(json, diff);
    if (diff.instructions.total() == 0)
        return json;
    const ir::Printer beforePrinter(before.module);
    const ir::Printer afterPrinter(after.module);
    for (const diff::FunctionDiff& function : diff.functions) {
        if (function.counts.total() == 0)
            continue;
        Json lines = Json::array();
        for (const diff::Row& row : function.rows)
            if (row.status != Status::Same && !row.isLabel())
                lines.push_back({{"status", nameOf(row.status)},
                                 {"before", textOrNull(lineText(beforePrinter, row.before))},
                                 {"after", textOrNull(lineText(afterPrinter, row.after))}});
        json["functions"].push_back(
            {{"name", function.name}, {"instructions", countsJson(function.counts)}, {"lines", std::move(lines)}});
    }
    return json;
}

std::string diffText(const diff::ShaderDiff& diff, const dxil::Shader& before, const dxil::Shader& after,
                     size_t contextRows) {
    if (diff.isEmpty())
        return diff.summary() + '\n';
    std::string report = text("--- {}\n+++ {}\n{}\n", before.path, after.path, diff.summary());
    for (const diff::SectionDiff& section : diff.sections)
        report += sectionText(section);
    const ir::Printer beforePrinter(before.module);
    const ir::Printer afterPrinter(after.module);
    for (const diff::FunctionDiff& function : diff.functions) {
        for (const diff::Hunk hunk : hunksOf(function, contextRows)) {
            report += text("\n@@ {}\n", function.name);
            for (const diff::Row& row : std::span(function.rows).subspan(hunk.first, hunk.end - hunk.first)) {
                const std::string_view indent = row.isLabel() ? " " : "   ";
                if (row.status == Status::Removed || row.status == Status::Changed)
                    report += text("-{}{}\n", indent, lineText(beforePrinter, row.before));
                if (row.status != Status::Removed)
                    report += text("{}{}{}\n", row.status == Status::Same ? ' ' : '+', indent,
                                   lineText(afterPrinter, row.after));
            }
        }
    }
    return report;
}

Json foldersJson(std::span<const diff::FileDiff> files) {
    diff::Counts total;
    Json list = Json::array();
    for (const diff::FileDiff& file : files) {
        total += file.shader.instructions;
        if (!file.error.empty()) {
            list.push_back({{"file", file.name}, {"error", file.error}});
        } else if (file.status != Status::Same) {
            list.push_back({{"file", file.name}, {"status", nameOf(file.status)}});
            if (file.status == Status::Changed)
                addSections(list.back(), file.shader);
        }
    }
    Json counts;
    for (const Status status : {Status::Same, Status::Added, Status::Removed, Status::Changed})
        counts[std::string(nameOf(status))] = countOf(files, status);
    counts["unreadable"] = unreadableCount(files);
    return {{"instructions", countsJson(total)}, {"counts", std::move(counts)}, {"files", std::move(list)}};
}

std::string foldersText(std::span<const diff::FileDiff> files) {
    std::vector<Row> rows;
    for (const diff::FileDiff& file : files)
        if (file.status != Status::Same && file.error.empty())
            rows.push_back({std::string(nameOf(file.status)), file.name,
                            file.status == Status::Changed ? file.shader.summary() : ""});
    const size_t unreadable = unreadableCount(files);
    return text("{}{}: {} changed, {} added, {} removed, {} the same{}.\n", table(rows, 0),
                counted(files.size(), "file"), countOf(files, Status::Changed), countOf(files, Status::Added),
                countOf(files, Status::Removed), countOf(files, Status::Same),
                unreadable == 0 ? "" : text(", {} unreadable", unreadable));
}

}  // namespace dxlens::report
