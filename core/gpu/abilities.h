#pragma once

#include "core/gpu/device.h"
#include "core/run/runner.h"
#include "core/spirv/features.h"

namespace dxlens::gpu {

bool supports(const Features& device, spirv::Feature feature);

/// The system's devices and the fallback, the best first.
Expected<std::vector<run::DeviceSummary>> listDevices();

}  // namespace dxlens::gpu
