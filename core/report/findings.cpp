#include "core/report/findings.h"

#include "core/pipeline/rules.h"
#include "core/report/plain_text.h"
#include "core/support/json.h"
#include "core/support/printable.h"
#include "core/viewid/names.h"

#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using dxil::SourceLine;
using project::BatchFinding;
using project::BatchResult;
using viewid::TraceStep;

std::string placeText(const SourceLine& source) {
    return source ? text("{}:{}:{}", source.file, source.line, source.column) : "";
}

std::string pipelinesText(std::vector<std::string> names) {
    constexpr size_t kMostNames = 4;
    return pipeline::listedBriefly(std::move(names), kMostNames);
}

std::string findingText(const BatchFinding& finding) {
    std::string lines =
        text("{}: {}: {} [{}{}]\n", printableLine(finding.source ? placeText(finding.source) : finding.file),
             nameOf(finding.severity), printableLine(finding.message), finding.rule,
             finding.messageId == 0 ? "" : text(", D3D12 message {}", finding.messageId));
    std::vector<Row> notes;
    if (finding.source)
        notes.push_back({"shader:", finding.file});
    if (!finding.otherFile.empty() && finding.otherFile != finding.file)
        notes.push_back({"with:", finding.otherFile});
    if (!finding.pipelines.empty())
        notes.push_back({"in:", pipelinesText(finding.pipelines)});
    notes.push_back({"fix:", finding.fix});

    std::vector<Row> trace;
    for (const TraceStep& step : finding.trace)
        trace.push_back({std::string(nameOf(step.link)), step.text, placeText(step.source),
                         step.gap == viewid::Gap::None ? "" : "<- missed by DXC"});
    return lines + table(notes) + table(trace, 4);
}

void addIfAny(Json& json, const char* key, const std::string& value) {
    if (!value.empty())
        json[key] = value;
}

void addSource(Json& json, const SourceLine& source) {
    if (source)
        json["source"] = {{"file", source.file}, {"line", source.line}, {"column", source.column}};
}

Json findingJson(const BatchFinding& finding) {
    Json json = {{"severity", nameOf(finding.severity)},
                 {"rule", finding.rule},
                 {"file", finding.file},
                 {"message", finding.message},
                 {"fix", finding.fix}};
    if (finding.messageId != 0)
        json["d3d12_message_id"] = finding.messageId;
    addIfAny(json, "subject", finding.subject);
    addIfAny(json, "other_file", finding.otherFile);
    addIfAny(json, "patch", finding.patch);
    addSource(json, finding.source);
    for (const TraceStep& step : finding.trace) {
        json["chain"].push_back({{"link", nameOf(step.link)}, {"instruction", step.text}});
        addIfAny(json["chain"].back(), "gap", std::string(nameOf(step.gap)));
        addSource(json["chain"].back(), step.source);
    }
    if (!finding.pipelines.empty())
        json["pipelines"] = finding.pipelines;
    return json;
}

std::string uncheckedText(const pipeline::Unchecked& item) {
    std::vector<Row> notes;
    if (!item.pipelines.empty())
        notes.push_back({"in:", pipelinesText({item.pipelines.begin(), item.pipelines.end()})});
    return text("not checked: {}\n{}", item.sentence(), table(notes));
}

}  // namespace

std::string findingsText(const BatchResult& result) {
    std::string lines;
    for (const BatchFinding& finding : result.findings)
        lines += findingText(finding);
    for (const pipeline::Unchecked& item : result.unchecked)
        lines += uncheckedText(item);
    return lines +
           text("{} and {} in {} of {}{}.\n", counted(result.count(Severity::Error), "error"),
                counted(result.count(Severity::Warning), "warning"), counted(result.pipelineCount, "pipeline"),
                counted(result.checkedFileCount, "file"),
                result.unchecked.empty() ? "" : text("; {} not checked", counted(result.unchecked.size(), "thing")));
}

std::string findingsJson(const BatchResult& result) {
    Json json = {{"findings", Json::array()},
                 {"unchecked", Json::array()},
                 {"unchecked_details", Json::array()},
                 {"errors", result.count(Severity::Error)},
                 {"warnings", result.count(Severity::Warning)},
                 {"pipelines", result.pipelineCount}};
    for (const BatchFinding& finding : result.findings)
        json["findings"].push_back(findingJson(finding));
    for (const pipeline::Unchecked& item : result.unchecked) {
        json["unchecked"].push_back(item.sentence());
        json["unchecked_details"].push_back(
            {{"reason", item.reason}, {"files", item.files}, {"pipelines", item.pipelines}});
    }
    return toLine(json);
}

std::string rulesText() {
    std::vector<Row> rows = {{"RULE", "LEVEL", "D3D12 MESSAGE", "WHEN"}};
    for (const pipeline::Rule& rule : pipeline::allRules())
        rows.push_back({std::string(rule.name), std::string(pipeline::nameOf(rule.level)), messageIdText(rule),
                        std::string(rule.summary)});
    return table(rows, 0);
}

}  // namespace dxlens::report
