#include "core/gpu/features.h"

namespace dxlens::gpu {
namespace {

std::set<std::string, std::less<>> extensionsOf(VkPhysicalDevice device) {
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> extensions(count);
    vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data());
    std::set<std::string, std::less<>> names;
    for (const VkExtensionProperties& extension : extensions)
        names.insert(extension.extensionName);
    return names;
}

template <class Structure>
void chain(void*& head, Structure& structure, VkStructureType type) {
    structure.sType = type;
    structure.pNext = head;
    head = &structure;
}

}  // namespace

Features::Features(VkPhysicalDevice device) : offered(extensionsOf(device)) {
    base.pNext = &v11;
    v11.pNext = &v12;
    v12.pNext = &v13;
    properties.pNext = &limits11;
    limits11.pNext = &limits12;
    limits12.pNext = &limits13;

    const auto use = [&](const char* extension) {
        if (has(extension))
            extensions.push_back(extension);
        return has(extension);
    };
    const auto useWith = [&](const char* extension, auto& structure, VkStructureType type) {
        if (has(extension))
            chain(base.pNext, structure, type);
        return use(extension);
    };
    use(VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME);
    use(VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME);
    use(VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME);
    if (use(VK_EXT_CONSERVATIVE_RASTERIZATION_EXTENSION_NAME))
        chain(properties.pNext, conservativeLimits,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONSERVATIVE_RASTERIZATION_PROPERTIES_EXT);
    if (useWith(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, acceleration,
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR))
        chain(properties.pNext, accelerationLimits,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR);
    if (useWith(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, rayPipeline,
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR))
        chain(properties.pNext, rayLimits, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
    if (useWith(VK_EXT_MESH_SHADER_EXTENSION_NAME, mesh, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT))
        chain(properties.pNext, meshLimits, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    useWith(VK_KHR_MAINTENANCE_5_EXTENSION_NAME, maintenance5,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR);
    useWith(VK_KHR_MAINTENANCE_8_EXTENSION_NAME, maintenance8,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_8_FEATURES_KHR);
    useWith(VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME, lines,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT);
    useWith(VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME, feedback,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT);
    useWith(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, executables,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
    useWith(VK_KHR_RAY_QUERY_EXTENSION_NAME, rayQuery, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR);
    useWith(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, robustness,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
    useWith(VK_KHR_FRAGMENT_SHADER_BARYCENTRIC_EXTENSION_NAME, barycentrics,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR);
    useWith(VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME, shadingRate,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR);
    useWith(VK_EXT_FRAGMENT_SHADER_INTERLOCK_EXTENSION_NAME, interlock,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT);
    if (useWith(VK_KHR_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME, computeDerivatives,
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR))
        chain(properties.pNext, derivativeLimits,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_PROPERTIES_KHR);
    useWith(VK_EXT_SHADER_IMAGE_ATOMIC_INT64_EXTENSION_NAME, imageAtomics64,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT);
    useWith(VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME, reconvergence,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR);
    if (has(VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME))
        useWith(VK_KHR_SHADER_QUAD_CONTROL_EXTENSION_NAME, quadControl,
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_QUAD_CONTROL_FEATURES_KHR);

    vkGetPhysicalDeviceFeatures2(device, &base);
    vkGetPhysicalDeviceProperties2(device, &properties);
}

}  // namespace dxlens::gpu
