#pragma once

#include <set>
#include <string>
#include <vector>
#include <vulkan/vulkan_core.h>

namespace dxlens::gpu {

/// What a device offers of everything that translated shaders can use. The structures are chained from `base`, and
/// those of an absent extension are zero.
struct Features {
    explicit Features(VkPhysicalDevice device);
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;
    ~Features() = default;

    bool has(std::string_view extension) const { return offered.contains(extension); }

    std::set<std::string, std::less<>> offered;  ///< every extension of the device
    std::vector<const char*> extensions;         ///< those of them that we use

    VkPhysicalDeviceFeatures2 base{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR acceleration{};
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR rayPipeline{};
    VkPhysicalDeviceRayQueryFeaturesKHR rayQuery{};
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh{};
    VkPhysicalDeviceRobustness2FeaturesEXT robustness{};
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentrics{};
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR shadingRate{};
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock{};
    VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR computeDerivatives{};
    VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT imageAtomics64{};
    VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence{};
    VkPhysicalDeviceShaderQuadControlFeaturesKHR quadControl{};
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback{};
    VkPhysicalDeviceMaintenance5FeaturesKHR maintenance5{};  ///< gives points a size without the shader's help
    VkPhysicalDeviceMaintenance8FeaturesKHR maintenance8{};  ///< lets sampling take computed offsets
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines{};
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{};

    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkPhysicalDeviceVulkan11Properties limits11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceVulkan12Properties limits12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan13Properties limits13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceAccelerationStructurePropertiesKHR accelerationLimits{};
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR rayLimits{};
    VkPhysicalDeviceMeshShaderPropertiesEXT meshLimits{};
    VkPhysicalDeviceConservativeRasterizationPropertiesEXT conservativeLimits{};
    VkPhysicalDeviceComputeShaderDerivativesPropertiesKHR derivativeLimits{};
};

}  // namespace dxlens::gpu
