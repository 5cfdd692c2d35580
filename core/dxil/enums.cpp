#include "core/dxil/enums.h"

#include <iterator>

namespace dxlens::dxil {
namespace {

template <class Enum, size_t kCount>
std::string_view pick(const std::string_view (&names)[kCount], Enum value) {
    const auto index = static_cast<size_t>(value);
    return index < kCount ? names[index] : "unknown";
}

}  // namespace

// clang-format off
std::string_view nameOf(Stage stage) {
    return pick({"pixel", "vertex", "geometry", "hull", "domain", "compute", "library", "raygeneration",
                 "intersection", "anyhit", "closesthit", "miss", "callable", "mesh", "amplification", "node"}, stage);
}

std::string_view abbreviationOf(Stage stage) {
    return pick({"PS", "VS", "GS", "HS", "DS", "CS", "LIB", "RGEN", "INT", "AHIT", "CHIT", "MISS", "CALL", "MS", "AS",
                 "NODE"}, stage);
}

std::string_view nameOf(ComponentType type) {
    return pick({"invalid", "bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float",
                 "double", "snorm half", "unorm half", "snorm float", "unorm float", "snorm double", "unorm double",
                 "int8_t4_packed", "uint8_t4_packed"}, type);
}

std::string_view nameOf(SemanticKind kind) {
    return pick({"", "SV_VertexID", "SV_InstanceID", "SV_Position", "SV_RenderTargetArrayIndex",
                 "SV_ViewportArrayIndex", "SV_ClipDistance", "SV_CullDistance", "SV_OutputControlPointID",
                 "SV_DomainLocation", "SV_PrimitiveID", "SV_GSInstanceID", "SV_SampleIndex", "SV_IsFrontFace",
                 "SV_Coverage", "SV_InnerCoverage", "SV_Target", "SV_Depth", "SV_DepthLessEqual",
                 "SV_DepthGreaterEqual", "SV_StencilRef", "SV_DispatchThreadID", "SV_GroupID", "SV_GroupIndex",
                 "SV_GroupThreadID", "SV_TessFactor", "SV_InsideTessFactor", "SV_ViewID", "SV_Barycentrics",
                 "SV_ShadingRate", "SV_CullPrimitive", "SV_StartVertexLocation", "SV_StartInstanceLocation"}, kind);
}

std::string_view nameOf(Interpolation mode) {
    return pick({"none", "nointerpolation", "linear", "centroid", "noperspective", "noperspective centroid", "sample",
                 "noperspective sample", "invalid"}, mode);
}

std::string_view nameOf(ResourceKind kind) {
    return pick({"invalid", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube", "Texture1DArray",
                 "Texture2DArray", "Texture2DMSArray", "TextureCubeArray", "Buffer", "ByteAddressBuffer",
                 "StructuredBuffer", "cbuffer", "SamplerState", "tbuffer", "RaytracingAccelerationStructure",
                 "FeedbackTexture2D", "FeedbackTexture2DArray"}, kind);
}
// clang-format on

std::string_view nameOf(ResourceClass resourceClass) {
    return pick({"srv", "uav", "cbv", "sampler"}, resourceClass);
}

std::string_view nameOf(TessDomain domain) {
    return pick({"undefined", "isoline", "tri", "quad"}, domain);
}

std::string_view nameOf(TessPartitioning partitioning) {
    return pick({"undefined", "integer", "pow2", "fractional_odd", "fractional_even"}, partitioning);
}

std::string_view nameOf(TessOutput output) {
    return pick({"undefined", "point", "line", "triangle_cw", "triangle_ccw"}, output);
}

std::string_view nameOf(OutputTopology topology) {
    return pick({"none", "points", "lines", "line strip", "triangles", "triangle strip"}, topology);
}

std::string_view nameOf(MeshTopology topology) {
    return pick({"none", "lines", "triangles"}, topology);
}

char registerLetter(ResourceClass resourceClass) {
    return pick({"t", "u", "b", "s"}, resourceClass).front();
}

uint32_t bitWidth(ComponentType type) {
    using enum ComponentType;
    switch (type) {
    case Invalid: return 0;
    case I1: return 1;
    case I16:
    case U16:
    case F16:
    case SNormF16:
    case UNormF16: return 16;
    case I64:
    case U64:
    case F64:
    case SNormF64:
    case UNormF64: return 64;
    default: return 32;
    }
}

bool isFloat(ComponentType type) {
    return type >= ComponentType::F16 && type <= ComponentType::UNormF64;
}

uint32_t vertexCount(InputPrimitive primitive) {
    const auto number = static_cast<uint32_t>(primitive);
    if (primitive >= InputPrimitive::Patch1)
        return number - static_cast<uint32_t>(InputPrimitive::Patch1) + 1;
    if (primitive == InputPrimitive::LineAdjacency)
        return 4;
    return primitive == InputPrimitive::TriangleAdjacency ? 6 : number;
}

}  // namespace dxlens::dxil
