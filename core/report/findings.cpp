#include "core/report/findings.h"

#include "core/pipeline/rules.h"
#include "core/report/json.h"
#include "core/report/plain_text.h"
#include "core/viewid/names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using dxil::SourceLine;
using pipeline::BatchFinding;
using pipeline::BatchResult;
using viewid::TraceStep;

std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

std::string placeText(const SourceLine& source) {
    return source ? text("{}:{}:{}", source.file, source.line, source.column) : "";
}

std::string pipelinesText(std::vector<std::string> names) {
    constexpr size_t kMostNames = 4;
    if (const size_t count = names.size(); count > kMostNames) {
        names.resize(kMostNames - 1);
        names.push_back(text("{} more", count - names.size()));
    }
    return listed(names);
}

std::string findingText(const BatchFinding& finding) {
    std::string lines = text("{}: {}: {} [{}{}]\n", finding.source ? placeText(finding.source) : finding.file,
                             nameOf(finding.severity), finding.message, finding.rule,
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

/// The path may have been recorded on another system.
std::string uriOf(const std::string& path) {
    using llvm::sys::path::Style;
    const std::string slashed = llvm::sys::path::convert_to_slash(path, Style::windows);
    const bool hasDrive = llvm::sys::path::is_absolute(slashed, Style::windows) && !slashed.starts_with('/');
    std::string uri = hasDrive ? "file:///" : slashed.starts_with('/') ? "file://" : "";
    for (const char character : slashed) {
        if (llvm::isAlnum(character) || llvm::StringRef(hasDrive ? "/-._~:" : "/-._~").contains(character))
            uri += character;
        else
            uri += text("%{:02X}", static_cast<uint8_t>(character));
    }
    return uri;
}

Json sarifText(std::string_view sentences) {
    return {{"text", sentences}};
}

Json sarifLocation(const std::string& shaderPath, const SourceLine& source = {}) {
    Json place;
    place["artifactLocation"]["uri"] = uriOf(source ? source.file : shaderPath);
    if (source)
        place["region"]["startLine"] = source.line;
    if (source && source.column != 0)
        place["region"]["startColumn"] = source.column;
    return {{"physicalLocation", std::move(place)}};
}

Json sarifResult(const BatchFinding& finding) {
    Json result = {{"ruleId", finding.rule},
                   {"level", nameOf(finding.severity)},
                   {"message", sarifText(text("{} {}", finding.message, finding.fix))},
                   {"locations", Json::array({sarifLocation(finding.file, finding.source)})}};
    result["analysisTarget"]["uri"] = uriOf(finding.file);
    if (!finding.otherFile.empty() && finding.otherFile != finding.file)
        result["relatedLocations"].push_back(sarifLocation(finding.otherFile));
    for (const TraceStep& step : finding.trace) {
        Json location = sarifLocation(finding.file, step.source);
        location["message"] = sarifText(text("{}: {}", nameOf(step.link), step.text));
        result["codeFlows"][0]["threadFlows"][0]["locations"].push_back({{"location", std::move(location)}});
    }
    if (finding.messageId != 0)
        result["properties"]["d3d12MessageId"] = finding.messageId;
    if (!finding.pipelines.empty())
        result["properties"]["pipelines"] = finding.pipelines;
    return result;
}

}  // namespace

std::string findingsText(const BatchResult& result) {
    std::string lines;
    for (const BatchFinding& finding : result.findings)
        lines += findingText(finding);
    return lines + text("{} and {} in {} of {}.\n", counted(result.count(Severity::Error), "error"),
                        counted(result.count(Severity::Warning), "warning"), counted(result.pipelineCount, "pipeline"),
                        counted(result.checkedFileCount, "file"));
}

std::string findingsJson(const BatchResult& result) {
    Json json = {{"findings", Json::array()},
                 {"errors", result.count(Severity::Error)},
                 {"warnings", result.count(Severity::Warning)},
                 {"pipelines", result.pipelineCount}};
    for (const BatchFinding& finding : result.findings)
        json["findings"].push_back(findingJson(finding));
    return toLine(json);
}

std::string findingsSarif(const BatchResult& result) {
    Json run;
    run["tool"]["driver"]["name"] = "dxlens";
    for (const pipeline::Rule& rule : pipeline::allRules())
        run["tool"]["driver"]["rules"].push_back({{"id", rule.name}, {"shortDescription", sarifText(rule.summary)}});
    run["invocations"][0]["executionSuccessful"] = result.badFiles.empty();
    for (const pipeline::BadFile& file : result.badFiles)
        run["invocations"][0]["toolExecutionNotifications"].push_back(
            {{"level", "error"},
             {"message", sarifText(file.error)},
             {"locations", Json::array({sarifLocation(file.path)})}});
    run["results"] = Json::array();
    for (const BatchFinding& finding : result.findings)
        run["results"].push_back(sarifResult(finding));
    return toLine({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({std::move(run)})}});
}

std::string rulesText() {
    std::vector<Row> rows = {{"RULE", "LEVEL", "D3D12 MESSAGE", "WHEN"}};
    for (const pipeline::Rule& rule : pipeline::allRules())
        rows.push_back({std::string(rule.name), std::string(pipeline::nameOf(rule.level)), messageIdText(rule),
                        std::string(rule.summary)});
    return table(rows, 0);
}

}  // namespace dxlens::report
