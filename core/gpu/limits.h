#pragma once

#include "core/gpu/features.h"
#include "core/scenario/scenario.h"
#include "core/spirv/translate.h"

#include <span>

// What a run takes of a device's limits. Going past one is undefined in Vulkan, so each is checked before use.
namespace dxlens::gpu {

struct Demand {
    std::string_view what;   ///< "threads in a group"
    std::string_view limit;  ///< Vulkan's name for it
    uint64_t needed = 0;
    uint64_t allowed = 0;
};
using Demands = std::vector<Demand>;

Demands demandsOf(const Features& device, const dxil::EntryPoint& entry, const spirv::Options& options,
                  const spirv::Translation& translation);
/// `launcher` is the first stage, whose groups a dispatch or a mesh draw counts.
Demands demandsOfGroups(const Features& device, dxil::Stage launcher, scenario::Extent groups);
Demands demandsOf(const Features& device, const scenario::Draw& work);
Demands demandsOf(const Features& device, const scenario::Trace& work);
Demands demandsOf(const Features& device, const scenario::Scene& scene);
/// Of all the sets of a pipeline.
Demands demandsOf(const Features& device, std::span<const VkDescriptorSetLayoutBinding> bindings);

/// Names the first demand that is too high.
Error requireLimits(const Features& device, const Demands& demands);

/// Of bindings that every stage sees.
uint32_t mostDescriptors(const VkPhysicalDeviceLimits& limits, VkDescriptorType type);

}  // namespace dxlens::gpu
