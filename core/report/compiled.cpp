#include "core/report/compiled.h"

#include "core/report/plain_text.h"
#include "core/support/text.h"

#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

struct DriverFigure {
    std::optional<uint64_t> chips::Figures::* member;
    const char* key;
    const char* heading;
};

constexpr DriverFigure kDriverFigures[] = {{&chips::Figures::instructions, "instructions", "instructions"},
                                           {&chips::Figures::registers, "registers", "registers"},
                                           {&chips::Figures::scalarRegisters, "scalar_registers", "scalar"},
                                           {&chips::Figures::spills, "spills", "spills"},
                                           {&chips::Figures::scratchBytes, "scratch_bytes", "scratch"},
                                           {&chips::Figures::codeBytes, "code_bytes", "code"},
                                           {&chips::Figures::groupsharedBytes, "groupshared_bytes", "group memory"}};

std::string executableTitle(const chips::Executable& executable) {
    return executable.entry.empty() ? executable.name : text("{} ({})", executable.name, executable.entry);
}

std::string wavesText(const chips::Occupancy& occupancy) {
    if (occupancy.mostWaves == 0)
        return occupancy.waves == 0 ? "-" : std::to_string(occupancy.waves);
    const std::string now = text("{} of {}", occupancy.waves, occupancy.mostWaves);
    return occupancy.next ? text("{}; {} with {} registers", now, occupancy.next->waves, occupancy.next->registers)
                          : now;
}

std::string executableTable(std::span<const chips::Executable> executables) {
    std::vector<Row> rows = {{""}};
    for (const DriverFigure& figure : kDriverFigures)
        rows.back().emplace_back(figure.heading);
    rows.back().emplace_back("waves");
    for (const chips::Executable& executable : executables) {
        Row& row = rows.emplace_back(Row{executableTitle(executable)});
        for (const DriverFigure& figure : kDriverFigures) {
            const std::optional<uint64_t> value = executable.figures.*figure.member;
            row.push_back(value ? std::to_string(*value) : "-");
        }
        row.push_back(wavesText(executable.occupancy));
    }
    return table(rows);
}

}  // namespace

std::string compiledText(const chips::Compiled& compiled) {
    std::vector<Row> rows = {{"device", compiled.device}, {"driver", compiled.driver}};
    for (const std::string& note : compiled.notes)
        rows.push_back({"note", note});
    std::string report = text("The pipeline compiles on this Vulkan driver. Nothing was run.\n{}", table(rows));
    if (!compiled.executables.empty())
        report += "\n" + executableTable(compiled.executables);
    for (const chips::Executable& executable : compiled.executables) {
        if (!executable.assembly.empty())
            report += text("\n{}:\n{}\n", executableTitle(executable), executable.assembly);
    }
    return report;
}

Json executableJson(const chips::Executable& executable) {
    Json json = {{"name", executable.name}, {"stages", Json::array()}};
    for (const dxil::Stage stage : executable.stages)
        json["stages"].push_back(dxil::nameOf(stage));
    if (!executable.entry.empty())
        json["entry"] = executable.entry;
    if (executable.waveSize != 0)
        json["wave_size"] = executable.waveSize;
    for (const DriverFigure& figure : kDriverFigures) {
        if (const std::optional<uint64_t> value = executable.figures.*figure.member)
            json[figure.key] = *value;
    }
    if (executable.occupancy.waves != 0)
        json["waves"] = executable.occupancy.waves;
    if (const std::optional<chips::OccupancyStep> next = executable.occupancy.next)
        json["next_step"] = {{"waves", next->waves}, {"registers", next->registers}};
    for (const chips::Statistic& statistic : executable.statistics)
        json["statistics"][statistic.name] = statistic.value;
    if (!executable.assembly.empty())
        json["assembly"] = executable.assembly;
    return json;
}

Json compiledJson(const chips::Compiled& compiled) {
    Json json = {{"device", compiled.device},
                 {"driver", compiled.driver},
                 {"notes", compiled.notes},
                 {"executables", Json::array()}};
    for (const chips::Executable& executable : compiled.executables)
        json["executables"].push_back(executableJson(executable));
    return json;
}

}  // namespace dxlens::report
