#include "core/report/run.h"

#include "core/report/plain_text.h"
#include "core/scenario/field.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using scenario::Difference;
using scenario::Output;
using scenario::RunResult;
using scenario::Scenario;

constexpr size_t kPreviewValues = 8;

/// What the scenario has expectations of; or, if it has none, all that the run wrote.
bool isReported(const Output& output, const Scenario& scenario) {
    return scenario.expectations.empty() ? output.isWritten : scenario.expectations.contains(output.name);
}

size_t expectedValueCount(const Scenario& scenario) {
    size_t count = 0;
    for (const auto& [name, expectation] : scenario.expectations) {
        count += std::ranges::count_if(expectation.data, [](const auto& value) { return value.has_value(); });
        count += expectation.counter ? 1 : 0;
    }
    return count;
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

Expected<RunReport> runAndJudge(const scenario::RunRequest& request, const Scenario& scenario,
                                std::span<const dxil::ShaderPtr> shaders, const RunResult* original) {
    RunReport report{.passes = request.passes};
    if (!request.passes.empty()) {
        DXLENS_ASSIGN(report.steps, patch::parseSteps(request.passes));
    }
    if (original)
        report.original = *original;
    Expected<RunResult> result = runInChild(request, scenario, shaders);
    DXLENS_ASSIGN(report.result,
                  original ? within(text("after `{}`", request.passes), std::move(result)) : std::move(result));
    report.unmet = checkExpectations(scenario, report.result, report.steps);
    if (report.original)
        report.differences = compareRuns(scenario, *report.original, report.result, report.steps);
    return report;
}

bool RunReport::isEmpty() const {
    return std::ranges::none_of(result.outputs, &Output::hasChanged);
}

std::string verdictOf(const RunReport& report, const Scenario& scenario) {
    if (!report.differences.empty())
        return text("After {} the results differ: {}.", report.passes, report.differences.front().sentence());
    if (!report.unmet.empty())
        return text("The results are not as expected: {}.", report.unmet.front().sentence());
    if (report.isEmpty() && expectedValueCount(scenario) == 0)
        return text("Nothing was drawn or written{}; change the scenario's inputs.",
                    report.original ? ", so the comparison proves nothing" : "");
    size_t written = 0;
    for (const Output& output : report.result.outputs)
        written += output.isWritten ? output.values.size() : 0;
    const size_t expected = expectedValueCount(scenario);
    const std::string met = expected > 0 ? text("{} as expected{}", counted(expected, "value is", "values are"),
                                                expected < written ? text(" (of {} written)", written) : "")
                                         : "";
    if (report.original)
        return text("Before and after {}, the results agree in {}{}.", report.passes, counted(written, "value"),
                    met.empty() ? "" : ", and " + met);
    return met.empty() ? text("The run gave {}.", counted(written, "value")) : met + ".";
}

std::string timeOf(const RunResult& result) {
    return result.milliseconds ? text("{:.2f} ms", *result.milliseconds) : "no timestamps";
}

std::string sizeOf(const Output& output) {
    if (const std::optional<scenario::ImageSize>& size = output.image)
        return text("{} by {}{}", size->width, size->height, size->layers > 1 ? text(", {} layers", size->layers) : "");
    return counted(output.values.size(), "value");
}

std::string describe(const scenario::RecordVisit& visit, const scenario::Trace& trace) {
    return text("{} ({}): {}", visit.record.label(), trace.record(visit.record).name, dxil::nameOf(visit.stage));
}

Json runJson(const RunReport& report, const Scenario& scenario) {
    const RunResult& result = report.result;
    const auto milliseconds = [](const RunResult& run) { return run.milliseconds ? Json(*run.milliseconds) : Json(); };
    Json json{{"device", result.device},
              {"passed", report.passed()},
              {"empty", report.isEmpty()},
              {"verdict", verdictOf(report, scenario)},
              {"milliseconds", milliseconds(result)},
              {"unmet", differencesJson(report.unmet)}};
    if (report.original) {
        json["original_milliseconds"] = milliseconds(*report.original);
        json["differences"] = differencesJson(report.differences);
    }
    json["notes"] = result.notes;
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
    for (const scenario::StackSize& size : result.stackSizes)
        json["stack_sizes"][size.name] = size.bytes;
    for (const scenario::RecordVisit& visit : result.visits) {
        json["visits"].push_back({{"table", raytracing::nameOf(visit.record.table)},
                                  {"record", visit.record.index},
                                  {"export", std::get<scenario::Trace>(scenario.work).record(visit.record).name},
                                  {"stage", dxil::nameOf(visit.stage)}});
    }
    json["counters"] = std::move(counters);
    json["results"] = std::move(results);
    return json;
}

std::string runText(const RunReport& report, const Scenario& scenario) {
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
    for (const scenario::RecordVisit& visit : result.visits)
        rows.push_back({"ray", describe(visit, std::get<scenario::Trace>(scenario.work))});
    for (const Difference& difference : report.differences)
        rows.push_back({"differs", difference.sentence()});
    for (const Difference& difference : report.unmet)
        rows.push_back({"unexpected", difference.sentence()});
    return text("{}\n{}", verdictOf(report, scenario), table(rows));
}

Json deviceJson(const scenario::DeviceSummary& device, size_t number) {
    return {{"number", number},
            {"name", device.name},
            {"kind", device.kind},
            {"driver", device.driver},
            {"vulkan", device.vulkanVersion},
            {"wave_size", device.waveSize},
            {"has", device.abilities},
            {"lacks", device.gaps}};
}

std::string deviceText(const scenario::DeviceSummary& device, size_t number) {
    std::vector<Row> rows = {{"kind", text("{}, with waves of {}", device.kind, device.waveSize)},
                             {"driver", text("{}, Vulkan {}", device.driver, device.vulkanVersion)},
                             {"has", listed(device.abilities)}};
    if (!device.gaps.empty())
        rows.push_back({"lacks", listed(device.gaps)});
    return text("{}: {}{}\n{}", number, device.name, number == 0 ? " (the default)" : "", table(rows));
}

}  // namespace dxlens::report
