#include "core/spirv/handles.h"
#include "core/spirv/memory.h"
#include "core/spirv/ops/ops.h"

#include <cstddef>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

constexpr uint32_t kMaxAttributeBytes = 32;

/// `launch` gets the payload in a variable of `storage`.
void withPayload(Context& context, const Call& call, spv::StorageClass storage,
                 llvm::function_ref<void(Id variable)> launch) {
    const uint64_t bytes = call.pointeeBytes(Role::Payload);
    const Operand payload = sharedWords(context, storage, bytes);
    copyWords(context, payload, call.argument(Role::Payload), bytes);
    launch(payload.object->variable);
    copyWords(context, call.argument(Role::Payload), payload, bytes);
}

void traceRay(Context& context, const Call& call) {
    Emitter& code = context.code;
    requireRayFlags(context, call[Role::RayFlags]);
    withPayload(context, call, spv::StorageClassRayPayloadKHR, [&](Id payload) {
        code.statement(spv::OpTraceRayKHR,
                       {accelerationStructure(context, call.argument(Role::Resource)), call[Role::RayFlags],
                        call[Role::InstanceMask], call[Role::Contribution], call[Role::Multiplier],
                        call[Role::MissIndex], code.vector(call.range(Role::Origin, 3)), call[Role::TMin],
                        code.vector(call.range(Role::Direction, 3)), call[Role::TMax], payload});
    });
}

Id reportHit(Context& context, const Call& call) {
    Emitter& code = context.code;
    const uint64_t bytes = call.pointeeBytes(Role::Attributes);
    if (bytes > kMaxAttributeBytes)
        context.refuse("hit attributes of {} bytes are more than the {} allowed", bytes, kMaxAttributeBytes);
    const Operand attributes = sharedWords(context, spv::StorageClassHitAttributeKHR, kMaxAttributeBytes);
    // Lavapipe lets a rejected hit overwrite the attributes of the accepted one, so those are put back.
    const Id accepted = context.options.isForLavapipe ? code.load(attributes.object->variable) : 0;
    copyWords(context, attributes, call.argument(Role::Attributes), bytes);
    const Id isAccepted = code.test(spv::OpReportIntersectionKHR, {call[Role::Distance], call[Role::HitKind]});
    if (accepted)
        code.branch(code.test(spv::OpLogicalNot, {isAccepted}),
                    [&] { code.store(attributes.object->variable, accepted); });
    return isAccepted;
}

Id transformElement(Context& context, spv::BuiltIn which, Id row, Id column) {
    Emitter& code = context.code;
    const Id matrix = context.builtIn(which, spv::StorageClassInput, transformType(code));
    return code.load(code.element(matrix, {code.atMost(column, 3), code.atMost(row, 2)}));
}

spv::BuiltIn builtInOf(DxOp op) {
    switch (op) {
    case DxOp::InstanceID: return spv::BuiltInInstanceCustomIndexKHR;
    case DxOp::InstanceIndex: return spv::BuiltInInstanceId;
    case DxOp::HitKind: return spv::BuiltInHitKindKHR;
    case DxOp::RayFlags: return spv::BuiltInIncomingRayFlagsKHR;
    case DxOp::DispatchRaysIndex: return spv::BuiltInLaunchIdKHR;
    case DxOp::DispatchRaysDimensions: return spv::BuiltInLaunchSizeKHR;
    case DxOp::WorldRayOrigin: return spv::BuiltInWorldRayOriginKHR;
    case DxOp::WorldRayDirection: return spv::BuiltInWorldRayDirectionKHR;
    case DxOp::ObjectRayOrigin: return spv::BuiltInObjectRayOriginKHR;
    case DxOp::ObjectRayDirection: return spv::BuiltInObjectRayDirectionKHR;
    case DxOp::ObjectToWorld: return spv::BuiltInObjectToWorldKHR;
    case DxOp::WorldToObject: return spv::BuiltInWorldToObjectKHR;
    case DxOp::RayTMin: return spv::BuiltInRayTminKHR;
    case DxOp::RayTCurrent: return spv::BuiltInRayTmaxKHR;
    case DxOp::GeometryIndex: return spv::BuiltInRayGeometryIndexKHR;
    case DxOp::PrimitiveIndex: return spv::BuiltInPrimitiveId;
    default: return spv::BuiltInMax;
    }
}

}  // namespace

Id transformType(Emitter& code) {
    return code.type(spv::OpTypeMatrix, {code.vectorType(code.floatType(), 3), 4});
}

void requireRayFlags(Context& context, Id flags) {
    const uint32_t skipping = spv::RayFlagsSkipTrianglesKHRMask | spv::RayFlagsSkipAABBsKHRMask;
    const std::optional<uint64_t> known = context.code.constantOf(flags);
    if ((known.value_or(skipping) & skipping) != 0)
        context.code.require(spv::CapabilityRayTraversalPrimitiveCullingKHR);
    if ((known.value_or(0) & spv::RayFlagsForceOpacityMicromap2StateEXTMask) != 0)
        context.refuse("RAY_FLAG_FORCE_OMM_2_STATE (opacity micromaps) has no Vulkan form");
}

void logShaderRecord(Context& context) {
    Emitter& code = context.code;
    Id isLogged = code.boolean(true);
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const Ids indices = {context.loadBuiltIn(spv::BuiltInLaunchIdKHR, code.uintType(), code.u32(axis)),
                             context.pushConstant(Context::PushConstant::LoggedRay, axis)};
        isLogged = code.test(spv::OpLogicalAnd, {isLogged, code.test(spv::OpIEqual, indices)});
    }
    code.branch(isLogged, [&] {
        const Id log = context.pushConstant(Context::PushConstant::RecordLog);
        const Id position =
            code.atomic(spv::OpAtomicIAdd, code.pointerTo(log, code.uintType()), spv::ScopeDevice, code.u32(1));
        code.branch(code.isBelow(position, code.u32(RecordLog::kCapacity)), [&] {
            const Id offset = code.plus(code.times(position, sizeof(RecordLog::Entry)), offsetof(RecordLog, entries));
            const Id entry = code.add(log, code.resize(offset, 64));
            code.storeAt(entry, context.recordWord(code.u32(offsetof(RecordHeader, tag) / 4)));
            const Id stage = code.u32(static_cast<uint32_t>(context.entry.stage));
            code.storeAt(code.plus(entry, offsetof(RecordLog::Entry, stage)), stage);
        });
    });
}

Ids emitRayTracing(Context& context, const Call& call) {
    Emitter& code = context.code;
    switch (call.op) {
    case DxOp::TraceRay: traceRay(context, call); return {};
    case DxOp::CallShader:
        withPayload(context, call, spv::StorageClassCallableDataKHR,
                    [&](Id data) { code.statement(spv::OpExecuteCallableKHR, {call[Role::CallableIndex], data}); });
        return {};
    case DxOp::ReportHit: return {reportHit(context, call)};
    case DxOp::IgnoreHit: code.leaveWith(spv::OpIgnoreIntersectionKHR); return {};
    case DxOp::AcceptHitAndEndSearch: code.leaveWith(spv::OpTerminateRayKHR); return {};
    default: break;
    }
    const spv::BuiltIn which = builtInOf(call.op);
    if (which == spv::BuiltInMax)
        return refuseOperation(call);
    if (call.has(Role::MatrixRow))
        return {transformElement(context, which, call[Role::MatrixRow], call[Role::Component])};
    if (call.has(Role::Component))
        return {context.loadBuiltIn(which, call.resultType(), call[Role::Component])};
    return {context.loadBuiltIn(which, call.resultType())};
}

}  // namespace dxlens::spirv
