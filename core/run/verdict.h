#pragma once

#include "core/run/compare.h"
#include "core/run/runner.h"

#include <functional>

// What a run proves, and what it does not.
namespace dxlens::run {

/// A run, or a patched run with the original that it was compared with.
struct RunReport {
    std::string passes;
    std::vector<patch::Step> steps;  ///< the same, parsed
    RunResult result;
    std::optional<RunResult> original;
    std::vector<Difference> unmet;          ///< expectations of the scenario
    std::vector<Difference> differences;    ///< from the original
    std::vector<Difference> unjudged;       ///< from the original too, but a sound patch could give them
    std::string doubt;                      ///< why it could
    std::map<std::string, size_t> checked;  ///< by output: how many values and counters its expectation checks
    std::set<std::string> telling;          ///< the outputs in which the shaders left something to compare

    /// Whether nothing was drawn or written.
    bool isEmpty() const;
    /// Whether it is a comparison that any patch would pass.
    bool comparesNothing() const { return original && telling.empty() && differences.empty() && unjudged.empty(); }
    bool isWrong() const { return !unmet.empty() || !differences.empty(); }
    bool passed() const { return !isWrong() && unjudged.empty() && !comparesNothing(); }
    size_t checkedCount() const;
    size_t comparedCount() const;
};

using Runner =
    std::function<Expected<RunResult>(const RunRequest&, const scenario::Scenario&, std::span<const dxil::ShaderPtr>)>;

/// Runs, and checks the result against the expectations and against `original`, if there is one. A difference that may
/// come from the order of threads takes further runs.
Expected<RunReport> runAndJudge(const RunRequest& request, const scenario::Scenario& scenario,
                                std::span<const dxil::ShaderPtr> shaders, const RunResult* original = nullptr,
                                const Runner& run = runInChild);

/// What was checked or the first value that is wrong, and then what was not checked.
std::string verdictOf(const RunReport& report, const scenario::Scenario& scenario);

}  // namespace dxlens::run
