#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

#include <string>

// The parts that D3D12 links stages by: ISG1, OSG1 and PSG1, and the older ISGN, OSGN, OSG5 and PCSG.
namespace dxlens::container {

/// Numbered as D3D_NAME.
enum class SystemValue : uint32_t {
    // clang-format off
    None, Position, ClipDistance, CullDistance, RenderTargetArrayIndex, ViewportArrayIndex, VertexId, PrimitiveId,
    InstanceId, IsFrontFace, SampleIndex, QuadEdgeFactor, QuadInsideFactor, TriangleEdgeFactor, TriangleInsideFactor,
    LineDetailFactor, LineDensityFactor,
    Barycentrics = 23, ShadingRate, CullPrimitive,
    Target = 64, Depth, Coverage, DepthGreaterEqual, DepthLessEqual, StencilRef, InnerCoverage,
    // clang-format on
};

/// Numbered as D3D_REGISTER_COMPONENT_TYPE.
enum class RegisterType : uint32_t { Unknown, U32, I32, F32, U16, I16, F16, U64, I64, F64 };

/// Numbered as D3D_MIN_PRECISION.
enum class MinPrecision : uint32_t { Default, F16, F10, I16 = 4, U16 };

/// One register of one element. Its enumerations may hold numbers that have no name.
struct SignatureRow {
    static constexpr uint32_t kNoRegister = ~0U;

    std::string semantic;
    uint32_t semanticIndex = 0;
    uint32_t stream = 0;
    SystemValue systemValue = SystemValue::None;
    RegisterType type = RegisterType::Unknown;
    uint32_t row = 0;
    uint8_t mask = 0;
    uint8_t accessMask = 0;  ///< the columns that an input always reads, or that an output never writes
    MinPrecision minPrecision = MinPrecision::Default;

    friend auto operator<=>(const SignatureRow&, const SignatureRow&) = default;
};

bool isSignaturePart(std::string_view name);

/// The part's name decides the layout.
Expected<std::vector<SignatureRow>> readSignaturePart(std::string_view name, Bytes part);

/// An ISG1, OSG1 or PSG1 part from the rows of each element. Before validator 1.7 a part was not compact: it had no
/// padding, and each element that is no system value had its own copy of its name.
ByteBuffer writeSignaturePart(std::span<const std::vector<SignatureRow>> elements, bool isCompact);

}  // namespace dxlens::container
