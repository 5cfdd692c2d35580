#include "core/report/run.h"

#include "core/report/plain_text.h"
#include "core/scenario/json_numbers.h"

#include <algorithm>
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

std::string describe(const run::RecordVisit& visit, const scenario::Trace& trace) {
    return text("{} ({}): {}", visit.record.label(), trace.record(visit.record).name, dxil::nameOf(visit.stage));
}

Json runJson(const run::RunReport& report, const Scenario& scenario) {
    const RunResult& result = report.result;
    const auto milliseconds = [](const RunResult& run) { return run.milliseconds ? Json(*run.milliseconds) : Json(); };
    const bool isJudged = report.original || report.isWrong() || report.checkedCount() > 0;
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
    for (const run::RecordFlow& flow : result.flows) {
        json["edges"].push_back(
            {{"from", flow.from.empty() ? Json() : Json(flow.from)}, {"to", flow.to}, {"records", flow.records}});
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
    for (const run::RecordFlow& flow : result.flows)
        rows.push_back({"records", text("{} from {} to {}", flow.records,
                                        flow.from.empty() ? "the scenario" : flow.from, flow.to)});
    for (const Difference& difference : report.differences)
        rows.push_back({"differs", difference.sentence()});
    for (const Difference& difference : report.unjudged)
        rows.push_back({"not judged", difference.sentence()});
    for (const Difference& difference : report.unmet)
        rows.push_back({"unexpected", difference.sentence()});
    return text("{}\n{}", verdictOf(report, scenario), table(rows));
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
                             {"driver", text("{}, Vulkan {}", device.driver, device.vulkanVersion)},
                             {"has", listed(device.abilities)}};
    if (!device.gaps.empty())
        rows.push_back({"lacks", listed(device.gaps)});
    return text("{}: {}{}\n{}", number, device.name, number == 0 ? " (the default)" : "", table(rows));
}

}  // namespace dxlens::report
