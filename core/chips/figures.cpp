#include "core/chips/figures.h"

#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::chips {
namespace {

/// The sum of those that have one of these names.
std::optional<uint64_t> statisticNamed(std::span<const Statistic> statistics,
                                       std::initializer_list<std::string_view> names) {
    std::optional<uint64_t> sum;
    for (const Statistic& statistic : statistics) {
        if (statistic.value >= 0 &&
            llvm::any_of(names, [&](std::string_view name) { return equalsIgnoringCase(name, statistic.name); }))
            sum = sum.value_or(0) + static_cast<uint64_t>(statistic.value);
    }
    return sum;
}

std::vector<OccupancyStep> stepsOf(RegisterFile file, uint32_t waveSize) {
    // RADV's extension gives too small a block for newer chips. From RDNA 2 on, whose SIMDs hold 16 waves, it is 8; the
    // larger files of RDNA 3 are half as large again, and so are their blocks.
    constexpr uint32_t kLargeFile = 768;
    const uint32_t scale = waveSize == 32 ? 2 : 1;
    const uint32_t block =
        scale * (file.registers == kLargeFile ? 12 : std::max(file.granularity, file.mostWaves == 16 ? 8U : 1U));
    std::vector<OccupancyStep> steps;
    for (uint32_t allocated = block; allocated < kMostRegisters + block; allocated += block) {
        const uint32_t waves = std::min(scale * file.registers / allocated, file.mostWaves);
        if (steps.empty() || steps.back().waves != waves)
            steps.push_back({.waves = waves});
        steps.back().registers = std::min(allocated, kMostRegisters);
    }
    return steps;
}

}  // namespace

// The names are those of RADV, of ANV, and then of AMD's and NVIDIA's own drivers.
Figures figuresOf(std::span<const Statistic> statistics) {
    const auto named = [&](std::initializer_list<std::string_view> names) { return statisticNamed(statistics, names); };
    return {.registers = named({"VGPRs", "Max live registers", "numUsedVgprs", "Register Count"}),
            .scalarRegisters = named({"SGPRs", "numUsedSgprs"}),
            .spills = named({"Spilled VGPRs", "Spilled SGPRs", "Spill Count"}),
            .scratchBytes = named({"Scratch size", "Scratch Memory Size", "scratchMemUsageInBytes"}),
            .codeBytes = named({"Code size", "Binary Size"}),
            .groupsharedBytes = named({"LDS size", "Workgroup Memory Size", "ldsUsageSizeInBytes"}),
            .instructions = named({"Instructions", "Instruction Count"})};
}

Occupancy occupancyOf(const Executable& executable, RegisterFile file) {
    Occupancy occupancy{
        .waves = static_cast<uint32_t>(statisticNamed(executable.statistics, {"Subgroups per SIMD"}).value_or(0))};
    if (file.registers == 0 || occupancy.waves == 0 || !executable.figures.registers)
        return occupancy;
    // On RDNA, whose SIMDs hold at least 16 waves, RADV counts a wave of 64 lanes as two.
    if (file.mostWaves >= 16 && executable.waveSize == 64)
        occupancy.waves /= 2;
    occupancy.mostWaves = file.mostWaves;
    occupancy.steps = stepsOf(file, executable.waveSize);
    const auto step = llvm::find_if(
        occupancy.steps, [&](OccupancyStep candidate) { return candidate.registers >= *executable.figures.registers; });
    if (step != occupancy.steps.begin() && step != occupancy.steps.end() && step->waves == occupancy.waves)
        occupancy.next = *std::prev(step);
    return occupancy;
}

Occupancy occupancyOf(uint32_t registers, uint32_t waveSize, RegisterFile file) {
    Occupancy occupancy{.mostWaves = file.mostWaves, .steps = stepsOf(file, waveSize)};
    const auto step = std::ranges::lower_bound(occupancy.steps.begin(), occupancy.steps.end() - 1, registers, {},
                                               &OccupancyStep::registers);
    occupancy.waves = step->waves;
    if (step != occupancy.steps.begin())
        occupancy.next = *std::prev(step);
    return occupancy;
}

std::vector<const Executable*> Compiled::of(dxil::Stage stage) const {
    std::vector<const Executable*> found;
    for (const Executable& executable : executables) {
        if (stage == dxil::Stage::Library || llvm::is_contained(executable.stages, stage))
            found.push_back(&executable);
    }
    return found;
}

Figures totalOf(const std::vector<const Executable*>& executables) {
    Figures total;
    for (const Executable* executable : executables) {
        for (const auto member : {&Figures::spills, &Figures::codeBytes, &Figures::instructions}) {
            if (const std::optional<uint64_t> value = executable->figures.*member)
                total.*member = (total.*member).value_or(0) + *value;
        }
        for (const auto member :
             {&Figures::registers, &Figures::scalarRegisters, &Figures::scratchBytes, &Figures::groupsharedBytes})
            total.*member = std::max(total.*member, executable->figures.*member);
    }
    return total;
}

}  // namespace dxlens::chips
