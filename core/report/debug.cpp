#include "core/report/debug.h"

#include "core/report/plain_text.h"
#include "core/scenario/json_numbers.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

Json stopJson(const debug::Session& session, debug::Cursor cursor) {
    const debug::Event& event = session.eventAt(cursor);
    Json json{{"stage", dxil::nameOf(session.trace.activations[event.activation].entry->stage)}};
    if (const dxil::SourceLine line = session.lineOf(event))
        json["source"] = {{"file", line.file}, {"line", line.line}, {"column", line.column}};
    else
        json.update({{"instruction", session.printerOf(event).instruction(event.instruction)},
                     {"value", session.valueText(event)}});
    for (const debug::CallLevel& level : session.stackAt(cursor))
        json["stack"].push_back(level.function);
    json["variables"] = Json::object();
    for (const debug::Variable& variable : session.variablesAt(cursor)) {
        Json& components = json["variables"][variable.name];
        for (const std::optional<scenario::Number>& value : variable.values)
            components.push_back(value ? scenario::toJson(*value) : Json());
    }
    return json;
}

std::string stopText(const debug::Session& session, debug::Cursor cursor) {
    const debug::Event& event = session.eventAt(cursor);
    const std::optional<dxil::SourceLocation> place = session.sourcesOf(event).find(event.instruction);
    if (!place) {
        const std::string value = session.valueText(event);
        return text("{}{}{}\n", session.printerOf(event).instruction(event.instruction), value.empty() ? "" : "  ; ",
                    value);
    }
    std::vector<Row> rows;
    for (const debug::Variable& variable : session.variablesAt(cursor))
        rows.push_back({text("{} {}", variable.type->name, variable.name), variable.valueText()});
    const debug::CallLevel level = session.stackAt(cursor).front();
    return text("\n{} in {}: {}\n{}", session.sourcesOf(event).placeOf(event.instruction), level.function,
                llvm::StringRef(session.sourcesOf(event).lineAt(*place)).trim().str(), table(rows));
}

std::string sentenceOnDivergence(const DebugReport& report) {
    if (!report.divergence && !report.isComparedToEnd)
        return "A recording was cut short, so what the invocation did after that was not compared, and this proves "
               "nothing; compare whole runs with `dxlens run`.";
    if (!report.divergence)
        return "No difference was found in the inputs, outputs and resource stores of this invocation. Group memory "
               "and payloads are not compared, nor the stores that a patch adds or moves.";
    const debug::Divergence& first = *report.divergence;
    const dxil::SourceLine line =
        report.session.lineOf(report.session.eventAt(report.session.stopAt(first.event).cursor));
    return text("The first value that differs is {}{}: it was {}, and is {}.", first.name,
                line ? text(" at {}:{}", line.file, line.line) : "", first.oldValue, first.newValue);
}

}  // namespace

Json debugJson(const DebugReport& report) {
    const debug::Trace& trace = report.session.trace;
    Json json{{"stage", debug::stageWordOf(trace.target.stage)},
              {"at", trace.target.at},
              {"notes", report.notes},
              {"stops", Json::array()}};
    for (const debug::Activation& activation : trace.activations)
        if (!activation.record.empty())
            json["shaders"].push_back({{"export", activation.entry->name},
                                       {"stage", dxil::nameOf(activation.entry->stage)},
                                       {"record", activation.record}});
    for (const debug::Cursor cursor : report.stops)
        json["stops"].push_back(stopJson(report.session, cursor));
    for (const auto& [depth, cause] : report.reasons)
        json["why"].push_back(
            {{"depth", depth}, {"name", cause.label}, {"value", cause.value}, {"place", cause.place}});
    if (const std::optional<debug::Divergence>& first = report.divergence)
        json["first_difference"] = {{"name", first->name}, {"before", first->oldValue}, {"after", first->newValue}};
    else if (report.isCompared)
        json["first_difference"] = nullptr;
    if (report.isCompared)
        json["compared_to_end"] = report.isComparedToEnd;
    return json;
}

std::string debugText(const DebugReport& report) {
    const debug::Trace& trace = report.session.trace;
    std::string lines = text("{}: {}.\n", trace.target.label(), counted(report.session.end(), "step"));
    for (const std::string& note : report.notes)
        lines += note + "\n";
    if (report.isCompared)
        lines += sentenceOnDivergence(report) + "\n";
    for (const debug::Activation& activation : trace.activations)
        if (!activation.record.empty())
            lines += text("  {} runs {} ({})\n", activation.record, activation.entry->name,
                          dxil::nameOf(activation.entry->stage));
    for (const debug::Cursor cursor : report.stops)
        lines += stopText(report.session, cursor);
    for (const auto& [depth, cause] : report.reasons)
        lines += text("{}{}{}{}{}\n", depth == 0 ? "\n" : std::string(2 * depth, ' '), cause.label,
                      cause.value.empty() ? ""
                      : cause.link        ? ", "
                                          : " = ",
                      cause.value, cause.place.empty() ? "" : text("  ({})", cause.place));
    return lines;
}

}  // namespace dxlens::report
