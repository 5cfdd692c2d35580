#include "core/gpu/abilities.h"

namespace dxlens::gpu {
namespace {

using spirv::Feature;

std::string kindOf(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return "discrete";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return "integrated";
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return "virtual";
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return "software";
    default: return "other";
    }
}

run::DeviceSummary summarize(const Features& features) {
    constexpr std::pair<Feature, std::string_view> kNotable[] = {
        {Feature::TessellationShader, "tessellation"},
        {Feature::GeometryShader, "geometry shaders"},
        {Feature::MeshShader, "mesh shaders"},
        {Feature::RayTracingPipeline, "ray-tracing pipelines"},
        {Feature::RayQuery, "ray queries"},
        {Feature::ShaderFloat16, "16-bit floats"},
        {Feature::ShaderFloat64, "doubles"},
        {Feature::ShaderInt64, "64-bit integers"},
        {Feature::FragmentShaderBarycentric, "barycentrics"},
        {Feature::PrimitiveFragmentShadingRate, "shading rate"}};
    const VkPhysicalDeviceProperties& properties = features.properties.properties;
    const uint32_t version = properties.apiVersion;
    run::DeviceSummary summary{.name = properties.deviceName,
                               .kind = kindOf(properties.deviceType),
                               .driver = text("{} {}", std::string_view(features.limits12.driverName),
                                              std::string_view(features.limits12.driverInfo)),
                               .vulkanVersion = text("{}.{}.{}", VK_API_VERSION_MAJOR(version),
                                                     VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)),
                               .waveSize = features.limits11.subgroupSize};
    for (const auto& [feature, name] : kNotable)
        (supports(features, feature) ? summary.abilities : summary.gaps).emplace_back(name);
    return summary;
}

}  // namespace

