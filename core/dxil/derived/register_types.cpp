#include "core/dxil/derived/register_types.h"

#include <algorithm>

namespace dxlens::dxil {
namespace {

using container::MinPrecision;
using container::RegisterType;
using container::SystemValue;

struct SystemValueName {
    SystemValue value;
    SemanticKind kind;
    TessDomain domain = TessDomain::Undefined;
};

constexpr SystemValueName kSystemValues[] = {
    {SystemValue::Position, SemanticKind::Position},
    {SystemValue::ClipDistance, SemanticKind::ClipDistance},
    {SystemValue::CullDistance, SemanticKind::CullDistance},
    {SystemValue::RenderTargetArrayIndex, SemanticKind::RenderTargetArrayIndex},
    {SystemValue::ViewportArrayIndex, SemanticKind::ViewportArrayIndex},
    {SystemValue::VertexId, SemanticKind::VertexID},
    {SystemValue::PrimitiveId, SemanticKind::PrimitiveID},
    {SystemValue::InstanceId, SemanticKind::InstanceID},
    {SystemValue::IsFrontFace, SemanticKind::IsFrontFace},
    {SystemValue::SampleIndex, SemanticKind::SampleIndex},
    {SystemValue::QuadEdgeFactor, SemanticKind::TessFactor, TessDomain::Quad},
    {SystemValue::QuadInsideFactor, SemanticKind::InsideTessFactor, TessDomain::Quad},
    {SystemValue::TriangleEdgeFactor, SemanticKind::TessFactor, TessDomain::Triangle},
    {SystemValue::TriangleInsideFactor, SemanticKind::InsideTessFactor, TessDomain::Triangle},
    {SystemValue::LineDensityFactor, SemanticKind::TessFactor, TessDomain::Isoline},
    {SystemValue::LineDetailFactor, SemanticKind::TessFactor, TessDomain::Isoline},
    {SystemValue::Barycentrics, SemanticKind::Barycentrics},
    {SystemValue::ShadingRate, SemanticKind::ShadingRate},
    {SystemValue::CullPrimitive, SemanticKind::CullPrimitive},
    {SystemValue::Target, SemanticKind::Target},
    {SystemValue::Depth, SemanticKind::Depth},
    {SystemValue::Coverage, SemanticKind::Coverage},
    {SystemValue::DepthGreaterEqual, SemanticKind::DepthGreaterEqual},
    {SystemValue::DepthLessEqual, SemanticKind::DepthLessEqual},
    {SystemValue::StencilRef, SemanticKind::StencilRef},
    {SystemValue::InnerCoverage, SemanticKind::InnerCoverage},
};

struct TypeName {
    ComponentType type;
    RegisterType registerType;
    MinPrecision precision = MinPrecision::Default;
};

constexpr TypeName kTypes[] = {
    {ComponentType::F32, RegisterType::F32},
    {ComponentType::U32, RegisterType::U32},
    {ComponentType::I32, RegisterType::I32},
    {ComponentType::I1, RegisterType::U32},
    {ComponentType::F16, RegisterType::F16, MinPrecision::F16},
    {ComponentType::U16, RegisterType::U16, MinPrecision::U16},
    {ComponentType::I16, RegisterType::I16, MinPrecision::I16},
    {ComponentType::F64, RegisterType::F64},
    {ComponentType::U64, RegisterType::U64},
    {ComponentType::I64, RegisterType::I64},
};

SystemValueName find(SystemValue value) {
    const auto* found = std::ranges::find(kSystemValues, value, &SystemValueName::value);
    return found != std::end(kSystemValues) ? *found : SystemValueName{value, SemanticKind::Arbitrary};
}

TypeName find(ComponentType type) {
    const auto* found = std::ranges::find(kTypes, type, &TypeName::type);
    return found != std::end(kTypes) ? *found : TypeName{type, RegisterType::Unknown};
}

}  // namespace

SystemValue systemValueOf(SemanticKind kind, TessDomain domain, uint32_t row) {
    for (const SystemValueName& name : kSystemValues)
        if (name.kind == kind && (name.domain == TessDomain::Undefined || name.domain == domain))
            return name.value == SystemValue::LineDensityFactor && row > 0 ? SystemValue::LineDetailFactor : name.value;
    return SystemValue::None;
}

SemanticKind semanticKindOf(SystemValue value) {
    return find(value).kind;
}

RegisterType registerTypeOf(ComponentType type) {
    return find(type).registerType;
}

MinPrecision minPrecisionOf(ComponentType type) {
    return find(type).precision;
}

ComponentType componentTypeOf(RegisterType type, MinPrecision precision) {
    for (const TypeName& name : kTypes)
        if (precision == MinPrecision::Default ? name.registerType == type : name.precision == precision)
            return name.type;
    return precision == MinPrecision::F10 ? ComponentType::F16 : ComponentType::U32;
}

}  // namespace dxlens::dxil
