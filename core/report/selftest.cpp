#include "core/report/selftest.h"

#include <llvm/ADT/StringExtras.h>
#include <map>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using run::TrialOutcome;

std::string trialLine(std::string_view scenario, std::string_view patch, std::string_view result,
                      std::string_view time) {
    std::string name;
    for (const char character : scenario)
        name += character == '|' ? std::string("\\|") : std::string(1, character);
    return text("| {:<24} | {:<8} | {:<11} | {:>9} |\n", name, patch, result, time);
}

std::string_view patchOf(const run::Trial& trial) {
    return trial.passes.empty() ? std::string_view("original") : trial.passes;
}

}  // namespace

std::string selfTestHeading(std::string_view build, const run::DeviceSummary& device) {
    return text("- {}\n- {} ({}, with waves of {})\n- {}, Vulkan {}\n{}\n{}{}", build, device.name, device.kind,
                device.waveSize, device.driver, device.vulkanVersion,
                device.gaps.empty() ? "" : text("- lacks {}\n", listed(device.gaps)),
                trialLine("Scenario", "Patch", "Result", "ms"), trialLine("---", "---", "---", "---:"));
}

std::string selfTestRow(const run::Trial& trial) {
    return trialLine(trial.scenario, patchOf(trial), nameOf(trial.outcome),
                     trial.milliseconds ? text("{:.2f}", *trial.milliseconds) : "");
}

std::string selfTestEnding(std::span<const run::Trial> trials) {
    std::map<TrialOutcome, size_t> counts;
    std::string details;
    for (const run::Trial& trial : trials) {
        ++counts[trial.outcome];
        if (trial.outcome == TrialOutcome::Passed || trial.outcome == TrialOutcome::Ran)
            continue;
        details += text("\n{}, {}:\n\n", trial.scenario, patchOf(trial));
        for (const llvm::StringRef line : llvm::split(trial.detail, '\n'))
            details += text("    {}\n", line.str());
    }
    std::vector<std::string> parts;
    for (const auto& [outcome, count] : counts)
        parts.push_back(text("{} {}", count, outcome == TrialOutcome::Ran ? "ran unchecked" : nameOf(outcome)));
    return text("\n{}.\n{}", listed(parts), details);
}

Json selfTestJson(std::string_view build, Json device, std::span<const run::Trial> trials) {
    Json json = {{"build", build}, {"device", std::move(device)}, {"trials", Json::array()}};
    for (const run::Trial& trial : trials) {
        json["trials"].push_back({{"scenario", trial.scenario},
                                  {"patch", trial.passes.empty() ? Json() : Json(trial.passes)},
                                  {"result", nameOf(trial.outcome)},
                                  {"milliseconds", trial.milliseconds ? Json(*trial.milliseconds) : Json()},
                                  {"detail", trial.detail}});
    }
    return json;
}

}  // namespace dxlens::report
