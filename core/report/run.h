#pragma once

#include "core/report/json.h"
#include "core/scenario/compare.h"
#include "core/scenario/runner.h"

namespace dxlens::report {

/// A run, or a patched run with the original that it was compared with.
struct RunReport {
    std::string passes;
    std::vector<patch::Step> steps;  ///< the same, parsed
    scenario::RunResult result;
    std::optional<scenario::RunResult> original;
    std::vector<scenario::Difference> unmet;        ///< expectations of the scenario
    std::vector<scenario::Difference> differences;  ///< from the original

    /// Whether nothing was drawn or written, so that any patch would pass.
    bool isEmpty() const;
    bool passed() const { return unmet.empty() && differences.empty(); }
};

/// Runs in a child process, and checks the result against the expectations and against `original`, if there is one.
Expected<RunReport> runAndJudge(const scenario::RunRequest& request, const scenario::Scenario& scenario,
                                std::span<const dxil::ShaderPtr> shaders,
                                const scenario::RunResult* original = nullptr);

/// One sentence: what was checked, and the first value that is wrong.
std::string verdictOf(const RunReport& report, const scenario::Scenario& scenario);
/// "0.41 ms", or "no timestamps".
std::string timeOf(const scenario::RunResult& result);
/// "512 by 512, 2 layers", or "8 values".
std::string sizeOf(const scenario::Output& output);
/// "hit record 2 (Box): closesthit".
std::string describe(const scenario::RecordVisit& visit, const scenario::Trace& trace);

Json runJson(const RunReport& report, const scenario::Scenario& scenario);
std::string runText(const RunReport& report, const scenario::Scenario& scenario);

Json deviceJson(const scenario::DeviceSummary& device, size_t number);
std::string deviceText(const scenario::DeviceSummary& device, size_t number);

}  // namespace dxlens::report
