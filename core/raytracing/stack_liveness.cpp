#include "core/raytracing/stack_liveness.h"

#include <algorithm>
#include <llvm/ADT/SetVector.h>
#include <utility>

namespace dxlens::raytracing {
namespace {

using ir::Op;
using ir::ValueId;

/// Whether `user` needs one part of a vector or aggregate.
bool needsPart(const ir::Module& module, const ir::Value& user, ValueId whole, uint64_t part) {
    if (user.is(Op::ExtractValue))
        return user.indices.front() == part;
    if (user.is(Op::ExtractElement))
        return module.integerOf(user.operands[1]).value_or(part) == part;
    if (user.is(Op::InsertElement))
        return module.integerOf(user.operands[2]) != part;
    if (!user.is(Op::ShuffleVector) || user.operands[1] == whole)
        return true;
    const ir::Value& mask = module[user.operands[2]];
    return (mask.kind == ir::ValueKind::Null && part == 0) ||
           llvm::any_of(mask.operands, [&](ValueId lane) { return module.integerOf(lane) == part; });
}

}  // namespace

Uses usesOf(const ir::Module& module, ValueId value, std::optional<uint64_t> part) {
    Uses uses;
    for (const ValueId user : module.users(value)) {
        const ir::Value& instruction = module[user];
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

Uses memoryUsesOf(const ir::Module& module, ValueId pointer) {
    Uses uses;
    llvm::SmallSetVector<ValueId, 8> derived;
    derived.insert(pointer);
    for (size_t index = 0; index < derived.size(); ++index) {
        for (const ValueId user : module.users(derived[index])) {
            const ir::Value& instruction = module[user];
            if (module.typeOf(user).isPointer() && !instruction.is(Op::Call) && !instruction.is(Op::Load))
                derived.insert(user);
            else if (!instruction.is(Op::Call) || !module.nameOf(instruction.callee).starts_with("llvm.lifetime"))
                uses.push_back({user});
        }
    }
    return uses;
}

CallLiveness::CallLiveness(const ir::Module& module, ir::FunctionId function, llvm::ArrayRef<ValueId> instructions,
                           llvm::ArrayRef<ValueId> calls)
    : module_(module), cfg_(module, function), positions_(instructions.size()), callsInBlock_(cfg_.blocks().size()),
      liveOutInQuery_(cfg_.blocks().size()) {
    uint32_t nearStart = 0;
    size_t nextCall = 0;
    for (uint32_t position = 0; position < instructions.size(); ++position) {
        const ValueId id = instructions[position];
        const ir::Value& instruction = module[id];
        if (id == module[instruction.block].first)
            nearStart = position;
        noteOperands(instruction, nearStart);
        positions_[id] = position;
        if (nextCall < calls.size() && id == calls[nextCall]) {
            callsInBlock_[cfg_.indexOf(instruction.block)].push_back({position, nextCall++});
            nearStart = position;
        }
    }
}

void CallLiveness::noteOperands(const ir::Value& instruction, uint32_t nearStart) {
    for (const ValueId operand : instruction.operands) {
        if (module_[operand].isConstant())
            continue;
        // An argument has no position, nor yet has an instruction that is laid out after its use.
        const auto defined = positions_.find(operand);
        if (instruction.is(Op::Phi) || defined == positions_.end() || defined->second < nearStart)
            usedFarAway_.insert(operand);
    }
}

std::vector<size_t> CallLiveness::callsCrossed(ValueId definition, llvm::ArrayRef<Use> uses) {
    ++query_;
    const ir::BlockId home = definition ? module_[definition].block : ir::BlockId{};
    const uint32_t defined = definition ? positions_.lookup(definition) : 0;
    std::vector<size_t> crossed;
    llvm::SmallVector<ir::BlockId, 8> liveOut;

    const auto walkUp = [&](ir::BlockId block, uint32_t end) {
        const bool meetsDefinition = block == home && defined < end;
        for (const Call& call : callsInBlock_[cfg_.indexOf(block)])
            if (call.position < end && (!meetsDefinition || call.position > defined))
                crossed.push_back(call.index);
        if (!meetsDefinition)
            liveOut.append(cfg_.predecessors(block).begin(), cfg_.predecessors(block).end());
    };
    for (const Use& use : uses) {
        if (use.from)
            liveOut.push_back(use.from);
        else
            walkUp(module_[use.instruction].block, positions_.lookup(use.instruction));
    }
    while (!liveOut.empty()) {
        const ir::BlockId block = liveOut.pop_back_val();
        if (std::exchange(liveOutInQuery_[cfg_.indexOf(block)], query_) != query_)
            walkUp(block, UINT32_MAX);
    }
    std::ranges::sort(crossed);
    crossed.erase(std::ranges::unique(crossed).begin(), crossed.end());
    return crossed;
}

}  // namespace dxlens::raytracing
