#include "core/spirv/capabilities.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

struct Row {
    Feature feature;
    std::string_view name;
    spv::Capability capability = spv::CapabilityMax;  ///< none if no single one implies the feature
    std::string_view extension;
};

constexpr Row kRows[] = {
    {Feature::ShaderInt64, "shaderInt64", spv::CapabilityInt64},
    {Feature::ShaderInt16, "shaderInt16", spv::CapabilityInt16},
    {Feature::ShaderFloat16, "shaderFloat16", spv::CapabilityFloat16},
    {Feature::ShaderFloat64, "shaderFloat64", spv::CapabilityFloat64},
    {Feature::StorageBuffer16BitAccess, "storageBuffer16BitAccess", spv::CapabilityStorageBuffer16BitAccess},
    {Feature::ShaderBufferInt64Atomics, "shaderBufferInt64Atomics"},
    {Feature::ShaderSharedInt64Atomics, "shaderSharedInt64Atomics"},
    {Feature::ShaderImageInt64Atomics, "shaderImageInt64Atomics", spv::CapabilityInt64ImageEXT,
     "SPV_EXT_shader_image_int64"},
    {Feature::RuntimeDescriptorArray, "runtimeDescriptorArray", spv::CapabilityRuntimeDescriptorArray},
    {Feature::ShaderSampledImageArrayNonUniformIndexing, "shaderSampledImageArrayNonUniformIndexing",
     spv::CapabilitySampledImageArrayNonUniformIndexing},
    {Feature::ShaderStorageImageArrayNonUniformIndexing, "shaderStorageImageArrayNonUniformIndexing",
     spv::CapabilityStorageImageArrayNonUniformIndexing},
    {Feature::ShaderStorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat",
     spv::CapabilityStorageImageReadWithoutFormat},
    {Feature::ShaderStorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat",
     spv::CapabilityStorageImageWriteWithoutFormat},
    {Feature::ShaderStorageImageMultisample, "shaderStorageImageMultisample", spv::CapabilityStorageImageMultisample},
    {Feature::ImageCubeArray, "imageCubeArray", spv::CapabilitySampledCubeArray},
    {Feature::ShaderImageGatherExtended, "shaderImageGatherExtended", spv::CapabilityImageGatherExtended},
    {Feature::ShaderResourceMinLod, "shaderResourceMinLod", spv::CapabilityMinLod},
    {Feature::GeometryShader, "geometryShader", spv::CapabilityGeometry},
    {Feature::GeometryStreams, "geometryStreams", spv::CapabilityGeometryStreams},
    {Feature::TessellationShader, "tessellationShader", spv::CapabilityTessellation},
    {Feature::ShaderTessellationAndGeometryPointSize, "shaderTessellationAndGeometryPointSize"},
    {Feature::ShaderClipDistance, "shaderClipDistance", spv::CapabilityClipDistance},
    {Feature::ShaderCullDistance, "shaderCullDistance", spv::CapabilityCullDistance},
    {Feature::MultiViewport, "multiViewport", spv::CapabilityMultiViewport},
    {Feature::ShaderOutputLayer, "shaderOutputLayer", spv::CapabilityShaderLayer},
    {Feature::ShaderOutputViewportIndex, "shaderOutputViewportIndex", spv::CapabilityShaderViewportIndex},
    {Feature::SampleRateShading, "sampleRateShading", spv::CapabilitySampleRateShading},
    {Feature::ShaderDrawParameters, "shaderDrawParameters", spv::CapabilityDrawParameters},
    {Feature::FragmentShaderBarycentric, "fragmentShaderBarycentric", spv::CapabilityFragmentBarycentricKHR,
     "SPV_KHR_fragment_shader_barycentric"},
    {Feature::FragmentShaderPixelInterlock, "fragmentShaderPixelInterlock",
     spv::CapabilityFragmentShaderPixelInterlockEXT, "SPV_EXT_fragment_shader_interlock"},
    {Feature::PrimitiveFragmentShadingRate, "primitiveFragmentShadingRate", spv::CapabilityFragmentShadingRateKHR,
     "SPV_KHR_fragment_shading_rate"},
    {Feature::ShaderStencilExport, "VK_EXT_shader_stencil_export", spv::CapabilityStencilExportEXT,
     "SPV_EXT_shader_stencil_export"},
    {Feature::FullyCoveredFragmentShaderInputVariable, "fullyCoveredFragmentShaderInputVariable",
     spv::CapabilityFragmentFullyCoveredEXT, "SPV_EXT_fragment_fully_covered"},
    {Feature::ComputeDerivativeGroupQuads, "computeDerivativeGroupQuads", spv::CapabilityComputeDerivativeGroupQuadsKHR,
     "SPV_KHR_compute_shader_derivatives"},
    {Feature::ComputeDerivativeGroupLinear, "computeDerivativeGroupLinear",
     spv::CapabilityComputeDerivativeGroupLinearKHR, "SPV_KHR_compute_shader_derivatives"},
    {Feature::SubgroupVote, "VK_SUBGROUP_FEATURE_VOTE_BIT", spv::CapabilityGroupNonUniformVote},
    {Feature::SubgroupArithmetic, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", spv::CapabilityGroupNonUniformArithmetic},
    {Feature::SubgroupBallot, "VK_SUBGROUP_FEATURE_BALLOT_BIT", spv::CapabilityGroupNonUniformBallot},
    {Feature::SubgroupShuffle, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT", spv::CapabilityGroupNonUniformShuffle},
    {Feature::SubgroupQuad, "VK_SUBGROUP_FEATURE_QUAD_BIT", spv::CapabilityGroupNonUniformQuad},
    {Feature::MeshShader, "meshShader", spv::CapabilityMeshShadingEXT, "SPV_EXT_mesh_shader"},
    {Feature::RayTracingPipeline, "rayTracingPipeline", spv::CapabilityRayTracingKHR, "SPV_KHR_ray_tracing"},
    {Feature::RayQuery, "rayQuery", spv::CapabilityRayQueryKHR, "SPV_KHR_ray_query"},
    {Feature::RayTraversalPrimitiveCulling, "rayTraversalPrimitiveCulling",
     spv::CapabilityRayTraversalPrimitiveCullingKHR},
    {Feature::ShaderDenormPreserveFloat16, "shaderDenormPreserveFloat16"},
    {Feature::ShaderDenormPreserveFloat32, "shaderDenormPreserveFloat32"},
    {Feature::ShaderDenormPreserveFloat64, "shaderDenormPreserveFloat64"},
    {Feature::ShaderDenormFlushToZeroFloat32, "shaderDenormFlushToZeroFloat32"},
    {Feature::ShaderSignedZeroInfNanPreserveFloat16, "shaderSignedZeroInfNanPreserveFloat16"},
    {Feature::ShaderSignedZeroInfNanPreserveFloat64, "shaderSignedZeroInfNanPreserveFloat64"},
    {Feature::ShaderSignedZeroInfNanPreserveFloat32, "shaderSignedZeroInfNanPreserveFloat32"},
    {Feature::Maintenance8, "maintenance8"},
    {Feature::RobustBufferAccess2, "robustBufferAccess2"},
    {Feature::ShaderMaximalReconvergence, "shaderMaximalReconvergence"},
    {Feature::VertexPipelineStoresAndAtomics, "vertexPipelineStoresAndAtomics"},
    {Feature::FragmentStoresAndAtomics, "fragmentStoresAndAtomics"},
    {Feature::TaskShader, "taskShader"},
    {Feature::MeshAndTaskShaderDerivatives, "meshAndTaskShaderDerivatives"},
    {Feature::QuadOperationsInAllStages, "quadOperationsInAllStages"},
};

const Row* findRow(spv::Capability capability) {
    const Row* row = llvm::find_if(kRows, [&](const Row& candidate) { return candidate.capability == capability; });
    return row == std::end(kRows) ? nullptr : row;
}

}  // namespace

std::string_view nameOf(Feature feature) {
    return llvm::find_if(kRows, [&](const Row& row) { return row.feature == feature; })->name;
}

std::string_view extensionOf(spv::Capability capability) {
    const Row* row = findRow(capability);
    return row ? row->extension : std::string_view();
}

std::optional<Feature> featureOf(spv::Capability capability) {
    const Row* row = findRow(capability);
    return row ? std::optional(row->feature) : std::nullopt;
}

}  // namespace dxlens::spirv
