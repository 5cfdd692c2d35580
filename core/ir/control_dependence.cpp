#include "core/ir/control_dependence.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::ir {

using ir::BlockId;
using ir::ValueId;

ControlDependence::ControlDependence(const ir::Module& module, ir::FunctionId function)
    : module_(module), cfg_(module, function), dominators_(cfg_), deciders_(cfg_.blocks().size()),
      hasSingleExit_(cfg_.blocks().size()) {
    const ir::DominatorTree postDominators(cfg_, ir::DominatorTree::Direction::Post);
    for (const BlockId branch : cfg_.blocks()) {
        if (cfg_.successors(branch).empty())
            markExitTree(postDominators, branch);
        const BlockId join = postDominators.parent(branch);
        for (const BlockId successor : cfg_.successors(branch)) {
            if (!postDominators.contains(successor))
                continue;
            for (BlockId block = successor; block && block != join; block = postDominators.parent(block)) {
                auto& deciders = deciders_[cfg_.indexOf(block)];
                if (!deciders.empty() && deciders.back() == branch)
                    break;
                deciders.push_back(branch);
            }
        }
    }
}

void ControlDependence::markExitTree(const ir::DominatorTree& postDominators, BlockId exit) {
    llvm::SmallVector<BlockId> pending = {exit};
    while (!pending.empty()) {
        const BlockId block = pending.pop_back_val();
        hasSingleExit_[cfg_.indexOf(block)] = true;
        llvm::append_range(pending, postDominators.children(block));
    }
}

// DXC climbs to the function's entry for every phi, which is quadratic. All climbs meet at `top`, the phi's immediate
// dominator, and only one goes on from there, so a constant that still holds `top` at the end rises to the entry.
llvm::SmallVector<BlockId, 2> ControlDependence::assignmentsOfConstants(ValueId phi) const {
    const ir::Value& value = module_[phi];
    const BlockId top = dominators_.parent(value.block);
    const auto isConstant = [&](ValueId operand) { return module_[operand].isConstant(); };
    if (!top || llvm::none_of(value.operands, isConstant))
        return {};

    Marks marks;
    for (const auto [operand, incoming] : llvm::zip(value.operands, value.targets))
        marks.try_emplace(incoming, operand);
    for (const auto [operand, incoming] : llvm::zip(value.operands, value.targets))
        markDominators(marks, operand, incoming, top);

    llvm::SmallVector<BlockId, 2> blocks;
    for (const auto [operand, incoming] : llvm::zip(value.operands, value.targets)) {
        if (!isConstant(operand))
            continue;
        BlockId highest = incoming;
        for (BlockId block = incoming; block && marks.lookup(block) == operand; block = dominators_.parent(block))
            highest = block;
        if (highest != top || marks.lookup(top) != operand)
            blocks.push_back(highest);
    }
    return blocks;
}

// A mark of none stands for a conflict between two values.
void ControlDependence::markDominators(Marks& marks, ValueId value, BlockId incoming, BlockId top) const {
    const BlockId home = module_[value].block;
    for (BlockId block = incoming; block != home && block != top;) {
        block = dominators_.parent(block);
        if (!block)
            return;
        const auto [entry, isNew] = marks.try_emplace(block, value);
        if (isNew)
            continue;
        ValueId& mark = entry->second;
        if (mark && mark != value && !(module_[mark].isConstant() && module_[value].isConstant()))
            mark = {};
        return;
    }
}

}  // namespace dxlens::ir
