#include "core/chips/chips.h"
#include "core/chips/compile.h"
#include "core/run/program.h"
#include "core/run/selftest.h"
#include "core/scenario/file.h"
#include "core/support/files.h"
#include "core/support/parallel.h"
#include "tests/support/data.h"

#include <atomic>
#include <cstdio>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <map>

namespace dxlens::chips {
namespace {

/// A feature that these chips, or Mesa 25.0 on them, do not have. No other refusal is accepted.
struct Gap {
    llvm::StringRef wordsOfRefusal;
    llvm::StringRef chips;
};

constexpr llvm::StringRef kWithoutMeshesAndRays = "polaris10 navi10 skylake tigerlake";
constexpr Gap kGaps[] = {
    {"meshShader", kWithoutMeshesAndRays},
    {"rayTracingPipeline", kWithoutMeshesAndRays},
    {"accelerationStructure", kWithoutMeshesAndRays},
    {"shaderFloat16", "polaris10"},
    {"shaderFloat64", "tigerlake a770"},
    {"shaderImageInt64Atomics", "skylake tigerlake a770 b580"},
};

const Gap* gapBehind(llvm::StringRef refusal, const Chip& chip) {
    const Gap* gap = llvm::find_if(kGaps, [&](const Gap& candidate) {
        return refusal.contains(candidate.wordsOfRefusal) && candidate.chips.contains(chip.name);
    });
    return gap == std::end(kGaps) || refusal.contains("crashed") ? nullptr : gap;
}

Error checkFigures(const Executable& executable) {
    if (executable.figures.instructions.value_or(0) == 0 || !executable.figures.registers)
        return failure("{} has no instructions or no registers", executable.name);
    const Occupancy& occupancy = executable.occupancy;
    for (const OccupancyStep step : occupancy.steps) {
        if (step.registers < *executable.figures.registers)
            continue;
        if (occupancy.waves <= step.waves)
            break;
        return failure("the driver fits {} waves of {} on a SIMD, and our steps {}", occupancy.waves, executable.name,
                       step.waves);
    }
    return Error::success();
}

/// Gives the number of pipelines.
Expected<size_t> buildOriginalAndPatched(const std::string& file, const Chip& chip) {
    DXLENS_ASSIGN(const scenario::Scenario scenario, scenario::loadScenario(test::dataPath(file)));
    DXLENS_ASSIGN(const std::vector<dxil::ShaderPtr> shaders, run::loadShaders(scenario));
    std::vector<std::string> variants = run::passesThatSuit(scenario);
    variants.emplace(variants.begin());
    for (const std::string& passes : variants) {
        const std::string place = passes.empty() ? "original" : passes;
        DXLENS_ASSIGN(const Compiled compiled,
                      within(place, compileScenario({std::string(chip.name), passes}, scenario, shaders)));
        if (compiled.chip != chip.name || compiled.executables.empty())
            return failure("{}: {} gave no code for {}", place, compiled.device, chip.name);
        for (const Executable& executable : compiled.executables)
            DXLENS_TRY(within(place, checkFigures(executable)));
    }
    return variants.size();
}

class EveryScenario : public testing::TestWithParam<std::string> {};

TEST_P(EveryScenario, BuildsOriginalAndPatched) {
    const Chip& chip = *findChip(GetParam());
    ASSERT_EQ(test::errorOf(requireDriver(chip)), "");
    std::vector<std::string> files;
    for (const char* folder : {"examples", "run", "spirv", "urb"})
        llvm::append_range(files, test::dataFiles(folder, scenario::kFileSuffix));

    std::vector<std::string> errors(files.size());
    std::atomic<size_t> pipelines = 0;
    forEachInParallel(files.size(), [&](size_t index) {
        if (Expected<size_t> count = buildOriginalAndPatched(files[index], chip))
            pipelines += *count;
        else
            errors[index] = messageOf(count.takeError());
    });

    std::map<std::string, size_t> refusals;
    for (const auto& [file, error] : llvm::zip(files, errors)) {
        if (const Gap* gap = gapBehind(error, chip))
            ++refusals[gap->wordsOfRefusal.str()];
        else if (!error.empty())
            ADD_FAILURE() << file << ": " << error;
    }
    std::string summary = text("{}: {} of {} scenarios, in {} pipelines", chip.name, llvm::count(errors, ""),
                               files.size(), pipelines.load());
    for (const auto& [feature, count] : refusals)
        summary += text("; {} without {}", count, feature);
    std::puts(summary.c_str());
    EXPECT_GT(pipelines, 0U);
}

std::vector<std::string> chipNames() {
    std::vector<std::string> names;
    for (const Chip& chip : knownChips())
        names.emplace_back(chip.name);
    return names;
}

INSTANTIATE_TEST_SUITE_P(OnChips, EveryScenario, testing::ValuesIn(chipNames()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace dxlens::chips
