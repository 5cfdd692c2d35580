#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;
using dxil::OpFamily;

bool isTextureAccess(const Call& call) {
    switch (call.op) {
    case DxOp::TextureLoad:
    case DxOp::TextureStore:
    case DxOp::TextureStoreSample:
    case DxOp::Texture2DMSGetSamplePosition:
    case DxOp::RenderTargetGetSamplePosition:
    case DxOp::RenderTargetGetSampleCount: return true;
    case DxOp::GetDimensions: return call.arguments[0].handle && isTexture(call.arguments[0].handle->shape.kind);
    default: return false;
    }
}

void refuseOperation(Context& context, const dxil::OpInfo& info) {
    const std::string_view subject = info.family == OpFamily::Feedback     ? " (sampler feedback)"
                                     : info.family == OpFamily::Reordering ? " (shader execution reordering)"
                                     : info.family == OpFamily::Node       ? " (work graphs)"
                                                                           : "";
    context.refuse("{}{} has no Vulkan form", info.name, subject);
}

Operand emitByFamily(Context& context, const Call& call) {
    const dxil::OpInfo& info = infoOf(call.op);
    switch (info.family) {
    case OpFamily::Signature: return {emitSignatureAccess(context, call)};
    case OpFamily::Arithmetic: return {emitArithmetic(context, call)};
    case OpFamily::Conversion: return {emitConversion(context, call)};
    case OpFamily::Handle: return emitHandleOperation(context, call);
    case OpFamily::Resource:
        return {isTextureAccess(call) ? emitTextureAccess(context, call) : emitBufferAccess(context, call)};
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
    default: refuseOperation(context, info); break;
    }
    return {};
}

Operand emitByLane(Context& context, const Call& call) {
    Operand result;
    llvm::SmallVector<Operand, 4> lanes(call.arguments.size());
    for (size_t lane = 0; lane < call.resultTypes.size() && !context.hasFailed(); ++lane) {
        for (const auto [scalar, argument] : llvm::zip(lanes, call.arguments))
            scalar.scalars = {argument.scalars[lane % argument.scalars.size()]};
        const Call single = {call.owner, call.id, call.op, lanes, {call.resultTypes[lane]}};
        result.scalars.push_back(emitByFamily(context, single).first());
    }
    return result;
}

/// Refuses a resource where a number belongs, and a number without scalars.
bool checkArguments(Context& context, const Call& call) {
    const ir::Module& module = call.owner->module;
    for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
        const ir::Type& type = module.typeOf(module[call.id].operands[index + 1]);
        if (!type.isStruct() && (argument.handle || argument.scalars.empty()) && call.op != DxOp::CreateHandleForLib)
            context.refuse("argument {} of {} is not a value", index + 1, infoOf(call.op).name);
    }
    return !context.hasFailed();
}

}  // namespace

Ids Call::range(size_t first, size_t count) const {
    Ids scalars;
    for (const Operand& argument : arguments.slice(first, count))
        scalars.push_back(argument.first());
    return scalars;
}

uint32_t Call::constant(size_t index) const {
    return owner->module.integerOf(owner->module[id].operands[index + 1]).value_or(0);
}

uint64_t Call::pointeeBytes(Context& context, size_t index) const {
    const ir::Type& type = owner->module.typeOf(owner->module[id].operands[index + 1]);
    return type.isPointer() ? context.layoutOf(*owner).bytes().sizeOf(type.element) : 0;
}

uint32_t Call::usedMembers() const {
    uint32_t mask = 0;
    for (const ir::ValueId user : owner->module.users(id)) {
        const ir::Value& value = owner->module[user];
        mask |= value.is(ir::Op::ExtractValue) ? 1U << (value.indices.front() % 32) : ~0U;
    }
    return mask;
}

Ids withStatus(Context& context, const Call& call, Ids values) {
    values.resize(call.resultTypes.size());
    values.back() = context.code.u32(1);
    return values;
}

Operand translateOperation(Context& context, const dxil::Shader& owner, ir::ValueId id,
                           llvm::ArrayRef<Operand> arguments) {
    const ir::TypeId type = owner.module[id].type;
    const Call call = {&owner, id, dxil::opcodeOf(owner.module, id), arguments, context.scalarTypes(owner, type)};
    const dxil::OpInfo& info = infoOf(call.op);
    if (!info.allows(context.entry.stage))
        context.refuse("a {} shader cannot use {}", nameOf(context.entry.stage), info.name);
    if (!checkArguments(context, call))
        return {};
    Operand result = owner.module[type].isVector() ? emitByLane(context, call) : emitByFamily(context, call);
    if (result.handle)
        return result;
    result.scalars.resize(call.resultTypes.size());
    for (const auto [scalar, scalarType] : llvm::zip(result.scalars, call.resultTypes))
        if (!scalar)
            scalar = context.code.constant(scalarType, 0);
    return result;
}

}  // namespace dxlens::spirv
