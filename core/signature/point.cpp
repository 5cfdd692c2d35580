#include "core/signature/point.h"

#include "core/support/text.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::signature {
namespace {

using dxil::SemanticKind;
using enum Point;

using PointSet = uint32_t;

constexpr PointSet setOf(std::initializer_list<Point> points) {
    PointSet set = 0;
    for (const Point point : points)
        set |= 1U << static_cast<unsigned>(point);
    return set;
}

constexpr bool contains(PointSet set, Point point) {
    return (set & setOf({point})) != 0;
}

constexpr PointSet kVertexPoints = setOf({VSOut, HSCPIn, HSCPOut, DSCPIn, DSOut, GSVIn, GSOut, PSIn});
constexpr PointSet kPatchPoints = setOf({PCOut, DSIn});
constexpr PointSet kThreadPoints = setOf({CSIn, MSIn, ASIn});
/// Where the names of the rasterizer's system values are plain names.
constexpr PointSet kPlainPoints = kPatchPoints | setOf({VSIn});

struct Meaning {
    SemanticKind kind;
    Interpretation interpretation;
    PointSet points;
};

constexpr Meaning kMeanings[] = {
    {SemanticKind::Arbitrary, Interpretation::Arbitrary, kPlainPoints | kVertexPoints | setOf({MSOut, MSPOut})},
    {SemanticKind::Position, Interpretation::SystemValue, kVertexPoints | setOf({MSOut})},
    {SemanticKind::Position, Interpretation::Arbitrary, kPlainPoints},
    {SemanticKind::Target, Interpretation::Target, setOf({PSOut})},
    {SemanticKind::VertexID, Interpretation::SystemValue, setOf({VSIn})},
    {SemanticKind::InstanceID, Interpretation::SystemValue, setOf({VSIn})},
    {SemanticKind::InstanceID, Interpretation::Arbitrary, kVertexPoints},
    {SemanticKind::RenderTargetArrayIndex, Interpretation::SystemValue, kVertexPoints | setOf({MSPOut})},
    {SemanticKind::RenderTargetArrayIndex, Interpretation::Arbitrary, kPlainPoints},
    {SemanticKind::ViewportArrayIndex, Interpretation::SystemValue, kVertexPoints | setOf({MSPOut})},
    {SemanticKind::ViewportArrayIndex, Interpretation::Arbitrary, kPlainPoints},
    {SemanticKind::ClipDistance, Interpretation::ClipCull, kVertexPoints | setOf({MSOut})},
    {SemanticKind::ClipDistance, Interpretation::Arbitrary, kPlainPoints},
    {SemanticKind::CullDistance, Interpretation::ClipCull, kVertexPoints | setOf({MSOut})},
    {SemanticKind::CullDistance, Interpretation::Arbitrary, kPlainPoints},
    {SemanticKind::OutputControlPointID, Interpretation::NotInSignature, setOf({HSIn})},
    {SemanticKind::DomainLocation, Interpretation::NotInSignature, setOf({DSIn})},
    {SemanticKind::GSInstanceID, Interpretation::NotInSignature, setOf({GSIn})},
    {SemanticKind::PrimitiveID, Interpretation::SystemGenerated, setOf({GSOut, PSIn})},
    {SemanticKind::PrimitiveID, Interpretation::SystemValue, setOf({MSPOut})},
    {SemanticKind::PrimitiveID, Interpretation::Shadow, setOf({GSIn, GSVIn})},
    {SemanticKind::PrimitiveID, Interpretation::NotInSignature, setOf({PCIn, HSIn, DSIn})},
    {SemanticKind::SampleIndex, Interpretation::Shadow, setOf({PSIn})},
    {SemanticKind::IsFrontFace, Interpretation::SystemGenerated, setOf({GSOut, PSIn})},
    {SemanticKind::Coverage, Interpretation::NotInSignature, setOf({PSIn})},
    {SemanticKind::Coverage, Interpretation::NotPacked, setOf({PSOut})},
    {SemanticKind::InnerCoverage, Interpretation::NotInSignature, setOf({PSIn})},
    {SemanticKind::Depth, Interpretation::NotPacked, setOf({PSOut})},
    {SemanticKind::DepthLessEqual, Interpretation::NotPacked, setOf({PSOut})},
    {SemanticKind::DepthGreaterEqual, Interpretation::NotPacked, setOf({PSOut})},
    {SemanticKind::StencilRef, Interpretation::NotPacked, setOf({PSOut})},
    {SemanticKind::DispatchThreadID, Interpretation::NotInSignature, kThreadPoints},
    {SemanticKind::GroupID, Interpretation::NotInSignature, kThreadPoints},
    {SemanticKind::GroupIndex, Interpretation::NotInSignature, kThreadPoints},
    {SemanticKind::GroupThreadID, Interpretation::NotInSignature, kThreadPoints},
    {SemanticKind::TessFactor, Interpretation::TessFactor, kPatchPoints},
    {SemanticKind::InsideTessFactor, Interpretation::TessFactor, kPatchPoints},
    {SemanticKind::ViewID, Interpretation::NotInSignature, setOf({VSIn, PCIn, HSIn, DSIn, GSIn, PSIn, MSIn})},
    {SemanticKind::Barycentrics, Interpretation::NotPacked, setOf({PSIn})},
    {SemanticKind::ShadingRate, Interpretation::SystemValue, kVertexPoints | setOf({MSPOut})},
    {SemanticKind::CullPrimitive, Interpretation::NotPacked, setOf({MSPOut})},
    {SemanticKind::CullPrimitive, Interpretation::NotInSignature, setOf({PSIn})},
    {SemanticKind::StartVertexLocation, Interpretation::NotInSignature, setOf({VSIn})},
    {SemanticKind::StartInstanceLocation, Interpretation::NotInSignature, setOf({VSIn})},
};

std::array<Point, 3> pointsOf(dxil::Stage stage) {
    switch (stage) {
    case dxil::Stage::Vertex: return {VSIn, VSOut, None};
    case dxil::Stage::Hull: return {HSCPIn, HSCPOut, PCOut};
    case dxil::Stage::Domain: return {DSCPIn, DSOut, DSIn};
    case dxil::Stage::Geometry: return {GSVIn, GSOut, None};
    case dxil::Stage::Pixel: return {PSIn, PSOut, None};
    case dxil::Stage::Compute: return {CSIn, None, None};
    case dxil::Stage::Mesh: return {MSIn, MSOut, MSPOut};
    case dxil::Stage::Amplification: return {ASIn, None, None};
    default: return {None, None, None};
    }
}

}  // namespace

