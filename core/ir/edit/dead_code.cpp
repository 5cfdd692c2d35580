#include "core/ir/edit/simplify.h"

#include "core/ir/debug_info.h"
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ir {
namespace {

bool callsIntrinsic(const Module& module, const Value& value, std::string_view prefix) {
    return value.callee && module.nameOf(value.callee).starts_with(prefix);
}

/// If nothing ever reads a local variable, adds the stores and lifetime markers on it to `pointless`.
void collectPointlessWrites(const Module& module, ValueId variable, llvm::DenseSet<ValueId>& pointless) {
    llvm::SmallVector<ValueId, 8> pointers{variable};
    llvm::SmallVector<ValueId, 8> writes;
    while (!pointers.empty()) {
        const ValueId pointer = pointers.pop_back_val();
        for (const ValueId id : module.users(pointer)) {
            const Value& user = module[id];
            if (user.is(Op::GetElementPtr) || user.is(Op::BitCast))
                pointers.push_back(id);
            else if ((user.is(Op::Store) && user.operands[0] != pointer && !user.has(kVolatile)) ||
                     callsIntrinsic(module, user, "llvm.lifetime."))
                writes.push_back(id);
            else
                return;
        }
    }
    pointless.insert_range(writes);
}

/// Everything that the roots reach through operands and callees.
class Liveness {
public:
    explicit Liveness(const Module& module) : module_(module) {}

    bool contains(ValueId id) const { return live_.contains(id); }
    void add(ValueId id) {
        const ValueKind kind = module_[id].kind;
        if ((kind < ValueKind::Integer || kind > ValueKind::Undef) && live_.insert(id).second)
            pending_.push_back(id);
    }
    void propagate(bool entersFunctions) {
        while (!pending_.empty()) {
            const ValueId id = pending_.pop_back_val();
            if (!entersFunctions && !module_[id].isInstruction())
                continue;
            addOperandsOf(id, entersFunctions);
            if (const FunctionId function = module_.asFunction(id))
                for (const ValueId instruction : module_.instructions(function))
                    addOperandsOf(instruction, true);
        }
    }

private:
    void addOperandsOf(ValueId id, bool symbolsOnly) {
        for (const ValueId operand : module_[id].operands)
            if (module_[operand].isConstant() == symbolsOnly)
                add(operand);
        if (symbolsOnly && module_[id].callee)
            add(module_[module_[id].callee].value);
    }

    const Module& module_;
    llvm::DenseSet<ValueId> live_;
    llvm::SmallVector<ValueId, 32> pending_;
};

bool isLocal(Linkage linkage) {
    return linkage == Linkage::Internal || linkage == Linkage::Private;
}

}  // namespace

bool hasSideEffects(const Module& module, ValueId instruction) {
    const Value& value = module[instruction];
    if (value.op == Op::Call) {
        const AttributeList& attributes = module[module[value.callee].attributes];
        return !attributes.has(AttributeKind::ReadNone) && !attributes.has(AttributeKind::ReadOnly);
    }
    return isTerminator(value.op) || value.has(kVolatile) ||
           llvm::is_contained({Op::Store, Op::AtomicRmw, Op::CmpXchg, Op::Fence}, value.op);
}

void removeDeadCode(Module& module, FunctionId function, const SimplifyHooks& hooks) {
    const std::vector<ValueId> instructions = module.instructions(function);
    llvm::DenseSet<ValueId> pointless;
    for (const ValueId id : instructions)
        if (module[id].op == Op::Alloca)
            collectPointlessWrites(module, id, pointless);

    Liveness live(module);
    for (const ValueId id : instructions)
        if (hasSideEffects(module, id) ? !pointless.contains(id) : isDebugCall(module, module[id]))
            live.add(id);
    live.propagate(/*entersFunctions=*/false);
    for (const ValueId id : instructions) {
        if (live.contains(id))
            continue;
        if (hooks.report)
            hooks.report({Simplification::Kind::Unused, id});
        module.erase(id);
    }
}

void removeUnusedSymbols(Module& module, llvm::ArrayRef<FunctionId> keep) {
    Liveness live(module);
    for (const FunctionId id : module.functions()) {
        const Function& function = module[id];
        if ((function.isDefined() && !isLocal(function.linkage)) || module.metadata.refersTo(function.value))
            live.add(function.value);
    }
    for (const FunctionId id : keep)
        if (id)
            live.add(module[id].value);
    for (const ValueId global : module.globals())
        if (!isLocal(module.global(global).linkage))
            live.add(global);
    live.propagate(/*entersFunctions=*/true);

    for (const FunctionId function : std::vector(module.functions()))
        if (!live.contains(module[function].value))
            module.eraseFunction(function);
    for (const ValueId global : std::vector(module.globals()))
        if (!live.contains(global))
            module.eraseGlobal(global);
}

}  // namespace dxlens::ir
