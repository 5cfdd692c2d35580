#include "core/spirv/ops/ops.h"

namespace dxlens::spirv {
namespace {

struct Barrier {
    bool waitsForGroup = false;
    bool isDeviceWide = false;
    bool coversUavs = false;
    bool coversGroupShared = false;
};

Barrier barrierOf(const Call& call) {
    enum Mode : uint8_t { kSync = 1, kUavsOnDevice = 2, kUavsInGroup = 4, kSharedInGroup = 8 };
    enum Memory : uint8_t { kUavs = 1, kShared = 2 };
    enum Semantics : uint8_t { kGroupSync = 1, kDeviceScope = 4, kReorderScope = 8 };
    if (call.has(Role::BarrierMode)) {
        const uint32_t mode = call.constant(Role::BarrierMode);
        return {(mode & kSync) != 0, (mode & kUavsOnDevice) != 0, (mode & (kUavsOnDevice | kUavsInGroup)) != 0,
                (mode & kSharedInGroup) != 0};
    }
    const uint32_t memory = call.has(Role::MemoryTypes) ? call.constant(Role::MemoryTypes) : uint32_t{kUavs};
    const uint32_t semantics = call.constant(Role::Semantics);
    return {(semantics & kGroupSync) != 0, (semantics & (kDeviceScope | kReorderScope)) != 0, (memory & kUavs) != 0,
            (memory & kShared) != 0};
}

}  // namespace

void waitForGroup(Context& context) {
    Emitter& code = context.code;
    const Id group = code.u32(spv::ScopeWorkgroup);
    const Id semantics = code.u32(spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask);
    code.statement(spv::OpControlBarrier, {group, group, semantics});
}

void emitBarrier(Context& context, const Call& call) {
    Emitter& code = context.code;
    const Barrier barrier = barrierOf(call);
    const bool hasGroup = context.hasThreadGroup();
    uint32_t semantics = 0;
    if (barrier.coversUavs)
        semantics |= spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsImageMemoryMask;
    if (barrier.coversGroupShared && hasGroup)
        semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
    if (semantics != 0)
        semantics |= spv::MemorySemanticsAcquireReleaseMask;
    const Id scope = code.u32(barrier.isDeviceWide || !hasGroup ? spv::ScopeDevice : spv::ScopeWorkgroup);
    if (barrier.waitsForGroup && hasGroup)
        code.statement(spv::OpControlBarrier, {code.u32(spv::ScopeWorkgroup), scope, code.u32(semantics)});
    else if (semantics != 0)
        code.statement(spv::OpMemoryBarrier, {scope, code.u32(semantics)});
}

}  // namespace dxlens::spirv
