#include "core/dxil/calls.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_outputs.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {

void waitForGroup(Context& context) {
    Emitter& code = context.code;
    const Id group = code.u32(spv::ScopeWorkgroup);
    const Id semantics = code.u32(spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask);
    code.statement(spv::OpControlBarrier, {group, group, semantics});
}

bool hasUavBarrier(const Context& context) {
    const auto hasOne = [](const dxil::Shader& shader) {
        const ir::Module& module = shader.module;
        const auto isBarrier = [&](ir::FunctionId id) { return module.nameOf(id).starts_with("dx.op.barrier"); };
        if (llvm::none_of(module.functions(), isBarrier))  // saves most shaders the walks over their code
            return false;
        using dxil::DxOp;
        for (const DxOp op : {DxOp::Barrier, DxOp::BarrierByMemoryType, DxOp::BarrierByMemoryHandle})
            for (const ir::ValueId call : collectCalls(module, op))
                if (dxil::barrierOf(module, call)->coversUavs)
                    return true;
        return false;
    };
    // One lies between the phases of a hull shader.
    if (context.isStage(dxil::Stage::Hull) || hasOne(context.shader))
        return true;
    return context.shader.isLibrary() &&
           llvm::any_of(context.options.libraries, [&](const dxil::ShaderPtr& library) { return hasOne(*library); });
}

void emitBarrier(Context& context, const Call& call) {
    storeHeldPosition(context);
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
