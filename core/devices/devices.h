#pragma once

#include "core/run/program.h"
#include "core/run/verdict.h"

// Runs on either device.
namespace dxlens::devices {

using Shaders = std::span<const dxil::ShaderPtr>;

/// Whether the request can only mean the reference device.
bool asksForReference(const run::RunRequest& request);
/// Checks the scenario, and patches its shaders as the request says.
Expected<run::Program> prepare(const run::RunRequest& request, const scenario::Scenario& scenario, Shaders shaders);

/// If the request names no device and Vulkan cannot build the pipeline, the reference device runs it, with a caveat.
Expected<run::RunResult> runOnce(const run::RunRequest& request, const scenario::Scenario& scenario, Shaders shaders);

/// As run::runAndJudge. A comparison runs on the device of `original`, and says which edits of the patch ran.
Expected<run::RunReport> runAndJudge(const run::RunRequest& request, const scenario::Scenario& scenario,
                                     Shaders shaders, const run::RunResult* original = nullptr);
/// As run::runAgainst, on the device of `original`.
Expected<run::RunReport> runAgainst(const run::RunRequest& request, const scenario::Scenario& scenario,
                                    Shaders originals, const run::RunResult& original, Shaders shaders);

/// `originals`, with each of `others` in place of the one of its stage, or of the library that has its exports.
Expected<std::vector<dxil::ShaderPtr>> withReplaced(Shaders originals, Shaders others);

/// The Vulkan devices, the best first, and then the reference device, which is always there.
std::vector<run::DeviceSummary> listDevices(std::string* whyNoVulkan = nullptr);

}  // namespace dxlens::devices
