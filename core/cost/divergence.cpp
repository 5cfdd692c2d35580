#include "core/cost/divergence.h"

#include "core/dxil/calls.h"
#include "core/dxil/derived/function_flags.h"
#include "core/ir/pointers.h"

#include <map>

namespace dxlens::cost {
namespace {

bool followsOperands(const dxil::OpCall& call) {
    using enum dxil::OpFamily;
    return !call.has(dxil::kWritesResource) &&
           llvm::is_contained({Arithmetic, Conversion, Handle, Resource, Sample, Gather, Derivative},
                              call.info().family);
}

/// Whether all lanes see the same memory there: group memory, a constant table or a resource's variable.
bool isSharedByLanes(const ir::Module& module, ir::ValueId pointer) {
    const ir::ValueId base = ir::baseOf(module, pointer);
    return module[base].kind == ir::ValueKind::Global &&
           (module.global(base).isConstant || module[base].operands.empty() ||
            module.typeOf(base).addressSpace == dxil::kGroupSharedAddressSpace);
}

/// Whether the result can differ between lanes even if no operand does.
bool startsDivergence(const ir::Module& module, ir::ValueId id) {
    const ir::Value& instruction = module[id];
    if (const dxil::OpCall call(module, id); call)
        return !followsOperands(call);
    if (instruction.is(ir::Op::Load))
        return !isSharedByLanes(module, instruction.operands[0]);
    return instruction.is(ir::Op::Call) || instruction.is(ir::Op::AtomicRmw) || instruction.is(ir::Op::CmpXchg);
}

class DivergenceSearch {
public:
    DivergenceSearch(const ir::Module& module, const ir::Cfg& cfg, const LoopForest& forest)
        : module_(module), cfg_(cfg), forest_(forest) {}

    Divergence run(ir::FunctionId function) && {
        for (const ir::ValueId argument : module_[function].arguments)
            mark(argument);
        for (const ir::BlockId block : forest_.order())
            for (const ir::ValueId id : module_.instructions(block))
                if (!module_.typeOf(id).isVoid() && startsDivergence(module_, id))
                    mark(id);
        while (!pending_.empty() || !pendingLoops_.empty()) {
            if (pending_.empty())
                leaveApart(*pendingLoops_.pop_back_val());
            else
                spread(pending_.pop_back_val());
        }
        return std::move(result_);
    }

private:
    using Edges = llvm::SmallVector<std::pair<ir::BlockId, ir::BlockId>, 4>;

    void mark(ir::ValueId id) {
        if (!dxil::OpCall(module_, id).has(dxil::kIsUniform) && result_.values.insert(id).second)
            pending_.push_back(id);
    }

    void markPhis(ir::BlockId block) {
        for (ir::ValueId id = module_[block].first; module_[id].is(ir::Op::Phi); id = module_.next(id))
            if (!llvm::all_equal(module_[id].operands))
                mark(id);
    }

    void spread(ir::ValueId id) {
        const ir::Value& value = module_[id];
        if (!ir::isTerminator(value.op)) {
            for (const ir::ValueId user : module_.users(id))
                mark(user);
        } else if (forest_.isReached(value.block)) {
            Edges edges;
            for (const ir::BlockId next : cfg_.successors(value.block))
                edges.emplace_back(value.block, next);
            followUntilMet(value.block, edges);
        }
    }

    /// Each lane takes out the values of its own last trip, through its own exit.
    void leaveApart(const Loop& loop) {
        Edges exits;
        for (const ir::BlockId block : loop.blocks) {
            for (const ir::ValueId id : module_.instructions(block))
                for (const ir::ValueId user : module_.users(id))
                    if (module_[user].block && !forest_.contains(loop, module_[user].block))
                        mark(user);
            for (const ir::BlockId next : cfg_.successors(block))
                if (!forest_.contains(loop, next))
                    exits.emplace_back(block, next);
        }
        followUntilMet(loop.header, exits);
    }

    /// Sends one party of lanes along each edge. Where two parties meet, the phis tell them apart.
    void followUntilMet(ir::BlockId origin, const Edges& edges) {
        std::map<uint32_t, uint32_t> parties;  // by the rank of the block that each has come to
        uint32_t partyCount = 0;
        const Loop* repeated = nullptr;  // the outermost loop whose next trip a party waits for
        const auto follow = [&](ir::BlockId from, ir::BlockId to, uint32_t party) {
            for (const Loop* left = forest_.innermostOf(from); left && !forest_.contains(*left, to);
                 left = left->parent)
                if (forest_.contains(*left, origin) && result_.loops.insert(left).second)
                    pendingLoops_.push_back(left);
            if (forest_.rankOf(to) > forest_.rankOf(from)) {
                if (uint32_t& first = parties.try_emplace(forest_.rankOf(to), party).first->second; first != party) {
                    first = partyCount++;
                    markPhis(to);
                }
            } else if (const Loop* loop = forest_.innermostOf(to); loop && forest_.contains(*loop, origin)) {
                repeated = !repeated || loop->depth < repeated->depth ? loop : repeated;
                if (loop->latches.size() > 1)
                    markPhis(to);
            }
        };
        for (const auto& [from, to] : edges)
            follow(from, to, partyCount++);
        while (!parties.empty()) {
            const auto [rank, party] = *parties.begin();
            const ir::BlockId block = forest_.order()[rank];
            if (parties.size() == 1 && !(repeated && forest_.contains(*repeated, block)))
                return;
            parties.erase(parties.begin());
            for (const ir::BlockId next : cfg_.successors(block))
                follow(block, next, party);
        }
    }

    const ir::Module& module_;
    const ir::Cfg& cfg_;
    const LoopForest& forest_;
    Divergence result_;
    llvm::SmallVector<ir::ValueId> pending_;
    llvm::SmallVector<const Loop*> pendingLoops_;
};

}  // namespace

Divergence findDivergence(const ir::Module& module, ir::FunctionId function, const ir::Cfg& cfg,
                          const LoopForest& forest) {
    return DivergenceSearch(module, cfg, forest).run(function);
}

}  // namespace dxlens::cost
