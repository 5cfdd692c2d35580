#pragma once

#include "core/gpu/memory.h"
#include "core/scenario/scenario.h"

namespace dxlens::gpu {

struct AccelerationStructure {
    Buffer storage;
    Owned<VkAccelerationStructureKHR> handle;
    VkDeviceAddress address = 0;
};

struct BuiltScene {
    std::vector<AccelerationStructure> bottoms;
    AccelerationStructure top;
};

Expected<BuiltScene> buildScene(const Device& device, const scenario::Scene& scene);

}  // namespace dxlens::gpu
