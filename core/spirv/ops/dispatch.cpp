#include "core/dxil/calls.h"
#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;
using dxil::OpFamily;

Ids emitResourceAccess(Context& context, const Call& call) {
    if (infoOf(call.op).has(dxil::kReadsConstants))
        return emitConstantBufferLoad(context, call);
    switch (call.op) {
    case DxOp::TextureLoad:
    case DxOp::TextureStore:
    case DxOp::TextureStoreSample:
    case DxOp::Texture2DMSGetSamplePosition:
    case DxOp::RenderTargetGetSamplePosition:
    case DxOp::RenderTargetGetSampleCount: return emitTextureAccess(context, call);
    case DxOp::GetDimensions:
        if (const auto& handle = call.argument(Role::Resource).handle; handle && isTexture(handle->shape.kind))
            return emitTextureAccess(context, call);
        [[fallthrough]];
    default: return emitBufferAccess(context, call);
    }
}

Operand emitByFamily(Context& context, const Call& call) {
    const dxil::OpInfo& info = infoOf(call.op);
    switch (info.family) {
    case OpFamily::Signature: return {emitSignatureAccess(context, call)};
    case OpFamily::Arithmetic: return {emitArithmetic(context, call)};
    case OpFamily::Conversion: return {emitConversion(context, call)};
    case OpFamily::Handle: return emitHandleOperation(context, call);
    case OpFamily::Resource: return {emitResourceAccess(context, call)};
    case OpFamily::Sample:
    case OpFamily::Gather: return {emitSampling(context, call)};
    case OpFamily::Atomic: return {emitAtomic(context, call)};
    case OpFamily::Barrier: emitBarrier(context, call); break;
    case OpFamily::SystemValue: return {emitSystemValue(context, call)};
    case OpFamily::Pixel:
    case OpFamily::Derivative:
    case OpFamily::Quad: return {emitQuadOperation(context, call)};
    case OpFamily::Wave: return {emitWaveOperation(context, call)};
    case OpFamily::Geometry: emitGeometryOperation(context, call); break;
    case OpFamily::Mesh: return emitMeshOperation(context, call);
    case OpFamily::RayTracing: return {emitRayTracing(context, call)};
    case OpFamily::RayQuery: return {emitRayQuery(context, call)};
    default: refuseOperation(call); break;
    }
    return {};
}

Operand emitByLane(Context& context, const Call& call) {
    Operand result;
    llvm::SmallVector<Operand, 4> lanes(call.arguments.size());
    Call single = call;
    single.arguments = lanes;
    for (size_t lane = 0; lane < call.resultTypes.size() && !context.hasFailed(); ++lane) {
        for (const auto [scalar, argument] : llvm::zip(lanes, call.arguments))
            scalar.scalars = {argument.scalars[lane % argument.scalars.size()]};
        single.resultTypes = {call.resultTypes[lane]};
        result.scalars.push_back(emitByFamily(context, single).first());
    }
    return result;
}

/// Refuses a resource where a number belongs, and a number without scalars.
bool checkArguments(Context& context, const Call& call) {
    const ir::Module& module = call.owner.module;
    for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
        const ir::Type& type = module.typeOf(module[call.id].operands[index + 1]);
        if (!type.isStruct() && (argument.handle || argument.scalars.empty()) && call.op != DxOp::CreateHandleForLib)
            context.refuse("argument {} of {} is not a value", index + 1, infoOf(call.op).name);
    }
    return !context.hasFailed();
}

}  // namespace

Ids Call::range(Role first, size_t count) const {
    Ids scalars;
    for (const Operand& argument : arguments.slice(indexOf(first), count))
        scalars.push_back(argument.first());
    return scalars;
}

uint32_t Call::constant(Role role) const {
    const std::optional<uint64_t> known = context.code.constantOf((*this)[role]);
    if (!known)
        context.refuse("the {} of {} is not a constant", parametersOf(infoOf(op))[indexOf(role)].name, infoOf(op).name);
    return known.value_or(0);
}

uint64_t Call::pointeeBytes(Role role) const {
    const ir::Type& type = owner.module.typeOf(dxil::OpCall(owner.module, id)[role]);
    return type.isPointer() ? context.layoutOf(owner).bytes().sizeOf(type.element) : 0;
}

Ids refuseOperation(const Call& call) {
    const dxil::OpInfo& info = infoOf(call.op);
    const std::string_view subject = info.family == OpFamily::Feedback     ? " (sampler feedback)"
                                     : info.family == OpFamily::Reordering ? " (shader execution reordering)"
                                     : info.family == OpFamily::Node       ? " (work graphs)"
                                                                           : "";
    call.context.refuse("{}{} has no Vulkan form", info.name, subject);
    return {};
}

Ids withStatus(Context& context, const Call& call, Ids values) {
    values.resize(call.resultTypes.size());
    values.back() = context.code.u32(1);
    return values;
}

Operand translateOperation(const Call& call) {
    if (infoOf(call.op).has(dxil::kWritesResource))
        call.context.requireStores();
    Context& context = call.context;
    const dxil::OpInfo& info = infoOf(call.op);
    if (!info.allows(context.entry.stage))
        context.refuse("a {} shader cannot use {}", nameOf(context.entry.stage), info.name);
    if (!checkArguments(context, call))
        return {};
    Operand result =
        call.owner.module.typeOf(call.id).isVector() ? emitByLane(context, call) : emitByFamily(context, call);
    if (result.handle)
        return result;
    result.scalars.resize(call.resultTypes.size());
    for (const auto [scalar, scalarType] : llvm::zip(result.scalars, call.resultTypes))
        if (!scalar)
            scalar = context.code.constant(scalarType, 0);
    return result;
}

}  // namespace dxlens::spirv
