#include "core/report/run.h"

#include "core/report/plain_text.h"
#include "core/scenario/json_numbers.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using run::Difference;
using run::Output;
using run::RunResult;
using scenario::Scenario;

constexpr size_t kPreviewValues = 8;

/// What the scenario has expectations of; or, if it has none, all that the run wrote.
bool isReported(const Output& output, const Scenario& scenario) {
    return scenario.expectations.empty() ? output.isWritten : scenario.expectations.contains(output.name);
}

Json differencesJson(std::span<const Difference> differences) {
    Json list = Json::array();
    for (const Difference& difference : differences) {
        list.push_back({{"resource", difference.output},
                        {"index", difference.index ? Json(*difference.index) : Json()},
                        {"count", difference.count},
                        {"message", difference.sentence()}});
    }
    return list;
}

Json faultJson(const run::Fault& fault) {
    Json json{{"kind", nameOf(fault.kind)}, {"message", fault.message}, {"stage", dxil::nameOf(fault.stage)},
              {"file", fault.shader},       {"entry", fault.entry},     {"invocation", Json::array()},
              {"count", fault.count}};
    for (const double number : fault.invocation)
        json["invocation"].push_back(number == std::floor(number) ? Json(static_cast<uint64_t>(number)) : Json(number));
    if (fault.source)
        json["source"] = {{"file", fault.source.file}, {"line", fault.source.line}, {"column", fault.source.column}};
    return json;
}

void addFindings(Json& json, const run::RunReport& report) {
    const RunResult& result = report.result;
    if (result.faults) {
        json["faults"] = Json::array();
        for (const run::Fault& fault : *result.faults)
            json["faults"].push_back(faultJson(fault));
    }
    if (report.original && result.edits) {
        json["edits"] = Json::array();
        for (const run::PatchedPlace& edit : *result.edits)
            json["edits"].push_back({{"shader", edit.owner}, {"reason", edit.reason}, {"ran", edit.hasRun}});
        json["never_ran"] = report.unproved();
    }
    if (const std::optional<run::CrossCheck>& check = report.crossCheck) {
        json["reference"] = {{"compared", check->compared},
                             {"rounded", check->rounded},
                             {"unjudged", check->unsteady},
                             {"differences", differencesJson(check->differences)},
                             {"suspect", check->suspect.empty() ? Json() : Json(check->suspect)}};
    }
    for (const run::RecordFlow& flow : result.flows)
        json["records"].push_back(
            {{"from", flow.from.empty() ? Json() : Json(flow.from)}, {"to", flow.to}, {"count", flow.records}});
    json["non_finite"] = Json::object();
    for (const Output& output : result.outputs)
        if (const size_t count = output.isWritten ? output.nonFiniteCount() : 0; count != 0)
            json["non_finite"][output.name] = count;
}

void addFindings(std::vector<Row>& rows, const run::RunReport& report) {
    constexpr size_t kMostEdits = 10;
    const RunResult& result = report.result;
    for (const Output& output : result.outputs)
        if (const size_t count = output.isWritten ? output.nonFiniteCount() : 0; count != 0)
            rows.push_back({"not finite", text("{} of {}", counted(count, "value"), output.name)});
    for (const run::RecordFlow& flow : result.flows)
        rows.push_back({"records", text("{} from {} to {}", flow.records,
                                        flow.from.empty() ? "the application" : flow.from, flow.to)});
    if (report.original && result.edits) {
        size_t idle = 0;
        for (const run::PatchedPlace& edit : *result.edits)
            if (!edit.hasRun && ++idle <= kMostEdits)
                rows.push_back({"never ran", text("{}: {}", edit.owner, edit.reason)});
        if (idle > kMostEdits)
            rows.push_back({"never ran", text("{} more, which --json lists", idle - kMostEdits)});
    }
    if (report.crossCheck)
        for (const Difference& difference : report.crossCheck->differences)
            rows.push_back({"not as on cpu", difference.sentence()});
}

std::string faultText(const run::Fault& fault) {
    return text("\n{}: {}: {}\n  {}\n", fault.place(), nameOf(fault.kind), fault.message, occurrencesOf(fault));
}

Row previewOf(const Output& output) {
    if (output.image)
        return {output.name, sizeOf(output)};
    std::vector<std::string> values;
    for (size_t index = 0; index < std::min(output.values.size(), kPreviewValues); ++index)
        values.push_back(output.values.textAt(index));
    return {output.name, text("{}: {}{}{}", sizeOf(output), llvm::join(values, ", "),
                              output.values.size() > kPreviewValues ? ", ..." : "",
                              output.counter ? text("; counter {}", *output.counter) : "")};
}

}  // namespace

std::string timeOf(const RunResult& result) {
    return result.milliseconds ? text("{:.2f} ms", *result.milliseconds) : "no timestamps";
}

