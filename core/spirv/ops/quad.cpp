#include "core/spirv/ops/ops.h"

// What works on the 2 by 2 quads of pixels or threads: derivatives, reads across the quad, and discarding.
namespace dxlens::spirv {
namespace {

using dxil::DxOp;

Id derivative(Context& context, spv::Op op, Id value) {
    Emitter& code = context.code;
    requireQuads(context);
    code.require(spv::CapabilityDerivativeControl);
    return code.resize(code.apply(op, {code.resize(value, 32)}), code.widthOf(value));
}

Id acrossQuad(Context& context, spv::Op op, Id value, uint32_t selector) {
    Emitter& code = context.code;
    // Before shader model 6.6 a quad of a compute shader is any four consecutive lanes.
    const auto& threads = context.entry.threads;
    if (context.shader.shaderModel >= dxil::Version{6, 6} && threads[0] % 2 == 0 && threads[1] % 2 == 0)
        requireQuads(context);
    code.require(spv::CapabilityGroupNonUniformQuad);
    context.usesOtherLanes = true;
    if (!context.isStage(dxil::Stage::Pixel) && !context.isStage(dxil::Stage::Compute))
        context.state.features.insert(Feature::QuadOperationsInAllStages);
    return code.op(op, code.typeOf(value), {code.u32(spv::ScopeSubgroup), value, code.u32(selector)});
}

Id readQuadLane(Context& context, Id value, Id lane) {
    if (const auto known = context.code.constantOf(lane))
        return acrossQuad(context, spv::OpGroupNonUniformQuadBroadcast, value, *known % 4);
    Ids values;
    for (uint32_t index = 0; index < 4; ++index)
        values.push_back(acrossQuad(context, spv::OpGroupNonUniformQuadBroadcast, value, index));
    return context.code.pick(values, lane);
}

Id vote(Context& context, Id condition, bool needsAll) {
    for (uint32_t direction = 0; direction < 2; ++direction) {
        const Id neighbour = acrossQuad(context, spv::OpGroupNonUniformQuadSwap, condition, direction);
        condition = context.code.test(needsAll ? spv::OpLogicalAnd : spv::OpLogicalOr, {condition, neighbour});
    }
    return condition;
}

}  // namespace

void requireQuads(Context& context) {
    if (!context.hasThreadGroup())
        return;
    const auto& threads = context.entry.threads;
    if (!context.isStage(dxil::Stage::Compute))
        context.state.features.insert(Feature::MeshAndTaskShaderDerivatives);
    if (threads[0] % 2 == 0 && threads[1] % 2 == 0 && !context.state.makesQuads) {
        context.code.require(spv::CapabilityComputeDerivativeGroupQuadsKHR);
        context.addMode(spv::ExecutionModeDerivativeGroupQuadsKHR);
    } else if (threads[0] * threads[1] * threads[2] % 4 == 0) {
        context.code.require(spv::CapabilityComputeDerivativeGroupLinearKHR);
        context.addMode(spv::ExecutionModeDerivativeGroupLinearKHR);
    } else {
        context.refuse("derivatives need a group of whole quads, and numthreads is ({}, {}, {})", threads[0],
                       threads[1], threads[2]);
    }
}

Id isHelperLane(Context& context) {
    if (!context.isStage(dxil::Stage::Pixel))
        return context.code.boolean(false);
    context.code.require(spv::CapabilityDemoteToHelperInvocation);
    return context.code.test(spv::OpIsHelperInvocationEXT, {});
}

Ids emitQuadOperation(Context& context, const Call& call) {
    Emitter& code = context.code;
    switch (call.op) {
    case DxOp::DerivCoarseX: return {derivative(context, spv::OpDPdxCoarse, call[Role::A])};
    case DxOp::DerivCoarseY: return {derivative(context, spv::OpDPdyCoarse, call[Role::A])};
    case DxOp::DerivFineX: return {derivative(context, spv::OpDPdxFine, call[Role::A])};
    case DxOp::DerivFineY: return {derivative(context, spv::OpDPdyFine, call[Role::A])};
    case DxOp::QuadReadLaneAt: return {readQuadLane(context, call[Role::A], call[Role::Lane])};
    case DxOp::QuadOp:
        return {acrossQuad(context, spv::OpGroupNonUniformQuadSwap, call[Role::A], call.constant(Role::Operation) % 3)};
    case DxOp::QuadVote: return {vote(context, call[Role::A], call.constant(Role::Operation) != 0)};
    case DxOp::Discard:
        // A discarded pixel goes on as a helper, for its neighbours' derivatives.
        code.require(spv::CapabilityDemoteToHelperInvocation);
        code.branch(call[Role::A], [&] { code.statement(spv::OpDemoteToHelperInvocation); });
        return {};
    default: return refuseOperation(call);
    }
}

}  // namespace dxlens::spirv
