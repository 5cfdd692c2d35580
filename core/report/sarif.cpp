#include "core/report/sarif.h"

#include "core/pipeline/repository.h"
#include "core/pipeline/rules.h"
#include "core/report/findings.h"
#include "core/support/json.h"
#include "core/viewid/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

constexpr const char* kSourceRoot = "%SRCROOT%";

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

Json sarifRule(const pipeline::Rule& rule) {
    Json json = {{"id", rule.name},
                 {"shortDescription", sarifText(rule.summary)},
                 {"fullDescription", sarifText(descriptionOf(rule))},
                 {"help", sarifText(text("{} To accept it, pass --silence {}.", rule.cure, rule.name))}};
    json["defaultConfiguration"]["level"] = rule.level == pipeline::Rule::Level::Warning ? "warning" : "error";
    return json;
}

/// Any file of the run, which tells its repository.
std::string someFileOf(const project::BatchResult& result) {
    if (!result.findings.empty())
        return result.findings.front().file;
    if (!result.badFiles.empty())
        return result.badFiles.front().path;
    for (const pipeline::Unchecked& item : result.unchecked)
        if (!item.files.empty())
            return *item.files.begin();
    return ".";
}

class SarifWriter {
public:
    explicit SarifWriter(const project::BatchResult& result)
        : result_(result), repository_(pipeline::Repository::around(someFileOf(result))) {}

    Json run() const {
        Json run;
        run["tool"]["driver"]["name"] = "dxlens";
        for (const pipeline::Rule& rule : pipeline::allRules())
            run["tool"]["driver"]["rules"].push_back(sarifRule(rule));
        run["originalUriBaseIds"][kSourceRoot]["description"] = sarifText("The root of the repository.");
        run["invocations"][0] = invocation();
        run["results"] = Json::array();
        for (const project::BatchFinding& finding : result_.findings)
            run["results"].push_back(resultOf(finding));
        return run;
    }

private:
    Json artifact(const std::string& file) const {
        if (const std::optional<std::string> path = repository_.relativePath(file))
            return {{"uri", uriOf(*path)}, {"uriBaseId", kSourceRoot}};
        return {{"uri", uriOf(file)}};
    }

    Json shaderArtifact(const std::string& shader) const { return artifact(pipeline::fileHolding(shader)); }

    Json location(const std::string& shader, const dxil::SourceLine& source = {}) const {
        if (!source)
            return {{"physicalLocation", {{"artifactLocation", shaderArtifact(shader)}}}};
        const std::optional<std::string> found = repository_.findSource(source.file, shader);
        Json place;
        place["artifactLocation"] = found ? artifact(*found) : Json{{"uri", uriOf(source.file)}};
        place["region"]["startLine"] = source.line;
        if (source.column != 0)
            place["region"]["startColumn"] = source.column;
        return {{"physicalLocation", std::move(place)}};
    }

    Json invocation() const {
        Json notifications = Json::array();
        for (const project::BadFile& file : result_.badFiles)
            notifications.push_back({{"level", "error"},
                                     {"message", sarifText(file.error)},
                                     {"locations", Json::array({location(file.path)})}});
        for (const pipeline::Unchecked& item : result_.unchecked) {
            Json note = {
                {"level", "note"}, {"descriptor", {{"id", "unchecked"}}}, {"message", sarifText(item.sentence())}};
            std::set<std::string> files;
            for (const std::string& file : item.files)
                if (files.insert(pipeline::fileHolding(file)).second)
                    note["locations"].push_back(location(file));
            if (!item.pipelines.empty())
                note["properties"]["pipelines"] = item.pipelines;
            notifications.push_back(std::move(note));
        }
        return {{"executionSuccessful", result_.badFiles.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
    }

    Json resultOf(const project::BatchFinding& finding) const {
        Json result = {{"ruleId", finding.rule},
                       {"level", nameOf(finding.severity)},
                       {"message", sarifText(text("{} {}", finding.message, finding.fix))},
                       {"locations", Json::array({location(finding.file, finding.source)})},
                       {"analysisTarget", shaderArtifact(finding.file)}};
        if (!finding.otherFile.empty() && finding.otherFile != finding.file)
            result["relatedLocations"].push_back(location(finding.otherFile));
        for (const viewid::TraceStep& step : finding.trace) {
            Json place = location(finding.file, step.source);
            place["message"] = sarifText(text("{}: {}", viewid::nameOf(step.link), step.text));
            result["codeFlows"][0]["threadFlows"][0]["locations"].push_back({{"location", std::move(place)}});
        }
        if (finding.messageId != 0)
            result["properties"]["d3d12MessageId"] = finding.messageId;
        if (!finding.pipelines.empty())
            result["properties"]["pipelines"] = finding.pipelines;
        return result;
    }

    const project::BatchResult& result_;
    pipeline::Repository repository_;
};

}  // namespace

std::string findingsSarif(const project::BatchResult& result) {
    return toLine({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({SarifWriter(result).run()})}});
}

}  // namespace dxlens::report
