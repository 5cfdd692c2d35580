#include "core/run/side_effects.h"

#include "core/dxil/calls.h"

#include <algorithm>

namespace dxlens::run {
namespace {

SideEffects sideEffectOf(const ir::Module& module, ir::ValueId instruction) {
    if (module[instruction].is(ir::Op::AtomicRmw) || module[instruction].is(ir::Op::CmpXchg))
        return SideEffects::Atomics;
    const std::optional<dxil::ResourceAccess> access = dxil::resourceAccess(module, instruction);
    if (!access || !access->writes)
        return SideEffects::None;
    return access->isAtomic() ? SideEffects::Atomics : SideEffects::Stores;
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
