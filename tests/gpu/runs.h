#pragma once

#include "core/gpu/run.h"
#include "core/run/compare.h"
#include "core/scenario/file.h"
#include "tests/gpu/validated.h"

namespace dxlens::test {

/// A scenario with its shaders, on a validated device.
class Bench {
public:
    /// A scenario file, named as for `dataPath`.
    explicit Bench(std::string_view file);
    /// A generated scenario for these shaders.
    explicit Bench(const std::vector<std::string>& files, const raytracing::ApplicationState& application = {});

    run::Program prepare(std::string_view passes = {}) const;
    run::RunResult run(const run::Program& program) const { return valueOf(gpu::run(*device, program)); }
    run::RunResult run(std::string_view passes = {}) const { return run(prepare(passes)); }
    /// A line for each output that misses its expectation.
    std::string unmet(const run::RunResult& result, std::string_view passes = {}) const;
    /// A line for each output in which the results differ.
    std::string differences(const run::RunResult& original, const run::RunResult& patched,
                            std::string_view passes = {}) const;

    std::unique_ptr<gpu::Device> device = openValidatedDevice();
    scenario::Scenario scenario;
    std::vector<dxil::ShaderPtr> shaders;
};

/// For a test to take abilities away from its own device.
inline gpu::Features& abilitiesOf(const Bench& bench) {
    return const_cast<gpu::Features&>(bench.device->features());
}

/// The share of the main image's pixels that are not black, and how many colours it has.
struct Looks {
    double coverage = 0;
    size_t colours = 0;
};
Looks looksOf(const run::RunResult& result, uint32_t layer = 0);

/// A test's name from a file's.
std::string testName(std::string_view file);

}  // namespace dxlens::test
