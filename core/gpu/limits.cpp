#include "core/gpu/limits.h"

#include "core/run/messages.h"
#include "core/spirv/linking.h"

#include <llvm/ADT/STLExtras.h>

// Spells a limit's name once, for the message and for its value.
#define DXLENS_DEMAND(what, needed, limits, name)                                                                      \
    Demand {                                                                                                           \
        what, #name, needed, (limits).name                                                                             \
    }

namespace dxlens::gpu {
namespace {

uint64_t volumeOf(scenario::Extent extent) {
    return llvm::SaturatingMultiply(uint64_t{extent[0]} * extent[1], uint64_t{extent[2]});
}

void addEachAxis(Demands& demands, std::string_view what, std::string_view limit, scenario::Extent needed,
                 std::span<const uint32_t, 3> allowed) {
    for (const auto [amount, most] : llvm::zip(needed, allowed))
        demands.push_back({what, limit, amount, most});
}

uint64_t outputsOfKind(const dxil::EntryPoint& entry, dxil::SemanticKind kind) {
    uint64_t count = 0;
    for (const dxil::SignatureElement& element : entry.outputs())
        count += element.kind == kind && element.stream == 0 ? element.rows * element.cols : 0;
    return count;
}

Demands demandsOfGroupStage(const Features& device, const dxil::EntryPoint& entry, uint64_t sharedBytes) {
    constexpr std::string_view kThreads = "threads in a group";
    constexpr std::string_view kAlongAxis = "threads along one axis of a group";
    constexpr std::string_view kShared = "bytes of group memory";
    constexpr std::string_view kWithPayload = "bytes of payload and group memory";
    const VkPhysicalDeviceLimits& limits = device.properties.properties.limits;
    const VkPhysicalDeviceMeshShaderPropertiesEXT& mesh = device.meshLimits;
    const uint64_t threads = volumeOf(entry.threads);
    Demands demands;
    if (entry.stage == dxil::Stage::Compute) {
        demands = {DXLENS_DEMAND(kThreads, threads, limits, maxComputeWorkGroupInvocations),
                   DXLENS_DEMAND(kShared, sharedBytes, limits, maxComputeSharedMemorySize)};
        addEachAxis(demands, kAlongAxis, "maxComputeWorkGroupSize", entry.threads, limits.maxComputeWorkGroupSize);
    } else if (entry.stage == dxil::Stage::Amplification) {
        demands = {
            DXLENS_DEMAND(kThreads, threads, mesh, maxTaskWorkGroupInvocations),
            DXLENS_DEMAND(kShared, sharedBytes, mesh, maxTaskSharedMemorySize),
            DXLENS_DEMAND("bytes of payload", entry.payloadBytes, mesh, maxTaskPayloadSize),
            DXLENS_DEMAND(kWithPayload, sharedBytes + entry.payloadBytes, mesh, maxTaskPayloadAndSharedMemorySize)};
        addEachAxis(demands, kAlongAxis, "maxTaskWorkGroupSize", entry.threads, mesh.maxTaskWorkGroupSize);
    } else {
        demands = {
            DXLENS_DEMAND(kThreads, threads, mesh, maxMeshWorkGroupInvocations),
            DXLENS_DEMAND(kShared, sharedBytes, mesh, maxMeshSharedMemorySize),
            DXLENS_DEMAND(kWithPayload, sharedBytes + entry.payloadBytes, mesh, maxMeshPayloadAndSharedMemorySize),
            DXLENS_DEMAND("vertices", entry.mesh.maxVertices, mesh, maxMeshOutputVertices),
            DXLENS_DEMAND("primitives", entry.mesh.maxPrimitives, mesh, maxMeshOutputPrimitives)};
        addEachAxis(demands, kAlongAxis, "maxMeshWorkGroupSize", entry.threads, mesh.maxMeshWorkGroupSize);
    }
    return demands;
}

Demands demandsOfStage(const Features& device, const dxil::EntryPoint& entry, const spirv::Options& options,
                       uint64_t sharedBytes) {
    constexpr std::string_view kInputs = "input components";
    const VkPhysicalDeviceLimits& limits = device.properties.properties.limits;
    const uint64_t inputs = uint64_t{4} * spirv::inputLocations(entry, options);
    switch (entry.stage) {
    case dxil::Stage::Compute:
    case dxil::Stage::Amplification:
    case dxil::Stage::Mesh: return demandsOfGroupStage(device, entry, sharedBytes);
    case dxil::Stage::Vertex: return {DXLENS_DEMAND("vertex attributes", inputs / 4, limits, maxVertexInputAttributes)};
    case dxil::Stage::Hull: {
        const uint32_t points = entry.tessellation.outputControlPoints;
        const uint64_t constants = spirv::scalarsOf(entry, dxil::SignatureKind::PatchConstant).size();
        const uint64_t all = constants + points * spirv::scalarsOf(entry, dxil::SignatureKind::Output).size();
        return {DXLENS_DEMAND(kInputs, inputs, limits, maxTessellationControlPerVertexInputComponents),
                DXLENS_DEMAND("output control points", points, limits, maxTessellationPatchSize),
                DXLENS_DEMAND("patch constants", constants, limits, maxTessellationControlPerPatchOutputComponents),
                DXLENS_DEMAND("output components in all", all, limits, maxTessellationControlTotalOutputComponents)};
    }
    case dxil::Stage::Domain: return {DXLENS_DEMAND(kInputs, inputs, limits, maxTessellationEvaluationInputComponents)};
    case dxil::Stage::Geometry: {
        const uint64_t vertices = entry.geometry.maxVertices;
        const uint64_t all = vertices * llvm::count_if(spirv::scalarsOf(entry, dxil::SignatureKind::Output),
                                                       [&](auto scalar) { return scalar.in(entry).stream == 0; });
        return {DXLENS_DEMAND(kInputs, inputs, limits, maxGeometryInputComponents),
                DXLENS_DEMAND("instances", entry.geometry.instances, limits, maxGeometryShaderInvocations),
                DXLENS_DEMAND("vertices", vertices, limits, maxGeometryOutputVertices),
                DXLENS_DEMAND("output components in all", all, limits, maxGeometryTotalOutputComponents)};
    }
    case dxil::Stage::Pixel: {
        uint64_t targets = 0;
        for (const dxil::SignatureElement& element : entry.outputs())
            if (element.kind == dxil::SemanticKind::Target && !element.indices.empty())
                targets = std::max<uint64_t>(targets, uint64_t{element.indices.back()} + 1);
        return {DXLENS_DEMAND(kInputs, inputs, limits, maxFragmentInputComponents),
                DXLENS_DEMAND("render targets", targets, limits, maxColorAttachments),
                DXLENS_DEMAND("render targets", targets, limits, maxFragmentOutputAttachments)};
    }
    default: return {};
    }
}

}  // namespace

Demands demandsOf(const Features& device, const dxil::EntryPoint& entry, const spirv::Options& options,
                  const spirv::Translation& translation) {
    Demands demands = demandsOfStage(device, entry, options, translation.groupSharedBytes);
    if (!spirv::isRasterized(entry, options))
        return demands;
    const VkPhysicalDeviceLimits& limits = device.properties.properties.limits;
    const uint64_t clips = outputsOfKind(entry, dxil::SemanticKind::ClipDistance);
    const uint64_t culls = outputsOfKind(entry, dxil::SemanticKind::CullDistance);
    demands.push_back(DXLENS_DEMAND("clip distances", clips, limits, maxClipDistances));
    demands.push_back(DXLENS_DEMAND("cull distances", culls, limits, maxCullDistances));
    demands.push_back(DXLENS_DEMAND("clip and cull distances", clips + culls, limits, maxCombinedClipAndCullDistances));
    return demands;
}

Demands demandsOfGroups(const Features& device, dxil::Stage launcher, scenario::Extent groups) {
    constexpr std::string_view kAlongAxis = "groups along one axis";
    const VkPhysicalDeviceMeshShaderPropertiesEXT& mesh = device.meshLimits;
    Demands demands;
    if (launcher == dxil::Stage::Compute) {
        addEachAxis(demands, kAlongAxis, "maxComputeWorkGroupCount", groups,
                    device.properties.properties.limits.maxComputeWorkGroupCount);
    } else if (launcher == dxil::Stage::Amplification) {
        demands = {DXLENS_DEMAND("groups", volumeOf(groups), mesh, maxTaskWorkGroupTotalCount)};
        addEachAxis(demands, kAlongAxis, "maxTaskWorkGroupCount", groups, mesh.maxTaskWorkGroupCount);
    } else {
        demands = {DXLENS_DEMAND("groups", volumeOf(groups), mesh, maxMeshWorkGroupTotalCount)};
        addEachAxis(demands, kAlongAxis, "maxMeshWorkGroupCount", groups, mesh.maxMeshWorkGroupCount);
    }
    return demands;
}

Demands demandsOf(const Features& device, const scenario::Draw& work) {
    const VkPhysicalDeviceLimits& limits = device.properties.properties.limits;
    Demands demands = {DXLENS_DEMAND("pixels across", work.target[0], limits, maxFramebufferWidth),
                       DXLENS_DEMAND("pixels down", work.target[1], limits, maxFramebufferHeight),
                       DXLENS_DEMAND("pixels across", work.target[0], limits, maxViewportDimensions[0]),
                       DXLENS_DEMAND("pixels down", work.target[1], limits, maxViewportDimensions[1]),
                       DXLENS_DEMAND("layers", work.layers, limits, maxFramebufferLayers),
                       DXLENS_DEMAND("control points", work.controlPoints, limits, maxTessellationPatchSize)};
    if (work.groups)
        demands.push_back(DXLENS_DEMAND("layers", work.layers, device.meshLimits, maxMeshOutputLayers));
    return demands;
}

Demands demandsOf(const Features& device, const scenario::Trace& work) {
    const VkPhysicalDeviceLimits& limits = device.properties.properties.limits;
    Demands demands = {DXLENS_DEMAND("rays", volumeOf(work.size), device.rayLimits, maxRayDispatchInvocationCount)};
    for (size_t axis = 0; axis < work.size.size(); ++axis)
        demands.push_back({"rays along one axis", "maxComputeWorkGroupCount by maxComputeWorkGroupSize",
                           work.size[axis],
                           uint64_t{limits.maxComputeWorkGroupCount[axis]} * limits.maxComputeWorkGroupSize[axis]});
    return demands;
}

Demands demandsOf(const Features& device, const scenario::Scene& scene) {
    uint64_t geometries = 0;
    uint64_t primitives = 0;
    for (const scenario::Instance& instance : scene.instances) {
        uint64_t sum = 0;
        for (const scenario::Geometry& geometry : instance.geometries)
            sum += geometry.primitiveCount();
        geometries = std::max<uint64_t>(geometries, instance.geometries.size());
        primitives = std::max(primitives, sum);
    }
    return {DXLENS_DEMAND("instances", scene.instances.size(), device.accelerationLimits, maxInstanceCount),
            DXLENS_DEMAND("geometries in an instance", geometries, device.accelerationLimits, maxGeometryCount),
            DXLENS_DEMAND("primitives in an instance", primitives, device.accelerationLimits, maxPrimitiveCount)};
}

Demands demandsOf(const Features& device, std::span<const VkDescriptorSetLayoutBinding> bindings) {
    const VkPhysicalDeviceLimits& limits = device.properties.properties.limits;
    std::map<VkDescriptorType, uint64_t> counts;
    uint64_t all = 0;
    for (const VkDescriptorSetLayoutBinding& binding : bindings) {
        counts[binding.descriptorType] += binding.descriptorCount;
        all += binding.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ? 0 : binding.descriptorCount;
    }
    const auto ofType = [&](std::string_view what, std::string_view limit, VkDescriptorType type) {
        return Demand{what, limit, counts[type], mostDescriptors(limits, type)};
    };
    return {ofType("descriptors of samplers", "maxPerStageDescriptorSamplers", VK_DESCRIPTOR_TYPE_SAMPLER),
            ofType("descriptors of textures", "maxPerStageDescriptorSampledImages", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE),
            ofType("descriptors of textures", "maxPerStageDescriptorStorageImages", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE),
            DXLENS_DEMAND("descriptors", all, limits, maxPerStageResources)};
}

Error requireLimits(const Features& device, const Demands& demands) {
    for (const Demand& demand : demands) {
        if (demand.needed > demand.allowed)
            return run::shortfallFailure(text("it needs {} {}, and {} allows {} ({})", demand.needed, demand.what,
                                              std::string_view(device.properties.properties.deviceName), demand.allowed,
                                              demand.limit));
    }
    return Error::success();
}

uint32_t mostDescriptors(const VkPhysicalDeviceLimits& limits, VkDescriptorType type) {
    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        return std::min(limits.maxPerStageDescriptorSamplers, limits.maxDescriptorSetSamplers);
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
        return std::min(limits.maxPerStageDescriptorSampledImages, limits.maxDescriptorSetSampledImages);
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        return std::min(limits.maxPerStageDescriptorStorageImages, limits.maxDescriptorSetStorageImages);
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
        return std::min(limits.maxPerStageDescriptorUniformBuffers, limits.maxDescriptorSetUniformBuffers);
    default: return std::min(limits.maxPerStageDescriptorStorageBuffers, limits.maxDescriptorSetStorageBuffers);
    }
}

}  // namespace dxlens::gpu

#undef DXLENS_DEMAND
