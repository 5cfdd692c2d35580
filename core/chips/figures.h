#pragma once

#include "core/chips/compiled.h"

#include <span>

// From a driver's own statistics to the figures that all drivers share.
namespace dxlens::chips {

/// That one lane of an AMD GPU can have.
inline constexpr uint32_t kMostRegisters = 256;

/// One SIMD of an AMD GPU, as VK_AMD_shader_core_properties gives it. The registers are those of 64-lane waves.
struct RegisterFile {
    uint32_t registers = 0;  ///< 0 if the device does not say
    uint32_t granularity = 1;
    uint32_t mostWaves = 0;
};

Figures figuresOf(std::span<const Statistic> statistics);

/// Of an executable that has its statistics, figures and wave size.
Occupancy occupancyOf(const Executable& executable, RegisterFile file);

struct KnownRegisterFile {
    std::string_view chip;
    RegisterFile file;
};
/// What the drivers of two chips report, for working out occupancy where there is no driver.
inline constexpr KnownRegisterFile kKnownRegisterFiles[] = {{"navi31", {768, 4, 16}}, {"navi21", {512, 4, 16}}};

/// Where nothing but its registers limits a program. `registers` is at most kMostRegisters.
Occupancy occupancyOf(uint32_t registers, uint32_t waveSize, RegisterFile file);

}  // namespace dxlens::chips
