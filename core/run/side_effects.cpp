#include "core/run/side_effects.h"

#include "core/dxil/opcodes.h"

#include <algorithm>

namespace dxlens::run {
namespace {

SideEffects sideEffectOf(const ir::Module& module, ir::ValueId instruction) {
    const dxil::DxOp op = dxil::opcodeOf(module, instruction);
    if (op == dxil::DxOp::None)
        return module[instruction].is(ir::Op::AtomicRmw) || module[instruction].is(ir::Op::CmpXchg)
                   ? SideEffects::Atomics
                   : SideEffects::None;
    const dxil::OpInfo& info = dxil::infoOf(op);
    if (info.family == dxil::OpFamily::Atomic || op == dxil::DxOp::BufferUpdateCounter)
        return SideEffects::Atomics;
    return info.family == dxil::OpFamily::Resource && info.result == "void" ? SideEffects::Stores : SideEffects::None;
}

}  // namespace

SideEffects sideEffectsOf(std::span<const dxil::ShaderPtr> shaders) {
    SideEffects effects = SideEffects::None;
    for (const dxil::ShaderPtr& shader : shaders)
        for (const ir::FunctionId function : shader->module.functions())
            for (const ir::ValueId instruction : shader->module.instructions(function))
                effects = std::max(effects, sideEffectOf(shader->module, instruction));
    return effects;
}

}  // namespace dxlens::run
