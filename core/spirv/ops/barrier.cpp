#include "core/dxil/calls.h"
#include "core/spirv/ops/ops.h"

namespace dxlens::spirv {

void waitForGroup(Context& context) {
    Emitter& code = context.code;
    const Id group = code.u32(spv::ScopeWorkgroup);
    const Id semantics = code.u32(spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask);
    code.statement(spv::OpControlBarrier, {group, group, semantics});
}

void emitBarrier(Context& context, const Call& call) {
    Emitter& code = context.code;
    const dxil::Barrier barrier = *dxil::barrierOf(call.owner.module, call.id);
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
