#include "core/dxil/signature_access.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_inputs.h"
#include "core/spirv/stage_outputs.h"

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

/// In sixteenths of a pixel, of which only the low four bits count.
Id snappedOffset(Emitter& code, Ids steps) {
    for (Id& step : steps) {
        const Id extended = code.signExtend(step, 4);
        step = code.apply(spv::OpFMul, {code.op(spv::OpConvertSToF, code.floatType(), {extended}), code.f32(1 / 16.0)});
    }
    return code.vector(steps);
}

Id readRow(Context& context, const Call& call, SignatureScalar scalar) {
    Emitter& code = context.code;
    switch (call.op) {
    case DxOp::EvalCentroid: return interpolateInput(context, scalar, GLSLstd450InterpolateAtCentroid, 0);
    case DxOp::EvalSampleIndex:
        return interpolateInput(context, scalar, GLSLstd450InterpolateAtSample, call[Role::Sample]);
    case DxOp::EvalSnapped:
        return interpolateInput(context, scalar, GLSLstd450InterpolateAtOffset,
                                snappedOffset(code, call.range(Role::PixelOffset, 2)));
    case DxOp::LoadInput:
    case DxOp::LoadOutputControlPoint:
    case DxOp::LoadPatchConstant:
    case DxOp::AttributeAtVertex: break;
    default: refuseOperation(call); return code.u32(0);
    }
    const Id vertex = call.has(Role::Vertex) ? call[Role::Vertex] : code.u32(0);
    const bool isOwnOutput = context.isStage(dxil::Stage::Hull) && scalar.kind != dxil::SignatureKind::Input;
    return isOwnOutput ? readOutput(context, scalar, vertex) : readInput(context, scalar, vertex);
}

Id read(Context& context, const Call& call, SignatureScalar scalar, bool isRowComputed) {
    Emitter& code = context.code;
    if (!isRowComputed)
        return code.fromWord(readRow(context, call, scalar), call.resultType());
    Ids rows;
    for (scalar.row = 0; scalar.row < scalar.in(context.entry).rows; ++scalar.row)
        rows.push_back(code.fromWord(readRow(context, call, scalar), call.resultType()));
    return code.pick(rows, call[Role::Row]);
}

void write(Context& context, const Call& call, SignatureScalar scalar, bool isRowComputed) {
    Emitter& code = context.code;
    const dxil::SignatureElement& element = scalar.in(context.entry);
    const Id word = code.toWord(call[Role::Value], element.type == dxil::ComponentType::I16);
    const Id index = call.has(Role::Vertex) ? call[Role::Vertex]
                     : context.isStage(dxil::Stage::Hull)
                         ? context.loadBuiltIn(spv::BuiltInInvocationId, code.uintType())
                         : code.u32(0);
    const bool isMeshPosition = context.isStage(dxil::Stage::Mesh) && element.kind == dxil::SemanticKind::Position &&
                                scalar.kind == dxil::SignatureKind::Output;
    if (!isRowComputed) {
        (isMeshPosition ? holdMeshPosition : writeOutput)(context, scalar, index, word);
        return;
    }
    storeHeldPosition(context);
    for (scalar.row = 0; scalar.row < element.rows; ++scalar.row)
        code.branch(code.equals(call[Role::Row], scalar.row), [&] { writeOutput(context, scalar, index, word); });
}

}  // namespace

Ids emitSignatureAccess(Context& context, const Call& call) {
    if (&call.owner != &context.shader) {
        context.refuse("{} in a function of another library has no signature", infoOf(call.op).name);
        return {};
    }
    const dxil::SignatureAccess access = *dxil::signatureAccess(context.shader.module, call.id, context.entry.stage);
    const SignatureScalar scalar = {access.signature, access.element, access.row.value_or(0), access.col};
    // The loader's checks do not reach the functions that only a constructor or another library calls.
    const dxil::Signature& signature = context.entry.signature(scalar.kind);
    if (scalar.element >= signature.size() || scalar.row >= signature[scalar.element].rows ||
        scalar.col >= signature[scalar.element].cols) {
        context.refuse("{} reaches outside the {} signature", infoOf(call.op).name, nameOf(scalar.kind));
        return {};
    }
    if (!access.isStore())
        return {read(context, call, scalar, !access.row)};
    write(context, call, scalar, !access.row);
    return {};
}

}  // namespace dxlens::spirv
