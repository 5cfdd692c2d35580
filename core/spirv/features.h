#pragma once

#include <cstdint>
#include <string_view>

namespace dxlens::spirv {

/// What a module can need from a Vulkan 1.3 device: a feature or a property, or for Subgroup* a bit of
/// `subgroupSupportedOperations`. What every such device has is left out, but must still be enabled:
/// bufferDeviceAddress, multiview, shaderDemoteToHelperInvocation.
enum class Feature : uint8_t {
    // clang-format off
    ShaderInt64, ShaderInt16, ShaderFloat16, ShaderFloat64, StorageBuffer16BitAccess,
    ShaderBufferInt64Atomics, ShaderSharedInt64Atomics, ShaderImageInt64Atomics,
    RuntimeDescriptorArray, ShaderSampledImageArrayNonUniformIndexing, ShaderStorageImageArrayNonUniformIndexing,
    ShaderStorageImageReadWithoutFormat, ShaderStorageImageWriteWithoutFormat, ShaderStorageImageMultisample,
    ImageCubeArray, ShaderImageGatherExtended, ShaderResourceMinLod,
    GeometryShader, GeometryStreams, TessellationShader, ShaderTessellationAndGeometryPointSize,
    ShaderClipDistance, ShaderCullDistance, MultiViewport, ShaderOutputLayer, ShaderOutputViewportIndex,
    SampleRateShading, ShaderDrawParameters, FragmentShaderBarycentric, FragmentShaderPixelInterlock,
    PrimitiveFragmentShadingRate, ShaderStencilExport, FullyCoveredFragmentShaderInputVariable,
    ComputeDerivativeGroupQuads, ComputeDerivativeGroupLinear,
    SubgroupVote, SubgroupArithmetic, SubgroupBallot, SubgroupShuffle, SubgroupQuad,
    MeshShader, RayTracingPipeline, RayQuery, RayTraversalPrimitiveCulling,
    ShaderDenormPreserveFloat16, ShaderDenormPreserveFloat32, ShaderDenormPreserveFloat64,
    ShaderDenormFlushToZeroFloat32,
    ShaderSignedZeroInfNanPreserveFloat16, ShaderSignedZeroInfNanPreserveFloat64, Maintenance8,
    RobustBufferAccess2, ShaderMaximalReconvergence, VertexPipelineStoresAndAtomics, FragmentStoresAndAtomics,
    TaskShader, MeshAndTaskShaderDerivatives, QuadOperationsInAllStages, ShaderSignedZeroInfNanPreserveFloat32,
    // clang-format on
};

/// Vulkan's own name: "shaderInt64", "VK_SUBGROUP_FEATURE_QUAD_BIT", "VK_EXT_shader_stencil_export".
std::string_view nameOf(Feature feature);

}  // namespace dxlens::spirv
