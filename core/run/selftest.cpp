#include "core/run/selftest.h"

#include "core/run/data_files.h"
#include "core/run/messages.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dxlens::run {
namespace {

/// As `DeviceSummary` spells it.
std::string_view abilityFor(const scenario::Scenario& scenario) {
    if (std::holds_alternative<scenario::Trace>(scenario.work))
        return "ray-tracing pipelines";
    const auto* draw = std::get_if<scenario::Draw>(&scenario.work);
    if (draw && draw->groups)
        return "mesh shaders";
    return draw && draw->topology == scenario::Topology::Patches ? "tessellation" : "";
}

TrialOutcome trialOutcomeOf(const RunReport& report) {
    if (report.isWrong())
        return TrialOutcome::Failed;
    if (!report.passed() || (report.isEmpty() && report.checkedCount() == 0))
        return TrialOutcome::Unproved;
    return report.original || report.checkedCount() > 0 ? TrialOutcome::Passed : TrialOutcome::Ran;
}

/// Gives the result, if the run could be made.
std::optional<RunResult> recordTrial(Trial& trial, Expected<RunReport> report, const scenario::Scenario& scenario) {
    if (!report) {
        trial.detail = messageOf(report.takeError());
        trial.outcome = isShortfall(trial.detail) ? TrialOutcome::Unsupported : TrialOutcome::Failed;
        return std::nullopt;
    }
    trial.outcome = trialOutcomeOf(*report);
    trial.milliseconds = report->result.milliseconds;
    trial.detail = verdictOf(*report, scenario);
    return std::move(report->result);
}

Expected<std::vector<Trial>> trialsOf(const std::string& path, const std::string& name, const RunRequest& request,
                                      const DeviceSummary& device, const Runner& run) {
    DXLENS_ASSIGN(scenario::Scenario scenario, scenario::loadScenario(path));
    DXLENS_TRY(within(path, loadFiles(scenario)));
    DXLENS_ASSIGN(const std::vector<dxil::ShaderPtr> shaders, loadShaders(scenario));
    std::vector<Trial> trials = {{.scenario = name}};
    if (const std::string_view ability = abilityFor(scenario); llvm::is_contained(device.gaps, ability)) {
        trials.front().outcome = TrialOutcome::Unsupported;
        trials.front().detail = text("The device lacks {}.", ability);
        return trials;
    }
    const std::optional<RunResult> original =
        recordTrial(trials.front(), runAndJudge(request, scenario, shaders, nullptr, run), scenario);
    if (!original)
        return trials;
    for (const std::string& pass : passesThatSuit(scenario)) {
        RunRequest patched = request;
        patched.passes = pass;
        recordTrial(trials.emplace_back(Trial{name, pass}), runAndJudge(patched, scenario, shaders, &*original, run),
                    scenario);
    }
    return trials;
}

}  // namespace

std::string_view nameOf(TrialOutcome outcome) {
    constexpr std::array<std::string_view, 5> kNames = {"passed", "ran", "unsupported", "unproved", "failed"};
    return kNames[static_cast<size_t>(outcome)];
}

std::vector<std::string> passesThatSuit(const scenario::Scenario& scenario) {
    if (std::holds_alternative<scenario::Trace>(scenario.work))
        return {"records"};
    const auto* draw = std::get_if<scenario::Draw>(&scenario.work);
    if (!draw)
        return {"none"};
    std::vector<std::string> passes = {"repack"};
    if (draw->topology == scenario::Topology::Patches)
        passes.emplace_back("urb");
    if (draw->views > 1)
        passes.emplace_back("view=1");
    return passes;
}

std::vector<Trial> tryScenario(const std::string& path, const RunRequest& request, const DeviceSummary& device,
                               const Runner& run) {
    std::string name = fileName(path);
    if (llvm::StringRef(name).ends_with_insensitive(scenario::kFileSuffix))
        name.resize(name.size() - scenario::kFileSuffix.size());
    Expected<std::vector<Trial>> trials = trialsOf(path, name, request, device, run);
    if (!trials)
        return {Trial{.scenario = name, .detail = messageOf(trials.takeError())}};
    return std::move(*trials);
}

}  // namespace dxlens::run
