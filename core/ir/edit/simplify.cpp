#include "core/ir/edit/simplify.h"

#include "core/ir/cfg.h"
#include "core/ir/edit/phis.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ir {
namespace {

using Kind = Simplification::Kind;

class Simplifier {
public:
    Simplifier(Module& module, FunctionId function, const SimplifyHooks& hooks)
        : module_(module), function_(function), hooks_(hooks) {}

    void replace(ValueId instruction, ValueId replacement) {
        queueUsers(instruction);
        module_.replaceAndErase(instruction, replacement);
    }

    void propagate() {
        do {
            hasNewJumps_ = false;
            for (size_t next = 0; next < pending_.size(); ++next)  // NOLINT(modernize-loop-convert): it grows
                visit(pending_[next]);
            pending_.clear();
        } while (hasNewJumps_ && removeUnreachableBlocks());
    }

    /// Gives whether anything changed.
    bool simplifyBranches() {
        hasNewJumps_ = false;
        bool changed = bypassEmptyBlocks();
        for (const BlockId block : module_[function_].blocks)
            decideBranch(module_[block].last);
        changed |= hasNewJumps_;
        changed |= removeUnreachableBlocks();
        propagate();
        return joinBlocks() || changed;
    }

private:
    void report(Kind kind, ValueId instruction, ValueId replacement = {}) const {
        if (hooks_.report)
            hooks_.report({kind, instruction, replacement});
    }

    /// The validator allows undef as a phi's input, but not as the operand of most other instructions.
    ValueId defined(ValueId id) { return module_[id].isUndef() ? module_.zero(module_[id].type) : id; }

    void queueUsers(ValueId id) {
        for (const ValueId user : module_.users(id)) {
            pending_.push_back(user);
            // An address does not fold, but a load through it may.
            if (module_[user].is(Op::GetElementPtr))
                llvm::append_range(pending_, module_.users(user));
        }
    }

    bool computesInMinimumPrecision(ValueId id) const {
        const Value& value = module_[id];
        const auto is16Bit = [&](ValueId part) { return module_.types.scalarOf(module_[part].type).bits == 16; };
        const bool onlyMoves = llvm::is_contained({Op::Phi, Op::Select, Op::Load, Op::ExtractElement}, value.op);
        return !hooks_.hasExact16BitTypes && !onlyMoves && (is16Bit(id) || llvm::any_of(value.operands, is16Bit));
    }

    void visit(ValueId id) {
        const Value& value = module_[id];
        if (!value.block)
            return;
        if (isTerminator(value.op))
            return decideBranch(id);
        if (computesInMinimumPrecision(id))
            return;
        const ValueId folded = value.op != Op::Call ? foldInstruction(module_, id)
                               : hooks_.foldCall    ? hooks_.foldCall(module_, id)
                                                    : ValueId{};
        if (folded && folded != id) {
            report(Kind::Folded, id, defined(folded));
            replace(id, defined(folded));
        }
    }

    BlockId onlyDestination(const Value& branch) const {
        if (branch.operands.empty() || branch.targets.empty())
            return {};
        if (llvm::all_equal(branch.targets))
            return branch.targets.front();
        const std::optional<uint64_t> selector = module_.integerOf(branch.operands.front());
        if (!selector || hooks_.keepsBranches)
            return {};
        if (branch.op == Op::Br)
            return branch.targets[*selector != 0 ? 0 : 1];
        for (size_t position = 1; position < branch.operands.size(); ++position)
            if (branch.operands[position] == branch.operands.front())
                return branch.targets[position];
        return branch.targets.front();
    }

    void decideBranch(ValueId id) {
        const Value& branch = module_[id];
        const BlockId destination = onlyDestination(branch);
        if (!destination)
            return;
        report(Kind::BranchDecided, id);
        for (const BlockId target : branch.targets)
            cutEdge(branch.block, target, target == destination ? 1 : 0);
        module_.rewrite(id, {.op = Op::Br, .type = branch.type, .targets{destination}});
        // A hint such as [branch] or [flatten] has nothing left to apply to.
        for (const Attachment& attachment : module_.attachments(id).vec())
            if (module_.metadata.kindNames[attachment.kind] != "llvm.loop")
                module_.attach(id, attachment.kind, {});
        hasNewJumps_ = true;
    }

