#include "core/dxil/calls.h"

#include "core/dxil/constant_buffers.h"
#include "core/dxil/shader.h"

namespace dxlens::dxil {
namespace {

ConstantRead readAt(const ConstantLoad& load, ir::ValueId instruction, uint32_t component) {
    ConstantRead read{.instruction = instruction, .load = load, .offsetInLoad = component * load.scalarBytes};
    if (load.offset)
        read.offset = *load.offset + read.offsetInLoad;
    return read;
}

}  // namespace

void setOperand(ir::Module& module, ir::ValueId call, OpRole role, ir::ValueId operand) {
    module.setOperand(call, infoOf(opcodeOf(module, call)).positionOf(role), operand);
}

std::optional<ResourceAccess> resourceAccess(const ir::Module& module, ir::ValueId value) {
    const OpCall call(module, value);
    if (!call.has(kReadsResource) && !call.has(kWritesResource))
        return std::nullopt;
    return ResourceAccess{.handle = call[OpRole::Resource],
                          .reads = call.has(kReadsResource),
                          .writes = call.has(kWritesResource),
                          .usesSampler = call.has(OpRole::Sampler)};
}

std::optional<ConstantLoad> constantLoad(const Shader& shader, ir::ValueId value) {
    const OpCall call(shader.module, value);
    if (!call.has(kReadsConstants))
        return std::nullopt;
    const ir::Type& result = shader.module.typeOf(value);
    ConstantLoad load{
        .call = value, .handle = call[OpRole::Resource], .address = call[OpRole::Address], .isRow = result.isStruct()};
    if (load.isRow) {
        load.addressUnit = kBufferRowBytes;
        load.scalarBytes = kBufferRowBytes / static_cast<uint32_t>(result.members.size());
    } else {
        load.scalarBytes = result.bits == 16 && !shader.has(ShaderFlag::NativeLowPrecision) ? 4 : result.bits / 8;
    }
    if (const std::optional<uint64_t> address = call.constant(OpRole::Address))
        load.offset = *address * load.addressUnit;
    return load;
}

std::optional<ConstantRead> constantRead(const Shader& shader, ir::ValueId value) {
    const ir::Value& instruction = shader.module[value];
    const bool isComponent = instruction.is(ir::Op::ExtractValue);
    const std::optional<ConstantLoad> load = constantLoad(shader, isComponent ? instruction.operands.front() : value);
    if (!load || load->isRow != isComponent)
        return std::nullopt;
    return readAt(*load, value, isComponent ? instruction.indices.front() : 0);
}

std::vector<ConstantRead> readsOf(const Shader& shader, const ConstantLoad& load) {
    if (!load.isRow)
        return {readAt(load, load.call, 0)};
    const ir::Module& module = shader.module;
    std::vector<ConstantRead> reads;
    for (const ir::ValueId user : module.users(load.call))
        if (module[user].is(ir::Op::ExtractValue) && module.isUsed(user))
            reads.push_back(readAt(load, user, module[user].indices.front()));
    return reads;
}

std::optional<Barrier> barrierOf(const ir::Module& module, ir::ValueId value) {
    const OpCall call(module, value);
    if (!call.is(OpFamily::Barrier))
        return std::nullopt;
    enum Mode : uint8_t { kSync = 1, kUavsOnDevice = 2, kUavsInGroup = 4, kSharedInGroup = 8 };
    enum Memory : uint8_t { kUavs = 1, kShared = 2 };
    enum Semantics : uint8_t { kGroupSync = 1, kDeviceScope = 4, kReorderScope = 8 };
    if (call.has(OpRole::BarrierMode)) {
        const uint64_t mode = call.constant(OpRole::BarrierMode).value_or(0);
        return Barrier{(mode & kSync) != 0, (mode & kUavsOnDevice) != 0, (mode & (kUavsOnDevice | kUavsInGroup)) != 0,
                       (mode & kSharedInGroup) != 0};
    }
    const uint64_t memory = call.constant(OpRole::MemoryTypes).value_or(call.has(OpRole::NodeRecord) ? 0 : kUavs);
    const uint64_t semantics = call.constant(OpRole::Semantics).value_or(0);
    return Barrier{(semantics & kGroupSync) != 0, (semantics & (kDeviceScope | kReorderScope)) != 0,
                   (memory & kUavs) != 0, (memory & kShared) != 0};
}

std::optional<RayCall> rayCall(const ir::Module& module, ir::ValueId value) {
    const OpCall call(module, value);
    if (call.has(OpRole::Attributes))
        return RayCall{.kind = RayCall::Kind::Report, .call = value, .data = call[OpRole::Attributes]};
    if (!call.has(OpRole::Payload))
        return std::nullopt;
    return RayCall{.kind = call.has(OpRole::CallableIndex) ? RayCall::Kind::Callable : RayCall::Kind::Trace,
                   .call = value,
                   .data = call[OpRole::Payload],
                   .tracesRay = call.has(kTracesRay),
                   .flags = call.constant(OpRole::RayFlags),
                   .instanceMask = call.constant(OpRole::InstanceMask),
                   .contribution = call.constant(OpRole::Contribution),
                   .multiplier = call.constant(OpRole::Multiplier),
                   .missIndex = call.constant(OpRole::MissIndex),
                   .callableIndex = call.constant(OpRole::CallableIndex)};
}

}  // namespace dxlens::dxil
