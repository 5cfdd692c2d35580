#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_inputs.h"

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

/// The thread's x, y and z in its group, if each four consecutive threads are to be a quad.
Ids placeInQuads(Context& context) {
    Emitter& code = context.code;
    const uint32_t width = std::max(context.entry.threads[0], 2U);
    const uint32_t height = std::max(context.entry.threads[1], 2U);
    const Id index = context.loadBuiltIn(spv::BuiltInLocalInvocationIndex, code.uintType());
    const auto along = [&](uint32_t threadsPerStep, uint32_t threads, Id inQuad) {
        const Id quad = code.apply(spv::OpUMod, {code.over(index, threadsPerStep), code.u32(threads / 2)});
        return code.add(code.times(quad, 2), code.masked(inQuad, 1));
    };
    return {along(4, width, index), along(2 * width, height, code.over(index, 2)),
            code.over(index, uint64_t{width} * height)};
}

Id below(Context& context, Id value, uint64_t count) {
    context.code.setLargest(value, count - 1);
    return value;
}

/// None for an op that gives no thread's ID.
Id threadIdInQuads(Context& context, const Call& call) {
    if (call.op != DxOp::ThreadId && call.op != DxOp::ThreadIdInGroup && call.op != DxOp::FlattenedThreadIdInGroup)
        return 0;
    Emitter& code = context.code;
    const auto [width, height, depth] = context.entry.threads;
    const Ids place = placeInQuads(context);
    if (call.op == DxOp::FlattenedThreadIdInGroup)
        return code.add(place[0], code.times(code.add(place[1], code.times(place[2], height)), width));
    const Id axis = call[Role::Component];
    const Id inGroup = code.pick(place, axis);
    if (call.op == DxOp::ThreadIdInGroup)
        return inGroup;
    const Id group = context.loadBuiltIn(spv::BuiltInWorkgroupId, code.uintType(), axis);
    const Id size = code.pick({code.u32(width), code.u32(height), code.u32(depth)}, axis);
    return code.add(code.apply(spv::OpIMul, {group, size}), inGroup);
}

}  // namespace

Ids emitSystemValue(Context& context, const Call& call) {
    Emitter& code = context.code;
    const Id word = code.uintType();
    const auto& threads = context.entry.threads;
    if (context.state.makesQuads && threads[0] % 2 == 0 && threads[1] % 2 == 0)
        if (const Id id = threadIdInQuads(context, call))
            return {id};
    switch (call.op) {
    case DxOp::ThreadId: return {context.loadBuiltIn(spv::BuiltInGlobalInvocationId, word, call[Role::Component])};
    case DxOp::GroupId: return {context.loadBuiltIn(spv::BuiltInWorkgroupId, word, call[Role::Component])};
    case DxOp::ThreadIdInGroup: {
        const std::optional<uint64_t> axis = code.constantOf(call[Role::Component]);
        const Id id = context.loadBuiltIn(spv::BuiltInLocalInvocationId, word, call[Role::Component]);
        return {axis && *axis < threads.size() ? below(context, id, threads[*axis]) : id};
    }
    case DxOp::FlattenedThreadIdInGroup:
        return {below(context, context.loadBuiltIn(spv::BuiltInLocalInvocationIndex, word),
                      uint64_t{threads[0]} * threads[1] * threads[2])};
    case DxOp::GSInstanceID:
    case DxOp::OutputControlPointID: return {context.loadBuiltIn(spv::BuiltInInvocationId, word)};
    case DxOp::DomainLocation:
        return {context.loadBuiltIn(spv::BuiltInTessCoord, code.floatType(), call[Role::Component])};
    case DxOp::PrimitiveID: return {primitiveId(context)};
    case DxOp::SampleIndex: return {sampleIndex(context)};
    case DxOp::Coverage: return {code.extract(context.loadBuiltIn(spv::BuiltInSampleMask, code.arrayType(word, 1)), 0)};
    case DxOp::InnerCoverage:
        code.require(spv::CapabilityFragmentFullyCoveredEXT);
        return {code.toBits(context.loadBuiltIn(spv::BuiltInFullyCoveredEXT, code.boolType()))};
    case DxOp::ViewID:
        if (!context.options.usesMultiview)
            return {context.pushConstant(Context::PushConstant::View)};
        code.require(spv::CapabilityMultiView);
        return {context.loadBuiltIn(spv::BuiltInViewIndex, word)};
    case DxOp::StartVertexLocation:
    case DxOp::StartInstanceLocation:
        code.require(spv::CapabilityDrawParameters);
        return {context.loadBuiltIn(
            call.op == DxOp::StartVertexLocation ? spv::BuiltInBaseVertex : spv::BuiltInBaseInstance, word)};
    case DxOp::IsHelperLane: return {isHelperLane(context)};
    default: return refuseOperation(call);
    }
}

}  // namespace dxlens::spirv
