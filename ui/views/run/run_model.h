#pragma once

#include "core/report/run.h"
#include "core/scenario/inputs.h"
#include "ui/frame/scene.h"

namespace dxlens::ui {

/// A pipeline's scenario, with what can be edited in it.
struct ScenarioInUse {
    std::shared_ptr<const scenario::Scenario> scenario;
    std::string origin;  ///< "rt_demo.run.json", or "a generated scenario"
    std::vector<scenario::InputGroup> inputs;
    std::string problem;  ///< why the scenario beside the shaders cannot be read
};

/// The one that was opened or edited; else `NAME.run.json` beside shaders called `NAME.*`, if it lists just those; else
/// a generated one.
Expected<ScenarioInUse> scenarioOf(const Scene& scene);

/// Writes the scenario, and beside it each shader that has no file of its own, such as one compiled from a source.
Error saveWithShaders(scenario::Scenario scenario, const std::vector<dxil::ShaderPtr>& shaders,
                      const std::string& path);

/// What the original can be compared with, the most telling first: the patch stack, if there is one, and each pass that
/// applies. The last is empty, for no comparison.
std::vector<std::string> comparisonsFor(const Scene& scene);

/// The comparison with the active shader as it was before it last changed.
inline constexpr std::string_view kLastBuild = "the last build";
/// The pipeline with that shader in its place; empty if there is none.
std::vector<dxil::ShaderPtr> lastBuildOf(const Scene& scene);

struct RunOptions {
    std::string device;  ///< as for --device
    bool findsFaults = false;
    size_t comparison = 0;
    uint32_t timeLimitSeconds = run::kDefaultTimeLimitSeconds;
    uint32_t repeats = 0;
    friend bool operator==(const RunOptions&, const RunOptions&) = default;
};

struct RunModel {
    ScenarioInUse use;
    run::RunRequest request;
    std::optional<run::RunReport> report;  ///< of the original alone, if only the patched run failed
    std::string verdict;
    bool isWithoutDoubt = false;  ///< it passed, wrote something, and has no expectation that an edit has voided
    std::string problem;
    bool isAgainstLastBuild = false;  ///< then `original` is the last build, and `patched` the present one
    std::string costChange;           ///< from the last build
    /// What other views learn from: the run with URB entries if there is one, else the original.
    std::shared_ptr<const run::RunResult> published;

    const scenario::Scenario& scenario() const { return *use.scenario; }
    const run::RunResult& original() const { return report->original ? *report->original : report->result; }
    std::string originalTitle() const { return isAgainstLastBuild ? "Last build" : "Original"; }
    std::string patchedTitle() const { return isAgainstLastBuild ? "This build" : "After " + report->passes; }
    /// Of the shaders as the user has them, since a patch removes their lines. Null if none were looked for.
    const std::vector<run::Fault>* faults() const {
        const auto& found = (isAgainstLastBuild ? report->result : original()).faults;
        return found ? &*found : nullptr;
    }
    /// Null without a comparison.
    const run::RunResult* patched() const { return report->original ? &report->result : nullptr; }
};

/// A run that fails leaves a model with a problem, so that the user can still change what caused it.
Expected<RunModel> buildRunModel(const Scene& scene, const RunOptions& options, Progress& progress);

}  // namespace dxlens::ui