std::string sizeOf(const Output& output) {
    if (const std::optional<run::ImageSize>& size = output.image)
        return text("{} by {}{}", size->width, size->height, size->layers > 1 ? text(", {} layers", size->layers) : "");
    return counted(output.values.size(), "value");
}

std::string occurrencesOf(const run::Fault& fault) {
    return text("{}, first in {}", fault.count == 1 ? "Once" : text("{} times", fault.count),
                run::invocationText(fault.stage, fault.invocation));
}

std::string describe(const run::RecordVisit& visit, const scenario::Trace& trace) {
    return text("{} ({}): {}", visit.record.label(), trace.record(visit.record).name, dxil::nameOf(visit.stage));
}

Json runJson(const run::RunReport& report, const Scenario& scenario) {
    const RunResult& result = report.result;
    const auto milliseconds = [](const RunResult& run) { return run.milliseconds ? Json(*run.milliseconds) : Json(); };
    const bool isJudged =
        report.original || result.faults || report.crossCheck || report.isWrong() || report.checkedCount() > 0;
    Json json{{"device", result.device},
              {"passed", isJudged ? Json(report.passed()) : Json()},
              {"empty", report.isEmpty()},
              {"checked", report.checkedCount()},
              {"verdict", verdictOf(report, scenario)},
              {"milliseconds", milliseconds(result)},
              {"unmet", differencesJson(report.unmet)}};
    if (report.original) {
        json["original_milliseconds"] = milliseconds(*report.original);
        json["differences"] = differencesJson(report.differences);
        json["unjudged"] = differencesJson(report.unjudged);
        json["compared"] = report.comparedCount();
    }
    addFindings(json, report);
    json["notes"] = result.notes;
    json["caveats"] = result.caveats;
    Json results = Json::object();
    Json counters = Json::object();
    for (const Output& output : result.outputs) {
        if (output.counter)
            counters[output.name] = *output.counter;
        if (!isReported(output, scenario))
            continue;
        Json& values = results[output.name] = Json::array();
        for (size_t index = 0; index < output.values.size(); ++index)
            values.push_back(scenario::toJson(output.values.at(index)));
    }
    if (!result.urbEntries.empty())
        json["urb_entries"] = result.urbEntries;
    for (const run::StackSize& size : result.stackSizes)
        json["stack_sizes"][size.name] = size.bytes;
    for (const run::RecordVisit& visit : result.visits) {
        json["visits"].push_back({{"table", raytracing::nameOf(visit.record.table)},
                                  {"record", visit.record.index},
                                  {"export", std::get<scenario::Trace>(scenario.work).record(visit.record).name},
                                  {"stage", dxil::nameOf(visit.stage)}});
    }
    json["counters"] = std::move(counters);
    json["results"] = std::move(results);
    return json;
}

std::string runText(const run::RunReport& report, const Scenario& scenario) {
    const RunResult& result = report.result;
    std::vector<Row> rows = {{"device", result.device}};
    rows.push_back({"time", report.original ? text("{} original, {} patched", timeOf(*report.original), timeOf(result))
                                            : timeOf(result)});
    for (const std::string& note : result.notes)
        rows.push_back({"note", note});
    for (const Output& output : result.outputs) {
        if (output.isWritten)
            rows.push_back(previewOf(output));
    }
    for (const run::RecordVisit& visit : result.visits)
        rows.push_back({"ray", describe(visit, std::get<scenario::Trace>(scenario.work))});
    for (const Difference& difference : report.differences)
        rows.push_back({"differs", difference.sentence()});
    for (const Difference& difference : report.unjudged)
        rows.push_back({"not judged", difference.sentence()});
    for (const Difference& difference : report.unmet)
        rows.push_back({"unexpected", difference.sentence()});
    addFindings(rows, report);
    std::string lines = text("{}\n{}", verdictOf(report, scenario), table(rows));
    for (const run::Fault& fault : result.faults.value_or(std::vector<run::Fault>()))
        lines += faultText(fault);
    return lines;
}

Json deviceJson(const run::DeviceSummary& device, size_t number) {
    return {{"number", number},
            {"name", device.name},
            {"kind", device.kind},
            {"driver", device.driver},
            {"vulkan", device.vulkanVersion},
            {"wave_size", device.waveSize},
            {"has", device.abilities},
            {"lacks", device.gaps}};
}

std::string deviceText(const run::DeviceSummary& device, size_t number) {
    std::vector<Row> rows = {{"kind", text("{}, with waves of {}", device.kind, device.waveSize)},
                             {"driver", device.vulkanVersion.empty()
                                            ? device.driver
                                            : text("{}, Vulkan {}", device.driver, device.vulkanVersion)},
                             {"has", listed(device.abilities)}};
    if (!device.gaps.empty())
        rows.push_back({"lacks", listed(device.gaps)});
    return text("{}: {}{}\n{}", number, device.name, number == 0 ? " (the default)" : "", table(rows));
}

}  // namespace dxlens::report
