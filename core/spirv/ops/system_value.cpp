#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_inputs.h"

namespace dxlens::spirv {

using dxil::DxOp;

Ids emitSystemValue(Context& context, const Call& call) {
    Emitter& code = context.code;
    const Id word = code.uintType();
    switch (call.op) {
    case DxOp::ThreadId: return {context.loadBuiltIn(spv::BuiltInGlobalInvocationId, word, call[Role::Component])};
    case DxOp::GroupId: return {context.loadBuiltIn(spv::BuiltInWorkgroupId, word, call[Role::Component])};
    case DxOp::ThreadIdInGroup:
        return {context.loadBuiltIn(spv::BuiltInLocalInvocationId, word, call[Role::Component])};
    case DxOp::FlattenedThreadIdInGroup: return {context.loadBuiltIn(spv::BuiltInLocalInvocationIndex, word)};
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