bool supports(const Features& device, Feature feature) {
    const VkPhysicalDeviceFeatures& base = device.base.features;
    const VkSubgroupFeatureFlags subgroups = device.limits11.subgroupSupportedOperations;
    switch (feature) {
    case Feature::ShaderInt64: return base.shaderInt64;
    case Feature::ShaderInt16: return base.shaderInt16;
    case Feature::ShaderFloat64: return base.shaderFloat64;
    case Feature::ShaderStorageImageMultisample: return base.shaderStorageImageMultisample;
    case Feature::ImageCubeArray: return base.imageCubeArray;
    case Feature::ShaderImageGatherExtended: return base.shaderImageGatherExtended;
    case Feature::ShaderResourceMinLod: return base.shaderResourceMinLod;
    case Feature::GeometryShader: return base.geometryShader;
    case Feature::TessellationShader: return base.tessellationShader;
    case Feature::ShaderTessellationAndGeometryPointSize: return base.shaderTessellationAndGeometryPointSize;
    case Feature::ShaderClipDistance: return base.shaderClipDistance;
    case Feature::ShaderCullDistance: return base.shaderCullDistance;
    case Feature::MultiViewport: return base.multiViewport;
    case Feature::SampleRateShading: return base.sampleRateShading;
    case Feature::StorageBuffer16BitAccess: return device.v11.storageBuffer16BitAccess;
    case Feature::ShaderDrawParameters: return device.v11.shaderDrawParameters;
    case Feature::ShaderFloat16: return device.v12.shaderFloat16;
    case Feature::ShaderBufferInt64Atomics: return device.v12.shaderBufferInt64Atomics;
    case Feature::ShaderSharedInt64Atomics: return device.v12.shaderSharedInt64Atomics;
    case Feature::RuntimeDescriptorArray:
        return device.v12.runtimeDescriptorArray && device.v12.descriptorBindingPartiallyBound;
    case Feature::ShaderSampledImageArrayNonUniformIndexing:
        return device.v12.shaderSampledImageArrayNonUniformIndexing;
    case Feature::ShaderStorageImageArrayNonUniformIndexing:
        return device.v12.shaderStorageImageArrayNonUniformIndexing;
    case Feature::ShaderOutputLayer: return device.v12.shaderOutputLayer;
    case Feature::ShaderOutputViewportIndex: return device.v12.shaderOutputViewportIndex;
    case Feature::ShaderImageInt64Atomics: return device.imageAtomics64.shaderImageInt64Atomics;
    case Feature::FragmentShaderBarycentric: return device.barycentrics.fragmentShaderBarycentric;
    case Feature::FragmentShaderPixelInterlock: return device.interlock.fragmentShaderPixelInterlock;
    case Feature::PrimitiveFragmentShadingRate: return device.shadingRate.primitiveFragmentShadingRate;
    case Feature::ComputeDerivativeGroupQuads: return device.computeDerivatives.computeDerivativeGroupQuads;
    case Feature::ComputeDerivativeGroupLinear: return device.computeDerivatives.computeDerivativeGroupLinear;
    case Feature::MeshShader: return device.mesh.meshShader;
    case Feature::RayTracingPipeline: return device.rayPipeline.rayTracingPipeline;
    case Feature::RayTraversalPrimitiveCulling: return device.rayPipeline.rayTraversalPrimitiveCulling;
    case Feature::RayQuery: return device.rayQuery.rayQuery;
    case Feature::GeometryStreams: return device.feedback.geometryStreams;
    case Feature::ShaderStencilExport: return device.has(VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME);
    case Feature::FullyCoveredFragmentShaderInputVariable:
        return device.conservativeLimits.fullyCoveredFragmentShaderInputVariable;
    case Feature::SubgroupVote: return (subgroups & VK_SUBGROUP_FEATURE_VOTE_BIT) != 0;
    case Feature::SubgroupArithmetic: return (subgroups & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) != 0;
    case Feature::SubgroupBallot: return (subgroups & VK_SUBGROUP_FEATURE_BALLOT_BIT) != 0;
    case Feature::SubgroupShuffle: return (subgroups & VK_SUBGROUP_FEATURE_SHUFFLE_BIT) != 0;
    case Feature::SubgroupQuad: return (subgroups & VK_SUBGROUP_FEATURE_QUAD_BIT) != 0;
    case Feature::ShaderDenormPreserveFloat16: return device.limits12.shaderDenormPreserveFloat16;
    case Feature::ShaderDenormPreserveFloat32: return device.limits12.shaderDenormPreserveFloat32;
    case Feature::ShaderDenormPreserveFloat64: return device.limits12.shaderDenormPreserveFloat64;
    case Feature::ShaderSignedZeroInfNanPreserveFloat16: return device.limits12.shaderSignedZeroInfNanPreserveFloat16;
    case Feature::ShaderSignedZeroInfNanPreserveFloat64: return device.limits12.shaderSignedZeroInfNanPreserveFloat64;
    case Feature::ShaderDenormFlushToZeroFloat32:
        // Halves and doubles keep their denormals at the same time.
        return device.limits12.shaderDenormFlushToZeroFloat32 &&
               device.limits12.denormBehaviorIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    case Feature::ShaderSignedZeroInfNanPreserveFloat32: return device.limits12.shaderSignedZeroInfNanPreserveFloat32;
    case Feature::RobustBufferAccess2: return device.robustness.robustBufferAccess2;
    case Feature::ShaderMaximalReconvergence: return device.reconvergence.shaderMaximalReconvergence;
    case Feature::VertexPipelineStoresAndAtomics: return base.vertexPipelineStoresAndAtomics;
    case Feature::FragmentStoresAndAtomics: return base.fragmentStoresAndAtomics;
    case Feature::TaskShader: return device.mesh.taskShader;
    case Feature::MeshAndTaskShaderDerivatives: return device.derivativeLimits.meshAndTaskShaderDerivatives;
    case Feature::QuadOperationsInAllStages: return device.limits11.subgroupQuadOperationsInAllStages;
    case Feature::Maintenance8: return device.maintenance8.maintenance8;
    // Vulkan 1.3 allows these format by format, and a texture without them is no storage image here.
    case Feature::ShaderStorageImageReadWithoutFormat:
    case Feature::ShaderStorageImageWriteWithoutFormat: return true;
    }
    return false;
}

Expected<std::vector<run::DeviceSummary>> listDevices() {
    // As in Device::open, the system's drivers load first. Their libraries can keep the fallback from loading, and a
    // device's number must mean the same here and there.
    llvm::consumeError(Instance::create({}, Drivers::System).takeError());
    DXLENS_ASSIGN(const std::unique_ptr<Instance> instance, Instance::create({}, Drivers::SystemAndFallback));
    std::vector<run::DeviceSummary> devices;
    for (VkPhysicalDevice device : instance->physicalDevices())
        devices.push_back(summarize(Features(device)));
    return devices;
}

}  // namespace dxlens::gpu
