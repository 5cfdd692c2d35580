#pragma once

#include <cstdint>
#include <string_view>

// Every enumeration here has DXIL's own numbers.
namespace dxlens::dxil {

// clang-format off
enum class Stage : uint8_t {
    Pixel, Vertex, Geometry, Hull, Domain, Compute, Library,
    RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable,
    Mesh, Amplification, Node,
};

enum class ComponentType : uint8_t {
    Invalid, I1, I16, U16, I32, U32, I64, U64, F16, F32, F64,
    SNormF16, UNormF16, SNormF32, UNormF32, SNormF64, UNormF64, PackedS8x32, PackedU8x32,
};

enum class SemanticKind : uint8_t {
    Arbitrary, VertexID, InstanceID, Position, RenderTargetArrayIndex, ViewportArrayIndex, ClipDistance, CullDistance,
    OutputControlPointID, DomainLocation, PrimitiveID, GSInstanceID, SampleIndex, IsFrontFace, Coverage, InnerCoverage,
    Target, Depth, DepthLessEqual, DepthGreaterEqual, StencilRef, DispatchThreadID, GroupID, GroupIndex, GroupThreadID,
    TessFactor, InsideTessFactor, ViewID, Barycentrics, ShadingRate, CullPrimitive, StartVertexLocation,
    StartInstanceLocation,
};

enum class Interpolation : uint8_t {
    Undefined, Constant, Linear, Centroid, NoPerspective, NoPerspectiveCentroid, Sample, NoPerspectiveSample, Invalid,
};

enum class ResourceKind : uint8_t {
    Invalid, Texture1D, Texture2D, Texture2DMS, Texture3D, TextureCube, Texture1DArray, Texture2DArray,
    Texture2DMSArray, TextureCubeArray, TypedBuffer, RawBuffer, StructuredBuffer, CBuffer, Sampler, TBuffer,
    AccelerationStructure, FeedbackTexture2D, FeedbackTexture2DArray,
};
// clang-format on

enum class ResourceClass : uint8_t { Srv, Uav, Cbv, Sampler };
enum class SamplerKind : uint8_t { Default, Comparison, Mono };
enum class TessDomain : uint8_t { Undefined, Isoline, Triangle, Quad };
enum class TessPartitioning : uint8_t { Undefined, Integer, Pow2, FractionalOdd, FractionalEven };
enum class TessOutput : uint8_t { Undefined, Point, Line, TriangleCw, TriangleCcw };
enum class MeshTopology : uint8_t { Undefined, Line, Triangle };
enum class OutputTopology : uint8_t { Undefined, PointList, LineList, LineStrip, TriangleList, TriangleStrip };

enum class InputPrimitive : uint8_t {
    Undefined,
    Point,
    Line,
    Triangle,
    LineAdjacency = 6,
    TriangleAdjacency,
    Patch1,
    Patch32 = 39,
};

/// The bits of a module's shader flags. The SFI0 part numbers them differently.
enum class ShaderFlag : uint8_t {
    // clang-format off
    DisableOptimizations, DisableMathRefactoring, Doubles, ForceEarlyDepthStencil, RawAndStructuredBuffers,
    LowPrecision, DoubleExtensions, Msad, AllResourcesBound, ViewportAndRenderTargetIndex, InnerCoverage, StencilRef,
    TiledResources, TypedUavLoadFormats, Level9ComparisonFiltering, SixtyFourUavs, UavsAtEveryStage,
    RawAndStructuredInShaderModel4, RasterizerOrderedViews, WaveOps, Int64Ops, ViewId, Barycentrics,
    NativeLowPrecision, ShadingRate, RaytracingTier11, SamplerFeedback, AtomicInt64OnTypedResource,
    AtomicInt64OnGroupShared, DerivativesInMeshAndAmplification, ResourceHeapIndexing, SamplerHeapIndexing,
    AtomicInt64OnHeapResource, ResourcesMayNotAlias, AdvancedTextureOps, WriteableMsaaTextures, Reserved,
    SampleCmpGradientOrBias, ExtendedCommandInfo, UsesDerivatives, RequiresGroup,
    // clang-format on
};

constexpr uint64_t maskOf(ShaderFlag flag) {
    return uint64_t{1} << static_cast<unsigned>(flag);
}

constexpr bool isRayTracing(Stage stage) {
    return stage >= Stage::RayGeneration && stage <= Stage::Callable;
}

constexpr bool isTexture(ResourceKind kind) {
    return (kind >= ResourceKind::Texture1D && kind <= ResourceKind::TextureCubeArray) ||
           kind >= ResourceKind::FeedbackTexture2D;
}

/// As in HLSL's [shader("...")]: "vertex", "closesthit"; and "library".
std::string_view nameOf(Stage stage);
/// "VS", "LIB", "CHIT".
std::string_view abbreviationOf(Stage stage);
/// The HLSL scalar: "float", "uint16_t".
std::string_view nameOf(ComponentType type);
/// "SV_Position"; empty for Arbitrary.
std::string_view nameOf(SemanticKind kind);
/// The HLSL modifiers: "nointerpolation", "noperspective sample"; "none" for Undefined.
std::string_view nameOf(Interpolation mode);
/// "srv", "uav", "cbv" or "sampler".
std::string_view nameOf(ResourceClass resourceClass);
/// "Texture2D", "StructuredBuffer".
std::string_view nameOf(ResourceKind kind);
/// "isoline", "tri" or "quad".
std::string_view nameOf(TessDomain domain);
std::string_view nameOf(TessPartitioning partitioning);
std::string_view nameOf(TessOutput output);
/// "points", "line strip"; "none" for Undefined.
std::string_view nameOf(OutputTopology topology);
/// "lines" or "triangles"; "none" for Undefined.
std::string_view nameOf(MeshTopology topology);

/// 't', 'u', 'b' or 's'.
char registerLetter(ResourceClass resourceClass);
uint32_t bitWidth(ComponentType type);
bool isFloat(ComponentType type);
uint32_t vertexCount(InputPrimitive primitive);

}  // namespace dxlens::dxil