    void cutEdge(BlockId from, BlockId to, size_t keptEdges) {
        dropIncoming(module_, to, from, keptEdges);
        llvm::append_range(pending_, phisOf(module_, to));
    }

    bool removeUnreachableBlocks() {
        const Cfg cfg(module_, function_);
        const llvm::DenseSet<BlockId> reached(llvm::from_range, cfg.reversePostOrder());
        std::vector<BlockId> lost;
        for (const BlockId block : cfg.blocks()) {
            if (reached.contains(block))
                continue;
            lost.push_back(block);
            for (const ValueId id : module_.instructions(block))
                report(Kind::Unreachable, id);
            for (const BlockId successor : cfg.successors(block))
                if (reached.contains(successor))
                    cutEdge(block, successor, 0);
        }
        module_.eraseBlocks(lost);
        return !lost.empty();
    }

    /// Where a block that holds nothing but a jump leads; else the block itself.
    BlockId behindEmptyBlock(BlockId block) const {
        const ValueId first = module_[block].first;
        const bool isEmpty = module_[first].op == Op::Br && module_[first].operands.empty();
        return isEmpty && module_.attachments(first).empty() ? module_[first].targets.front() : block;
    }

    /// Finds branches whose sides are all empty and meet again with nothing to choose between. Other empty blocks
    /// stay: they may be what keeps a wave operation inside or outside a loop.
    bool bypassEmptyBlocks() {
        bool changed = false;
        for (const BlockId block : module_[function_].blocks) {
            const ValueId id = module_[block].last;
            const llvm::ArrayRef<BlockId> targets = module_[id].targets;
            if (targets.size() < 2)
                continue;
            const auto meetsAt = [&](BlockId join) {
                return module_[module_[join].first].op != Op::Phi && llvm::all_of(targets, [&](BlockId target) {
                           return target == join || behindEmptyBlock(target) == join;
                       });
            };
            const BlockId join = meetsAt(targets[0]) ? targets[0] : behindEmptyBlock(targets[0]);
            if (!meetsAt(join))
                continue;
            for (size_t position = 0; position < targets.size(); ++position)
                module_.setTarget(id, position, join);
            changed = true;
        }
        return changed;
    }

    bool joinBlocks() {
        const Cfg cfg(module_, function_);
        std::vector<BlockId> emptied;
        for (const BlockId block : cfg.reversePostOrder()) {
            while (module_[block].last && module_.successors(block).size() == 1) {
                const BlockId next = module_.successors(block).front();
                if (cfg.predecessors(next).size() != 1 || next == block)
                    break;
                absorb(block, next);
                emptied.push_back(next);
            }
        }
        module_.eraseBlocks(emptied);
        return !emptied.empty();
    }

    void absorb(BlockId block, BlockId next) {
        for (const ValueId phi : phisOf(module_, next)) {
            const ValueId only = defined(module_[phi].operands.front());
            report(Kind::Folded, phi, only);
            module_.replaceAndErase(phi, only);
        }
        report(Kind::JumpRemoved, module_[block].last);
        module_.erase(module_[block].last);
        while (const ValueId first = module_[next].first)
            module_.move(first, block);
        renamePredecessor(module_, next, block);
    }

    Module& module_;
    FunctionId function_;
    const SimplifyHooks& hooks_;
    std::vector<ValueId> pending_;
    bool hasNewJumps_ = false;
};

}  // namespace

void propagateConstants(Module& module, FunctionId function, llvm::ArrayRef<Replacement> replacements,
                        const SimplifyHooks& hooks) {
    Simplifier simplifier(module, function, hooks);
    for (const Replacement& replacement : replacements)
        simplifier.replace(replacement.instruction, replacement.constant);
    simplifier.propagate();
}

void cleanUp(Module& module, FunctionId function, const SimplifyHooks& hooks) {
    Simplifier simplifier(module, function, hooks);
    do
        removeDeadCode(module, function, hooks);
    while (simplifier.simplifyBranches());
}

}  // namespace dxlens::ir
