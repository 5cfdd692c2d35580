#pragma once

#include "core/run/phase.h"
#include "core/run/result.h"
#include "core/support/error.h"
#include "core/support/progress.h"

// Vulkan work happens in a child process, `dxlens-runner`, so that a crash of the driver or a shader that never ends
// costs only that process.
namespace dxlens::run {

inline constexpr uint32_t kDefaultTimeLimitSeconds = 60;

inline constexpr std::string_view kReferenceDevice = "cpu";
inline constexpr std::string_view kOneThreadArgument = "one-thread";

/// How to run a scenario.
struct RunRequest {
    std::string scenarioPath;  ///< set by `runInChild`
    std::string passes;        ///< as for `dxlens patch`; empty runs the shaders as they are
    std::string device;        ///< a number or part of a name; empty for the best
    uint32_t timeLimitSeconds = kDefaultTimeLimitSeconds;
    bool validates = false;                     ///< any message of Vulkan's validation layer then fails the run
    std::optional<scenario::Extent> loggedRay;  ///< the DispatchRaysIndex for RunResult::visits
    bool usesOneThread = false;                 ///< where `canRunOnOneThread`; it reaches the child as an argument

    // For the reference device
    uint32_t waveSize = 0;  ///< 0 for each shader's own, or else 32
    bool sanitizes = false;
    Progress* progress = nullptr;

    /// For the original of a comparison.
    RunRequest unpatched() const;
    friend bool operator==(const RunRequest&, const RunRequest&) = default;
};

struct DeviceSummary {
    std::string name;
    std::string kind;  ///< "discrete", "integrated", "virtual", "software" or "other"
    std::string driver;
    std::string vulkanVersion;
    uint32_t waveSize = 0;
    std::vector<std::string> abilities;  ///< "mesh shaders"
    std::vector<std::string> gaps;
    friend bool operator==(const DeviceSummary&, const DeviceSummary&) = default;
};

/// Whether `choice`, a number or part of a name, means the device at this position of the list. Empty means any.
bool isChosenDevice(std::string_view choice, size_t position, std::string_view name);

/// Whether the device of this name can run all work in one fixed order.
bool canRunOnOneThread(std::string_view device);

/// `shaders` take the place of the files that the scenario names.
Expected<RunResult> runInChild(RunRequest request, scenario::Scenario scenario,
                               std::span<const dxil::ShaderPtr> shaders);
/// The same. After a failure, `reached` says how far the child got.
Expected<RunResult> runInChildUntil(Phase& reached, RunRequest request, scenario::Scenario scenario,
                                    std::span<const dxil::ShaderPtr> shaders);
/// The best device comes first.
Expected<std::vector<DeviceSummary>> listDevicesInChild();

}  // namespace dxlens::run
