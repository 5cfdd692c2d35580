#include "core/measure/figures.h"

#include "core/support/files.h"
#include "core/support/near_miss.h"

#include <algorithm>
#include <map>

namespace dxlens::measure {
namespace {

using chips::Executable;
using chips::Figures;
using cost::Totals;

void addCodeFigures(std::vector<Figure>& figures) {
    const auto add = [&](const char* name, const char* label, const char* meaning, auto of) {
        figures.push_back({name, label, meaning, Figure::Origin::Code,
                           [of](const Totals& totals, const Executable&) -> Value { return std::invoke(of, totals); }});
    };
    add("instructions", "instructions", "scalar operations in the DXIL, each counted once however often it runs",
        [](const Totals& totals) { return totals.counts.total(); });
    for (const cost::KindInfo& info : cost::kKinds)
        figures.push_back(
            {text("kinds.{}", info.name), std::string(info.name), std::string(info.meaning), Figure::Origin::Kind,
             [kind = info.kind](const Totals& totals, const Executable&) { return totals.counts[kind]; }});
    add("unrolled_instructions", "with loops unrolled",
        "instructions with every loop counted for its trips; unknown if a loop has no constant bound",
        &Totals::unrolledInstructions);
    add("live_values", "live values", "the most scalars that are needed later at one point; a 64-bit one counts twice",
        [](const Totals& totals) { return totals.peakLive.all; });
    add("live_values_per_lane", "live values per lane", "the same for those that may differ between a wave's lanes",
        [](const Totals& totals) { return totals.peakLive.perLane; });
    add("loops", "loops", "loops that the compiler did not unroll", &Totals::loops);
    add("divergent_branches", "divergent branches", "branches that a wave's lanes may take differently",
        &Totals::divergentBranches);
    add("local_array_bytes", "local array bytes", "local and static arrays, of which each thread has its own",
        &Totals::localArrayBytes);
    add("groupshared_bytes", "groupshared bytes", "group memory that the shader declares", &Totals::groupsharedBytes);
    add("table_bytes", "table bytes", "constant arrays in the shader's code", &Totals::tableBytes);
}

void addDriverFigures(std::vector<Figure>& figures) {
    const auto add = [&](const char* name, const char* label, const char* meaning, Value Figures::* member) {
        figures.push_back({name, label, meaning, Figure::Origin::Driver,
                           [member](const Totals&, const Executable& program) { return program.figures.*member; }});
    };
    add("gpu.registers", "registers", "vector registers: allocated on AMD, and live at the peak on Intel",
        &Figures::registers);
    add("gpu.scalar_registers", "scalar registers", "registers that a whole wave shares", &Figures::scalarRegisters);
    figures.push_back({"gpu.waves", "waves", "occupancy: the waves that fit on one SIMD", Figure::Origin::Driver,
                       [](const Totals&, const Executable& program) {
                           return program.occupancy.waves == 0 ? Value() : Value(program.occupancy.waves);
                       },
                       /*isMoreBetter=*/true});
    add("gpu.spills", "spills", "values that did not fit into registers", &Figures::spills);
    add("gpu.scratch_bytes", "scratch bytes", "memory for spills and local arrays", &Figures::scratchBytes);
    add("gpu.instructions", "GPU instructions", "instructions of the hardware's code", &Figures::instructions);
    add("gpu.code_bytes", "code bytes", "the size of the hardware's code", &Figures::codeBytes);
    add("gpu.groupshared_bytes", "GPU group memory", "bytes of group memory, with what the driver adds for itself",
        &Figures::groupsharedBytes);
}

}  // namespace

const std::vector<Figure>& allFigures() {
    static const std::vector<Figure> kFigures = [] {
        std::vector<Figure> figures;
        addCodeFigures(figures);
        addDriverFigures(figures);
        return figures;
    }();
    return kFigures;
}

Expected<size_t> findFigure(std::string_view name) {
    std::vector<std::string> names;
    for (const auto [index, figure] : llvm::enumerate(allFigures())) {
        if (equalsIgnoringCase(figure.name, name) || equalsIgnoringCase(figure.key(), name))
            return static_cast<size_t>(index);
        names.push_back(llvm::is_contained(names, figure.key()) ? figure.name : std::string(figure.key()));
    }
    if (const std::optional<std::string> meant = nearMiss(name, names))
        return failure("there is no figure '{}'; did you mean {}?", name, *meant);
    return failure("there is no figure '{}'; choose {}", name, listed(names, "or"));
}

Values valuesOf(const Totals& totals, const Executable& executable) {
    Values values;
    for (const Figure& figure : allFigures())
        values.push_back(figure.of(totals, executable));
    return values;
}

Values valuesOf(const Side& side, size_t gpu) {
    return gpu < side.gpus.size() ? valuesOf(side.code.totals, side.gpus[gpu].total) : valuesOf(side.code.totals);
}

std::optional<double> worsening(const Figure& figure, Value before, Value after) {
    if (!before || !after)
        return std::nullopt;
    const double growth = static_cast<double>(*after) - static_cast<double>(*before);
    return figure.isMoreBetter ? -growth : growth;
}

std::string valueText(Value value) {
    return value ? std::to_string(*value) : "-";
}

std::string changeText(Value before, Value after) {
    if (before == after)
        return {};
    if (!before || !after)
        return "unknown";
    const char sign = *after > *before ? '+' : '-';
    const uint64_t size = std::max(*before, *after) - std::min(*before, *after);
    if (*before == 0)
        return text("{}{}", sign, size);
    return text("{0}{1} ({0}{2:.1f}%)", sign, size, 100 * static_cast<double>(size) / static_cast<double>(*before));
}

std::string occupancySentence(const Executable& executable) {
    const chips::Occupancy& occupancy = executable.occupancy;
    if (occupancy.waves == 0)
        return {};
    if (occupancy.mostWaves == 0)
        return text("A SIMD holds {}.", counted(occupancy.waves, "wave"));
    if (occupancy.waves >= occupancy.mostWaves)
        return text("A SIMD holds {}, the most that it can.", counted(occupancy.waves, "wave"));
    const std::string now = text("A SIMD holds {} of {} waves", occupancy.waves, occupancy.mostWaves);
    if (!occupancy.next)
        return now + "; fewer registers would not help, as something else limits it, such as group memory.";
    return text("{}; it would hold {} with at most {} registers, {} fewer.", now, occupancy.next->waves,
                occupancy.next->registers, executable.figures.registers.value_or(0) - occupancy.next->registers);
}

std::string driverSentence(const chips::Compiled& compiled) {
    return text("From the Vulkan driver {}, for {}{}. A D3D12 driver compiles differently.", compiled.driver,
                compiled.device, compiled.chip.empty() ? "" : ", stubbed");
}

std::vector<std::string> remarksOn(const GpuCost& gpu) {
    std::vector<std::string> remarks;
    if (std::string occupancy = occupancySentence(gpu.total); !occupancy.empty())
        remarks.push_back(std::move(occupancy));
    std::vector<std::string> names;
    for (const std::string& path : gpu.neighbours)
        names.push_back(fileName(path));
    if (!names.empty())
        remarks.push_back(text("It was compiled with {}.", listed(names)));
    llvm::append_range(remarks, gpu.compiled.notes);
    return remarks;
}

std::string titleOf(const Executable& executable) {
    return executable.entry.empty() ? executable.name : text("{} ({})", executable.name, executable.entry);
}

}  // namespace dxlens::measure
