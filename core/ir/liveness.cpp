#include "core/ir/liveness.h"

#include <algorithm>
#include <llvm/ADT/SetVector.h>

namespace dxlens::ir {
namespace {

/// Whether `user` needs one part of a vector or aggregate.
bool needsPart(const Module& module, const Value& user, ValueId whole, uint64_t part) {
    if (user.is(Op::ExtractValue))
        return user.indices.front() == part;
    if (user.is(Op::ExtractElement))
        return module.integerOf(user.operands[1]).value_or(part) == part;
    if (user.is(Op::InsertElement))
        return module.integerOf(user.operands[2]) != part;
    if (!user.is(Op::ShuffleVector) || user.operands[1] == whole)
        return true;
    const Value& mask = module[user.operands[2]];
    return (mask.kind == ValueKind::Null && part == 0) ||
           llvm::any_of(mask.operands, [&](ValueId lane) { return module.integerOf(lane) == part; });
}

}  // namespace

Uses usesOf(const Module& module, ValueId value, std::optional<uint64_t> part) {
    Uses uses;
    for (const ValueId user : module.users(value)) {
        const Value& instruction = module[user];
        if (!instruction.block || (part && !needsPart(module, instruction, value, *part)))
            continue;
        if (!instruction.is(Op::Phi))
            uses.push_back({user});
        for (size_t input = 0; instruction.is(Op::Phi) && input < instruction.operands.size(); ++input)
            if (instruction.operands[input] == value)
                uses.push_back({user, instruction.targets[input]});
    }
    return uses;
}

Uses memoryUsesOf(const Module& module, ValueId pointer) {
    Uses uses;
    llvm::SmallSetVector<ValueId, 8> derived;
    derived.insert(pointer);
    for (size_t index = 0; index < derived.size(); ++index) {
        for (const ValueId user : module.users(derived[index])) {
            const Value& instruction = module[user];
            if (module.typeOf(user).isPointer() && !instruction.is(Op::Call) && !instruction.is(Op::Load))
                derived.insert(user);
            else if (!instruction.is(Op::Call) || !module.nameOf(instruction.callee).starts_with("llvm.lifetime"))
                uses.push_back({user});
        }
    }
    return uses;
}

Liveness::Liveness(const Module& module, FunctionId function)
    : module_(module), cfg_(module, function), blocks_(cfg_.blocks().size()) {
    for (const auto [block, state] : llvm::zip(cfg_.blocks(), blocks_)) {
        state.begin = positions_.size();
        for (const ValueId id : module.instructions(block))
            positions_.try_emplace(id, positions_.size());
        state.end = positions_.size();
    }
}

llvm::ArrayRef<LiveSpan> Liveness::spansOf(ValueId definition, llvm::ArrayRef<Use> uses) {
    ++query_;
    spans_.clear();
    const BlockId home = definition ? module_[definition].block : BlockId{};
    const uint32_t defined = home ? positionOf(definition) : 0;
    llvm::SmallVector<BlockId, 8> liveOut;

    const auto walkUp = [&](BlockId block, std::optional<uint32_t> use) {
        const uint32_t index = cfg_.indexOf(block);
        BlockState& state = blocks_[index];
        const uint32_t end = use.value_or(state.end);
        if (std::exchange(state.query, query_) == query_) {
            spans_[state.span].end = std::max(spans_[state.span].end, end);
            return;
        }
        const bool meetsDefinition = block == home && defined < end;
        state.span = spans_.size();
        spans_.push_back({index, meetsDefinition ? defined : state.begin, end});
        if (!meetsDefinition)
            llvm::append_range(liveOut, cfg_.predecessors(block));
    };
    for (const Use& use : uses) {
        if (use.from)
            liveOut.push_back(use.from);
        else
            walkUp(module_[use.instruction].block, positionOf(use.instruction));
    }
    while (!liveOut.empty())
        walkUp(liveOut.pop_back_val(), std::nullopt);
    std::ranges::sort(spans_, {}, &LiveSpan::block);
    return spans_;
}

}  // namespace dxlens::ir
