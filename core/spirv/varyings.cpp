#include "core/spirv/varyings.h"

namespace dxlens::spirv {
namespace {

using dxil::Interpolation;

void decorateInterpolation(Emitter& code, Id variable, Interpolation mode, const Link& link) {
    if (link.type != Link::Type::Float) {
        code.decorate(variable, spv::DecorationFlat);
        return;
    }
    if (!link.isScaledByW && isNoPerspective(mode))
        code.decorate(variable, spv::DecorationNoPerspective);
    if (isCentroid(mode))
        code.decorate(variable, spv::DecorationCentroid);
    if (mode == Interpolation::Sample || mode == Interpolation::NoPerspectiveSample) {
        code.require(spv::CapabilitySampleRateShading);
        code.decorate(variable, spv::DecorationSample);
    }
}

Id declare(Context& context, spv::StorageClass storage, SignatureScalar scalar, const Link& link, uint32_t vertices) {
    Emitter& code = context.code;
    const dxil::SignatureElement& element = scalar.in(context.entry);
    const bool isInput = storage == spv::StorageClassInput;
    const Id type = link.type == Link::Type::Float    ? code.floatType()
                    : link.type == Link::Type::Signed ? code.intType()
                                                      : code.uintType();
    const Id variable = context.addVariable(
        storage, vertices ? code.arrayType(type, vertices) : type,
        text("{}.{}{}.{}", isInput ? "in" : "out", element.semantic, element.indices[scalar.row], "xyzw"[scalar.col]));
    code.decorate(variable, spv::DecorationLocation, {link.location});
    if (link.component != 0)
        code.decorate(variable, spv::DecorationComponent, {link.component});
    if (link.isPerPatch)
        code.decorate(variable, spv::DecorationPatch);
    if (link.isPerPrimitive) {
        code.require(spv::CapabilityMeshShadingEXT);
        code.decorate(variable, spv::DecorationPerPrimitiveEXT);
    }
    if (element.stream != 0) {
        code.require(spv::CapabilityGeometryStreams);
        code.decorate(variable, spv::DecorationStream, {element.stream});
    }
    if (isInput && context.isStage(dxil::Stage::Pixel)) {
        if (vertices) {
            code.require(spv::CapabilityFragmentBarycentricKHR);
            code.decorate(variable, spv::DecorationPerVertexKHR);
        } else {
            decorateInterpolation(code, variable, element.interpolation, link);
        }
    }
    if (!isInput && link.isScaledByW)
        context.outputsScaledByW.push_back(variable);
    return variable;
}

}  // namespace

Id varying(Context& context, spv::StorageClass storage, SignatureScalar scalar, const Link& link, uint32_t vertices) {
    const uint64_t key =
        uint64_t{link.location} << 32 | (link.isPerPatch ? 1U << 16 : 0) | link.component << 8 | storage;
    return context.variable(VariableKind::Varying, key,
                            [&] { return declare(context, storage, scalar, link, vertices); });
}

}  // namespace dxlens::spirv
