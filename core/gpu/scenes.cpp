#include "core/gpu/scenes.h"

#include "core/gpu/limits.h"
#include "core/run/messages.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace dxlens::gpu {
namespace {

constexpr VkBufferUsageFlags kInputUsage =
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

/// The geometries of one structure, and the buffers that they point to.
struct BuildInput {
    std::vector<VkAccelerationStructureGeometryKHR> geometries;
    std::vector<uint32_t> primitiveCounts;
    std::vector<Buffer> buffers;
};

Expected<AccelerationStructure> build(const Device& device, VkAccelerationStructureTypeKHR level,
                                      const BuildInput& input) {
    VkAccelerationStructureBuildGeometryInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = level,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .geometryCount = countOf(input.geometries),
        .pGeometries = input.geometries.data()};
    VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    DXLENS_VK(device, vkGetAccelerationStructureBuildSizesKHR)(
        device.handle(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, input.primitiveCounts.data(), &sizes);

    AccelerationStructure structure;
    DXLENS_ASSIGN(structure.storage, createBuffer(device, sizes.accelerationStructureSize,
                                                  VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT));
    const VkAccelerationStructureCreateInfoKHR creation{.sType =
                                                            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                        .buffer = structure.storage.handle.get(),
                                                        .size = sizes.accelerationStructureSize,
                                                        .type = level};
    DXLENS_ASSIGN(structure.handle,
                  create(device.handle(), creation, DXLENS_VK(device, vkCreateAccelerationStructureKHR),
                         DXLENS_VK(device, vkDestroyAccelerationStructureKHR), "create an acceleration structure"));

    const uint32_t alignment = device.features().accelerationLimits.minAccelerationStructureScratchOffsetAlignment;
    DXLENS_ASSIGN(const Buffer scratch, createBuffer(device, sizes.buildScratchSize + alignment, kAddressedStorage));
    info.dstAccelerationStructure = structure.handle.get();
    info.scratchData.deviceAddress = llvm::alignTo(scratch.address, alignment);
    std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
    for (const uint32_t count : input.primitiveCounts)
        ranges.push_back({.primitiveCount = count});
    DXLENS_TRY(device.execute([&](VkCommandBuffer commands) {
        const VkAccelerationStructureBuildRangeInfoKHR* first = ranges.data();
        DXLENS_VK(device, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &first);
    }));

    const VkAccelerationStructureDeviceAddressInfoKHR query{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = structure.handle.get()};
    structure.address = DXLENS_VK(device, vkGetAccelerationStructureDeviceAddressKHR)(device.handle(), &query);
    return structure;
}

VkAccelerationStructureGeometryKHR describe(const scenario::Geometry& geometry, VkDeviceAddress coordinates) {
    // Results must not depend on how often a device likes to call an any-hit shader.
    VkAccelerationStructureGeometryKHR described{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                                 .geometryType = geometry.isBoxes ? VK_GEOMETRY_TYPE_AABBS_KHR
                                                                                  : VK_GEOMETRY_TYPE_TRIANGLES_KHR,
                                                 .flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
    if (geometry.isOpaque)
        described.flags |= VK_GEOMETRY_OPAQUE_BIT_KHR;
    if (geometry.isBoxes) {
        described.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                    .data = {coordinates},
                                    .stride = sizeof(VkAabbPositionsKHR)};
    } else {
        described.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                        .vertexData = {coordinates},
                                        .vertexStride = 3 * sizeof(float),
                                        .maxVertex = std::max(countOf(geometry.coordinates) / 3, 1U) - 1,
                                        .indexType = VK_INDEX_TYPE_NONE_KHR};
    }
    return described;
}

Expected<AccelerationStructure> buildBottom(const Device& device, const std::vector<scenario::Geometry>& geometries) {
    BuildInput input;
    for (const scenario::Geometry& geometry : geometries) {
        const Bytes bytes = bytesOfItems(geometry.coordinates);
        DXLENS_ASSIGN(input.buffers.emplace_back(), createBuffer(device, bytes.size(), kInputUsage, bytes));
        input.geometries.push_back(describe(geometry, input.buffers.back().address));
        input.primitiveCounts.push_back(geometry.primitiveCount());
    }
    return build(device, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, input);
}

Expected<AccelerationStructure> buildTop(const Device& device,
                                         const std::vector<VkAccelerationStructureInstanceKHR>& instances) {
    BuildInput input{.primitiveCounts = {countOf(instances)}};
    const Bytes bytes = bytesOfItems(instances);
    DXLENS_ASSIGN(input.buffers.emplace_back(), createBuffer(device, bytes.size(), kInputUsage, bytes));
    input.geometries.push_back(
        {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
         .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
         .geometry = {.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                    .data = {input.buffers.back().address}}}});
    return build(device, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, input);
}

}  // namespace

Expected<BuiltScene> buildScene(const Device& device, const scenario::Scene& scene) {
    if (!device.features().acceleration.accelerationStructure)
        return run::shortfallFailure("the device has no ray tracing (accelerationStructure)");
    DXLENS_TRY(requireLimits(device.features(), demandsOf(device.features(), scene)));
    BuiltScene built;
    std::vector<const std::vector<scenario::Geometry>*> distinct;
    std::vector<VkAccelerationStructureInstanceKHR> instances;
    for (const scenario::Instance& instance : scene.instances) {
        const size_t bottom =
            std::ranges::find_if(distinct, [&](const auto* geometries) { return *geometries == instance.geometries; }) -
            distinct.begin();
        if (bottom == distinct.size()) {
            distinct.push_back(&instance.geometries);
            DXLENS_ASSIGN(built.bottoms.emplace_back(), buildBottom(device, instance.geometries));
        }
        instances.push_back({.instanceCustomIndex = instance.id,
                             .mask = instance.mask,
                             .instanceShaderBindingTableRecordOffset = instance.hitGroupOffset,
                             .flags = instance.flags,
                             .accelerationStructureReference = built.bottoms[bottom].address});
        std::memcpy(&instances.back().transform, instance.transform.data(), sizeof(VkTransformMatrixKHR));
    }
    DXLENS_ASSIGN(built.top, buildTop(device, instances));
    return built;
}

}  // namespace dxlens::gpu