Point pointOf(dxil::Stage stage, dxil::SignatureKind kind) {
    return pointsOf(stage)[static_cast<size_t>(kind)];
}

Site siteOf(const dxil::Shader& shader, const dxil::EntryPoint& entry, dxil::SignatureKind kind) {
    return {pointOf(entry.stage, kind), shader.has(dxil::ShaderFlag::NativeLowPrecision)};
}

PackingKind packingKindOf(Point point) {
    if (contains(kVertexPoints | setOf({MSOut, MSPOut}), point))
        return PackingKind::Vertex;
    if (contains(kPatchPoints, point))
        return PackingKind::PatchConstant;
    if (point == VSIn)
        return PackingKind::InputAssembler;
    return point == PSOut ? PackingKind::Target : PackingKind::None;
}

bool isOutput(Point point) {
    return contains(setOf({VSOut, HSCPOut, PCOut, DSOut, GSOut, PSOut, MSOut, MSPOut}), point);
}

bool passesThrough(const dxil::EntryPoint& entry) {
    return entry.stage == dxil::Stage::Hull && !entry.function;
}

Interpretation interpretationOf(SemanticKind kind, Point point) {
    for (const Meaning& meaning : kMeanings)
        if (meaning.kind == kind && contains(meaning.points, point))
            return meaning.interpretation;
    return Interpretation::Illegal;
}

std::optional<SemanticKind> semanticKindOf(std::string_view name) {
    if (!llvm::StringRef(name).starts_with_insensitive("SV_"))
        return SemanticKind::Arbitrary;
    for (const Meaning& meaning : kMeanings)
        if (equalsIgnoringCase(name, dxil::nameOf(meaning.kind)))
            return meaning.kind;
    return std::nullopt;
}

dxil::Interpolation storedMode(const dxil::SignatureElement& element, dxil::Interpolation declared, Point point) {
    using enum dxil::Interpolation;
    if (packingKindOf(point) != PackingKind::Vertex)
        return Undefined;
    if (point == MSPOut || !dxil::isFloat(element.type))
        return Constant;
    const bool isPosition = element.kind == SemanticKind::Position;
    switch (declared) {
    case Undefined:
    case Linear: return isPosition ? NoPerspective : Linear;
    case Centroid: return isPosition ? NoPerspectiveCentroid : Centroid;
    case Sample: return isPosition ? NoPerspectiveSample : Sample;
    default: return declared;
    }
}

std::string_view nameOf(Point point) {
    static constexpr std::string_view kNames[] = {"VSIn",  "VSOut",  "PCIn",  "HSIn",  "HSCPIn", "HSCPOut", "PCOut",
                                                  "DSIn",  "DSCPIn", "DSOut", "GSVIn", "GSIn",   "GSOut",   "PSIn",
                                                  "PSOut", "CSIn",   "MSIn",  "MSOut", "MSPOut", "ASIn",    "none"};
    return kNames[static_cast<size_t>(point)];
}

std::string_view titleOf(Point point) {
    switch (point) {
    case HSCPIn:
    case DSCPIn: return "Input control points";
    case HSCPOut: return "Output control points";
    case PCOut:
    case DSIn: return "Patch constants";
    case MSOut: return "Vertex outputs";
    case MSPOut: return "Primitive outputs";
    case VSOut:
    case DSOut:
    case GSOut:
    case PSOut: return "Outputs";
    default: return "Inputs";
    }
}

std::string_view nameOf(Interpretation interpretation) {
    switch (interpretation) {
    case Interpretation::Illegal: return "not allowed here";
    case Interpretation::Arbitrary: return "user data";
    case Interpretation::SystemValue: return "system value";
    case Interpretation::SystemGenerated: return "system-generated value";
    case Interpretation::ClipCull: return "clip or cull distance";
    case Interpretation::TessFactor: return "tessellation factor";
    case Interpretation::Target: return "render target";
    case Interpretation::NotPacked: return "system value without a register";
    case Interpretation::Shadow:
    case Interpretation::NotInSignature: return "system value with an op of its own";
    }
    return {};
}

}  // namespace dxlens::signature
