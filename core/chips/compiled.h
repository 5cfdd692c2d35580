#pragma once

#include "core/dxil/enums.h"

#include <optional>
#include <string>
#include <vector>

// What a Vulkan driver tells of a pipeline that it has compiled.
namespace dxlens::chips {

/// In the driver's own words, which change between its versions.
struct Statistic {
    std::string name;
    std::string description;
    double value = 0;
    friend bool operator==(const Statistic&, const Statistic&) = default;
};

/// The figures that mean the same on every driver. Each is there only if the driver tells it.
struct Figures {
    std::optional<uint64_t> registers;  ///< vector registers: allocated on AMD, and live at the peak on Intel
    std::optional<uint64_t> scalarRegisters;
    std::optional<uint64_t> spills;
    std::optional<uint64_t> scratchBytes;
    std::optional<uint64_t> codeBytes;
    std::optional<uint64_t> groupsharedBytes;
    std::optional<uint64_t> instructions;
    friend bool operator==(const Figures&, const Figures&) = default;
};

/// With at most `registers` vector registers, `waves` fit on one SIMD.
struct OccupancyStep {
    uint32_t registers = 0;
    uint32_t waves = 0;
    friend bool operator==(const OccupancyStep&, const OccupancyStep&) = default;
};

struct Occupancy {
    uint32_t waves = 0;                ///< on one SIMD; 0 if the driver does not say
    uint32_t mostWaves = 0;            ///< that the chip can hold; 0 if unknown
    std::vector<OccupancyStep> steps;  ///< by ascending registers; empty if unknown
    /// The next step up. There is none at the top, or where something other than registers is the limit.
    std::optional<OccupancyStep> next;
    friend bool operator==(const Occupancy&, const Occupancy&) = default;
};

/// One program for the hardware. A driver may merge stages into one, or make several of one stage.
struct Executable {
    std::string name;
    std::string description;
    std::vector<dxil::Stage> stages;
    std::string entry;      ///< the library's export, where that is known
    uint32_t waveSize = 0;  ///< 0 if the driver does not say
    Figures figures;
    Occupancy occupancy;
    std::vector<Statistic> statistics;
    std::string assembly;  ///< if it was asked for, and the driver has it
    friend bool operator==(const Executable&, const Executable&) = default;
};

struct Compiled {
    std::string device;  ///< "AMD Radeon Graphics (RADV NAVI31)"
    std::string driver;  ///< "radv Mesa 25.0.7"
    std::string chip;    ///< the stubbed chip's name; empty on an installed device
    /// Empty if the driver tells nothing, as with lavapipe. A note then says so.
    std::vector<Executable> executables;
    std::vector<std::string> notes;  ///< sentences, such as which stages were stand-ins

    /// Those that hold code of this stage. For Stage::Library, all.
    std::vector<const Executable*> of(dxil::Stage stage) const;
    friend bool operator==(const Compiled&, const Compiled&) = default;
};

/// One line for several executables: the sum of their code, instructions and spills, and the most of the rest.
Figures totalOf(const std::vector<const Executable*>& executables);

}  // namespace dxlens::chips
