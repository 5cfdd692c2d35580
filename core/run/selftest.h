#pragma once

#include "core/run/verdict.h"

// Tries a device with scenarios, original and patched.
namespace dxlens::run {

enum class TrialOutcome : uint8_t {
    Passed,
    Ran,          ///< with nothing to hold the results to
    Unsupported,  ///< the device lacks this kind of pipeline, or a feature or a size that it needs
    Unproved,     ///< the comparison says nothing
    Failed
};
std::string_view nameOf(TrialOutcome outcome);

struct Trial {
    std::string scenario;  ///< the file's name without its suffix
    std::string passes;    ///< empty for the original
    TrialOutcome outcome = TrialOutcome::Failed;
    std::optional<double> milliseconds;
    std::string detail;  ///< the verdict, or why there is none
};

/// The passes that apply to this kind of pipeline, the most particular last.
std::vector<std::string> passesThatSuit(const scenario::Scenario& scenario);

/// The original, and then each pass that suits it. `request` must choose `device`. What goes wrong is in the trials.
std::vector<Trial> tryScenario(const std::string& path, const RunRequest& request, const DeviceSummary& device,
                               const Runner& run = runInChild);

}  // namespace dxlens::run
