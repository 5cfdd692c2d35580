#pragma once

#include "core/run/compare.h"
#include "core/run/runner.h"

#include <functional>

// What a run proves, and what it does not.
namespace dxlens::run {

/// How a Vulkan device's results compare with those of the reference device.
struct CrossCheck {
    RunResult reference;
    size_t compared = 0;
    size_t rounded = 0;   ///< values that differ by no more than the rounding that D3D allows
    size_t unsteady = 0;  ///< values that differ by more, but no more often than that rounding makes values jump
    std::vector<Difference> differences;
    std::string suspect;  ///< a sentence, if there are differences
};

/// A run, or a patched run with the original that it was compared with.
struct RunReport {
    std::string passes;              ///< or, for other shaders that are compared, words for that change
    std::vector<patch::Step> steps;  ///< the same, parsed
    RunResult result;
    std::optional<RunResult> original;
    std::vector<Difference> unmet;          ///< expectations of the scenario
    std::vector<Difference> differences;    ///< from the original
    std::vector<Difference> unjudged;       ///< from the original too, but a sound patch could give them
    std::string doubt;                      ///< why it could
    std::map<std::string, size_t> checked;  ///< by output: how many values and counters its expectation checks
    std::set<std::string> telling;          ///< the outputs in which the shaders left something to compare
    std::optional<CrossCheck> crossCheck;

    /// Whether nothing was drawn or written.
    bool isEmpty() const;
    /// Whether it is a comparison that any patch would pass.
    bool comparesNothing() const { return original && telling.empty() && differences.empty() && unjudged.empty(); }
    bool isWrong() const;
    /// The edited shaders that a comparison never ran.
    std::vector<std::string> unproved() const;
    bool passed() const;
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

/// The same for another build: `original` is what `originals` gave.
Expected<RunReport> runAgainst(const RunRequest& request, const scenario::Scenario& scenario,
                               std::span<const dxil::ShaderPtr> originals, const RunResult& original,
                               std::span<const dxil::ShaderPtr> shaders, const Runner& run);

/// What was checked or the first value that is wrong, and then what was not checked.
std::string verdictOf(const RunReport& report, const scenario::Scenario& scenario);

}  // namespace dxlens::run
