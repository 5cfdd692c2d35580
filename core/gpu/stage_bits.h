#pragma once

#include "core/gpu/device.h"
#include "core/scenario/stages.h"

namespace dxlens::gpu {

/// Every stage that Vulkan has.
inline constexpr std::pair<VkShaderStageFlagBits, dxil::Stage> kStageBits[] = {
    {VK_SHADER_STAGE_VERTEX_BIT, dxil::Stage::Vertex},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, dxil::Stage::Hull},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, dxil::Stage::Domain},
    {VK_SHADER_STAGE_GEOMETRY_BIT, dxil::Stage::Geometry},
    {VK_SHADER_STAGE_TASK_BIT_EXT, dxil::Stage::Amplification},
    {VK_SHADER_STAGE_MESH_BIT_EXT, dxil::Stage::Mesh},
    {VK_SHADER_STAGE_FRAGMENT_BIT, dxil::Stage::Pixel},
    {VK_SHADER_STAGE_COMPUTE_BIT, dxil::Stage::Compute},
    {VK_SHADER_STAGE_RAYGEN_BIT_KHR, dxil::Stage::RayGeneration},
    {VK_SHADER_STAGE_INTERSECTION_BIT_KHR, dxil::Stage::Intersection},
    {VK_SHADER_STAGE_ANY_HIT_BIT_KHR, dxil::Stage::AnyHit},
    {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, dxil::Stage::ClosestHit},
    {VK_SHADER_STAGE_MISS_BIT_KHR, dxil::Stage::Miss},
    {VK_SHADER_STAGE_CALLABLE_BIT_KHR, dxil::Stage::Callable}};

}  // namespace dxlens::gpu
