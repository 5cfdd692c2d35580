#pragma once

#include "core/chips/compiled.h"

#include <span>

// From a driver's own statistics to the figures that all drivers share.
namespace dxlens::chips {

/// One SIMD of an AMD GPU, as VK_AMD_shader_core_properties gives it. The registers are those of 64-lane waves.
struct RegisterFile {
    uint32_t registers = 0;  ///< 0 if the device does not say
    uint32_t granularity = 1;
    uint32_t mostWaves = 0;
};

Figures figuresOf(std::span<const Statistic> statistics);

/// Of an executable that has its statistics, figures and wave size.
Occupancy occupancyOf(const Executable& executable, RegisterFile file);

}  // namespace dxlens::chips
