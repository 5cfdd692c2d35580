#include "core/patch/passes/records/resource_uses.h"

#include "core/dxil/calls.h"
#include "core/ir/pointers.h"

#include <algorithm>
#include <llvm/ADT/SetVector.h>

namespace dxlens::patch {
namespace {

using dxil::DxOp;
using ir::Op;
using ir::ValueId;
using BindingKind = rootsig::RootBinding::Kind;

Error refuse(const ir::Module& module, const ResourceUses& uses, ValueId user) {
    const ir::Value& value = module[user];
    const std::string name = uses.local->resource.displayName();
    if (const DxOp op = dxil::opcodeOf(module, user); op != DxOp::None)
        return failure("{} goes to {}, which cannot be done on {}; bind it through a descriptor table", name,
                       dxil::infoOf(op).name,
                       uses.local->binding.kind == BindingKind::Constants ? "root constants" : "a root descriptor");
    if (value.is(Op::Phi) || value.is(Op::Select))
        return failure("a {} chooses between {} and another resource; access each in its own branch",
                       ir::nameOf(value.op), name);
    return failure("{} escapes through a {} instruction; use it only directly, or inline what receives it", name,
                   ir::nameOf(value.op));
}

bool isRewritable(const ir::Module& module, const LocalBinding& local, ValueId access) {
    const dxil::OpCall call(module, access);
    if (local.resource.resourceClass() == dxil::ResourceClass::Cbv)
        return call.has(dxil::kReadsConstants);
    if (local.resource.shape.kind == dxil::ResourceKind::AccelerationStructure)
        return static_cast<bool>(call);
    return call.is(dxil::OpFamily::Barrier) || (!call.has(dxil::kReadsConstants) && call.has(dxil::OpRole::Address));
}

/// Constants and root descriptors are single resources, so a choice among their own handles changes nothing.
Error followHandles(const ir::Module& module, ResourceUses& uses) {
    llvm::SetVector<ValueId> handles(uses.creations.begin(), uses.creations.end());
    for (size_t next = 0; next < handles.size(); ++next) {
        for (const ValueId user : module.users(handles[next])) {
            if (module[user].is(Op::Phi) || module[user].is(Op::Select) ||
                dxil::opcodeOf(module, user) == DxOp::AnnotateHandle)
                handles.insert(user);
            else if (isRewritable(module, *uses.local, user))
                uses.accesses.push_back(user);
            else
                return refuse(module, uses, user);
        }
    }
    uses.forwarding.assign(handles.begin() + uses.creations.size(), handles.end());
    for (const ValueId choice : uses.forwarding)
        for (const ValueId operand : module[choice].operands)
            if (module[operand].type == module[choice].type && !module[operand].isUndef() && !handles.contains(operand))
                return refuse(module, uses, choice);
    return Error::success();
}

Error checkRowUses(const ir::Module& module, const ResourceUses& uses) {
    for (const ValueId access : uses.accesses)
        for (const ValueId user : module.users(access))
            if (module.typeOf(access).isStruct() && !module[user].is(Op::ExtractValue))
                return failure("a whole row of {} goes to a {} instruction; only its components can be patched",
                               uses.local->resource.displayName(), ir::nameOf(module[user].op));
    return Error::success();
}

Error addUse(const ir::Module& module, ResourceUses& uses, ValueId instruction) {
    if (!module[instruction].is(Op::Load) && !derivesPointer(module[instruction]))
        return refuse(module, uses, instruction);
    uses.loading.push_back(instruction);
    if (!module[instruction].is(Op::Load))
        return Error::success();
    for (const ValueId user : module.users(instruction)) {
        if (dxil::opcodeOf(module, user) != DxOp::CreateHandleForLib)
            return refuse(module, uses, user);
        uses.creations.push_back(user);
    }
    return Error::success();
}

}  // namespace

Expected<std::vector<ResourceUses>> findUses(const ir::Module& module, ir::FunctionId function,
                                             std::span<const LocalBinding> bindings) {
    llvm::SmallDenseMap<ValueId, const LocalBinding*> byGlobal;
    for (const LocalBinding& local : bindings)
        byGlobal[local.resource.global] = &local;

    std::vector<ResourceUses> all;
    llvm::SmallDenseMap<const LocalBinding*, size_t> positions;
    for (const ValueId instruction : module.instructions(function)) {
        for (const ValueId operand : module[instruction].operands) {
            const LocalBinding* local = byGlobal.lookup(baseOf(module, operand));
            if (!local)
                continue;
            if (positions.try_emplace(local, all.size()).second)
                all.push_back({local});
            DXLENS_TRY(addUse(module, all[positions[local]], instruction));
        }
    }
    for (ResourceUses& uses : all) {
        if (uses.local->binding.kind != BindingKind::Range)
            DXLENS_TRY(followHandles(module, uses));
        if (uses.local->binding.kind == BindingKind::Constants)
            DXLENS_TRY(checkRowUses(module, uses));
    }
    return all;
}

}  // namespace dxlens::patch
