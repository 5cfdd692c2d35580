#include "core/spirv/stage_inputs.h"

#include "core/spirv/varyings.h"

namespace dxlens::spirv {
namespace {

using dxil::SemanticKind;
using dxil::Stage;

uint32_t verticesOf(const Context& context, SignatureScalar scalar) {
    if (scalar.kind == dxil::SignatureKind::PatchConstant)
        return 0;
    switch (context.entry.stage) {
    case Stage::Hull:
    case Stage::Domain: return dxil::kMaxControlPoints;
    case Stage::Geometry: return std::max(vertexCount(context.entry.geometry.input), 1U);
    case Stage::Pixel: return context.perVertexInputs.contains(scalar.element) ? 3 : 0;
    default: return 0;
    }
}

Id fragmentCoordinate(Context& context, uint32_t component) {
    Emitter& code = context.code;
    return code.extract(context.loadBuiltIn(spv::BuiltInFragCoord, code.vectorType(code.floatType(), 4)), component);
}

Id barycentrics(Context& context, dxil::Interpolation mode) {
    Emitter& code = context.code;
    code.require(spv::CapabilityFragmentBarycentricKHR);
    llvm::SmallVector<spv::Decoration, 1> decorations;
    if (isCentroid(mode))
        decorations.push_back(spv::DecorationCentroid);
    return context.builtIn(isNoPerspective(mode) ? spv::BuiltInBaryCoordNoPerspKHR : spv::BuiltInBaryCoordKHR,
                           spv::StorageClassInput, code.vectorType(code.floatType(), 3), decorations);
}

/// Zero for an input that neither Vulkan nor the previous stage supplies.
Id readSystemValue(Context& context, SignatureScalar scalar) {
    Emitter& code = context.code;
    const dxil::SignatureElement& element = scalar.in(context.entry);
    if (context.isStage(Stage::Vertex) && element.kind == SemanticKind::VertexID)
        return context.loadBuiltIn(spv::BuiltInVertexIndex, code.uintType());
    if (context.isStage(Stage::Vertex) && element.kind == SemanticKind::InstanceID)
        return context.loadBuiltIn(spv::BuiltInInstanceIndex, code.uintType());
    if (!context.isStage(Stage::Pixel))
        return code.u32(0);
    switch (element.kind) {
    case SemanticKind::Position: {
        const Id value = fragmentCoordinate(context, scalar.col);
        return scalar.col == 3 ? code.apply(spv::OpFDiv, {code.f32(1), value}) : value;
    }
    case SemanticKind::PrimitiveID: return primitiveId(context);
    case SemanticKind::SampleIndex: return sampleIndex(context);
    case SemanticKind::IsFrontFace: {
        const Id isFront = context.loadBuiltIn(spv::BuiltInFrontFacing, code.boolType());
        const Id allOnes = code.u32(~0U);
        return code.select(isFront, allOnes, code.u32(0));
    }
    case SemanticKind::Barycentrics:
        return code.extract(code.load(barycentrics(context, element.interpolation)), scalar.col % 3);
    case SemanticKind::ShadingRate:
        code.require(spv::CapabilityFragmentShadingRateKHR);
        return context.loadBuiltIn(spv::BuiltInShadingRateKHR, code.uintType());
    default: return code.u32(0);
    }
}

Id interpolate(Context& context, GLSLstd450 instruction, Id variable, Id place) {
    Emitter& code = context.code;
    code.require(spv::CapabilityInterpolationFunction);
    context.state.features.insert(Feature::SampleRateShading);
    return code.glsl(instruction, place ? Ids{variable, place} : Ids{variable}, code.partOf(code.typeOf(variable)));
}

/// 1/w is linear on the screen, so its derivatives give it at any offset.
Id inverseWAt(Context& context, Id offset) {
    Emitter& code = context.code;
    const Id atCentre = fragmentCoordinate(context, 3);
    if (!offset)
        return atCentre;
    const Id slope = code.vector({code.apply(spv::OpDPdx, {atCentre}), code.apply(spv::OpDPdy, {atCentre})});
    return code.apply(spv::OpFAdd, {atCentre, code.op(spv::OpDot, code.floatType(), {slope, offset})});
}

}  // namespace

Id readInput(Context& context, SignatureScalar scalar, Id vertex) {
    Emitter& code = context.code;
    const std::optional<Link> link = linkOfInput(context.entry, context.options, scalar);
    if (!link)
        return readSystemValue(context, scalar);
    const uint32_t vertices = verticesOf(context, scalar);
    Id pointer = varying(context, spv::StorageClassInput, scalar, *link, vertices);
    // Without the limit, lavapipe aborts on a control-point index that comes straight from an input.
    if (vertices)
        pointer = code.element(pointer, {code.atMost(vertex, vertices - 1)});
    const Id value = code.load(pointer);
    return link->isScaledByW ? code.apply(spv::OpFMul, {value, inverseWAt(context, 0)}) : value;
}

Id interpolateInput(Context& context, SignatureScalar scalar, GLSLstd450 instruction, Id place) {
    Emitter& code = context.code;
    const dxil::SignatureElement& element = scalar.in(context.entry);
    if (element.kind == SemanticKind::Barycentrics) {
        const Id weights = interpolate(context, instruction, barycentrics(context, element.interpolation), place);
        return code.extract(weights, scalar.col % 3);
    }
    const std::optional<Link> link = linkOfInput(context.entry, context.options, scalar);
    if (!link || link->type != Link::Type::Float || verticesOf(context, scalar))
        return readInput(context, scalar, code.u32(0));
    const Id value =
        interpolate(context, instruction, varying(context, spv::StorageClassInput, scalar, *link, 0), place);
    if (!link->isScaledByW)
        return value;
    return code.apply(spv::OpFMul,
                      {value, inverseWAt(context, instruction == GLSLstd450InterpolateAtOffset ? place : 0)});
}

Id primitiveId(Context& context) {
    Emitter& code = context.code;
    const dxil::EntryPoint* previous = context.options.previous;
    if (previous && previous->stage == Stage::Mesh) {
        code.require(spv::CapabilityMeshShadingEXT);
        return code.load(context.builtIn(spv::BuiltInPrimitiveId, spv::StorageClassInput, code.uintType(),
                                         {spv::DecorationFlat, spv::DecorationPerPrimitiveEXT}));
    }
    if (context.isStage(Stage::Pixel))
        code.require(spv::CapabilityGeometry);
    return context.loadBuiltIn(spv::BuiltInPrimitiveId, code.uintType());
}

Id sampleIndex(Context& context) {
    context.code.require(spv::CapabilitySampleRateShading);
    return context.loadBuiltIn(spv::BuiltInSampleId, context.code.uintType());
}

}  // namespace dxlens::spirv
