#pragma once

#include "core/cpu/device.h"
#include "core/run/compare.h"
#include "core/scenario/file.h"
#include "tests/support/data.h"

namespace dxlens::test {

/// A scenario file, named as for `dataPath`, for the reference device.
struct CpuBench {
    explicit CpuBench(std::string_view file)
        : scenario(valueOf(scenario::loadScenario(dataPath(file)))), shaders(valueOf(run::loadShaders(scenario))) {}

    static std::vector<patch::Step> stepsOf(std::string_view passes) { return valueOf(patch::parseStepsIfAny(passes)); }
    Expected<run::RunResult> tryToRun(const cpu::Options& options = {}, std::string_view passes = {}) const {
        return cpu::runProgram(valueOf(run::prepare(scenario, shaders, stepsOf(passes))), options);
    }
    run::RunResult run(const cpu::Options& options = {}, std::string_view passes = {}) const {
        return valueOf(tryToRun(options, passes));
    }
    std::string unmet(const cpu::Options& options = {}, std::string_view passes = {}) const {
        std::string lines;
        for (const run::Difference& difference : checkExpectations(scenario, run(options, passes), stepsOf(passes)))
            lines += difference.sentence() + "\n";
        return lines;
    }

    scenario::Scenario scenario;
    std::vector<dxil::ShaderPtr> shaders;
};

/// Without rt_demo, which is too large for an unoptimized build.
inline std::vector<std::string> scenariosIn(std::initializer_list<std::string_view> folders) {
    std::vector<std::string> files;
    for (const std::string_view folder : folders)
        llvm::append_range(files, dataFiles(folder, scenario::kFileSuffix));
    std::erase(files, "run/rt_demo.run.json");
    return files;
}

}  // namespace dxlens::test
