#include "core/cost/loops.h"

#include "core/ir/integers.h"

namespace dxlens::cost {
namespace {

/// Follows the counter that a loop's exit tests.
class TripCounter {
public:
    TripCounter(const ir::Module& module, const LoopForest& forest, const Loop& loop)
        : module_(module), forest_(forest), loop_(loop) {}

    /// `exit` runs once in every trip.
    std::optional<uint64_t> tripsUntil(ir::BlockId exit) const {
        const ir::Value& branch = module_[module_[exit].last];
        if (!branch.is(ir::Op::Br) || branch.operands.empty())
            return std::nullopt;
        const bool staysIfTrue = forest_.contains(loop_, branch.targets[0]);
        if (staysIfTrue == forest_.contains(loop_, branch.targets[1]))
            return std::nullopt;
        return tripsUntil(branch.operands[0], !staysIfTrue, kDeepestExpression);
    }

private:
    static constexpr uint32_t kDeepestExpression = 4;

    struct Counter {
        ir::ValueId phi;
        llvm::APInt value;
    };

    /// Either half of `a && b` ends the loop when it fails, and either half of `a || b` when it holds.
    std::optional<uint64_t> tripsUntil(ir::ValueId condition, bool leavesIf, uint32_t depth) const {
        const ir::Value& test = module_[condition];
        if (depth > 0 && test.is(leavesIf ? ir::Op::Or : ir::Op::And)) {
            const std::optional<uint64_t> left = tripsUntil(test.operands[0], leavesIf, depth - 1);
            const std::optional<uint64_t> right = tripsUntil(test.operands[1], leavesIf, depth - 1);
            return left && right ? std::min(left, right) : left ? left : right;
        }
        const ir::ValueId phi = counterIn(condition, kDeepestExpression);
        const ir::ValueId start = phi ? incoming(phi, false) : phi;
        const ir::ValueId next = phi ? incoming(phi, true) : phi;
        std::optional<llvm::APInt> value = start && next ? evaluate(start, {{}, llvm::APInt()}, 0) : std::nullopt;
        for (uint64_t trips = 1; value && trips <= kMostTrips; ++trips) {
            const Counter counter = {phi, *value};
            const std::optional<llvm::APInt> outcome = evaluate(condition, counter, kDeepestExpression);
            if (!outcome)
                break;
            if (outcome->getBoolValue() == leavesIf)
                return trips;
            value = evaluate(next, counter, kDeepestExpression);
        }
        return std::nullopt;
    }

    /// A phi of the header that the value is computed from.
    ir::ValueId counterIn(ir::ValueId id, uint32_t depth) const {
        const ir::Value& value = module_[id];
        if (value.is(ir::Op::Phi))
            return value.block == loop_.header ? id : ir::ValueId{};
        if (depth > 0 && value.isInstruction())
            for (const ir::ValueId operand : value.operands)
                if (const ir::ValueId phi = counterIn(operand, depth - 1))
                    return phi;
        return {};
    }

    /// The one value that reaches the phi from inside the loop, or from outside; none if there are several.
    ir::ValueId incoming(ir::ValueId phi, bool fromInside) const {
        ir::ValueId found;
        for (const auto [value, from] : llvm::zip(module_[phi].operands, module_[phi].targets)) {
            if (forest_.contains(loop_, from) != fromInside)
                continue;
            if (found && found != value)
                return {};
            found = value;
        }
        return found;
    }

    std::optional<llvm::APInt> evaluate(ir::ValueId id, const Counter& counter, uint32_t depth) const {
        const ir::Value& value = module_[id];
        if (id == counter.phi)
            return counter.value;
        if (value.kind == ir::ValueKind::Integer)
            return llvm::APInt(module_.typeOf(id).bits, value.bits);
        if (depth == 0 || !(ir::isBinary(value.op) || value.op == ir::Op::ICmp))
            return std::nullopt;
        const std::optional<llvm::APInt> left = evaluate(value.operands[0], counter, depth - 1);
        const std::optional<llvm::APInt> right = evaluate(value.operands[1], counter, depth - 1);
        if (!left || !right)
            return std::nullopt;
        if (value.op == ir::Op::ICmp)
            return llvm::APInt(1, ir::compareIntegers(value.predicate, *left, *right) ? 1 : 0);
        return ir::integerResult(value.op, *left, *right);
    }

    const ir::Module& module_;
    const LoopForest& forest_;
    const Loop& loop_;
};

std::optional<uint64_t> mostTripsOf(const ir::Module& module, const LoopForest& forest, const Loop& loop,
                                    const ir::DominatorTree& dominators) {
    std::optional<uint64_t> fewest;
    for (const ir::BlockId block : loop.blocks) {
        if (!llvm::all_of(loop.latches, [&](ir::BlockId latch) { return dominators.dominates(block, latch); }))
            continue;
        if (const std::optional<uint64_t> trips = TripCounter(module, forest, loop).tripsUntil(block))
            fewest = std::min(*trips, fewest.value_or(*trips));
    }
    return fewest;
}

}  // namespace

LoopForest::LoopForest(const ir::Module& module, const ir::Cfg& cfg)
    : cfg_(cfg), order_(cfg.reversePostOrder()), ranks_(cfg.blocks().size(), kUnreached),
      innermost_(cfg.blocks().size()) {
    for (const auto [rank, block] : llvm::enumerate(order_))
        ranks_[cfg.indexOf(block)] = static_cast<uint32_t>(rank);
    std::optional<ir::DominatorTree> dominators;  // most functions have no cycle
    for (const ir::BlockId header : order_) {
        std::vector<ir::BlockId> latches;
        for (const ir::BlockId from : cfg.predecessors(header)) {
            if (!isReached(from) || rankOf(from) < rankOf(header))
                continue;
            if (!dominators)
                dominators.emplace(cfg);
            if (dominators->dominates(header, from))
                latches.push_back(from);
            else
                isIrreducible_ = true;
        }
        if (!latches.empty())
            addLoop(header, std::move(latches));
    }
    for (Loop& loop : loops_)
        loop.trips = mostTripsOf(module, *this, loop, *dominators);
}

void LoopForest::addLoop(ir::BlockId header, std::vector<ir::BlockId> latches) {
    const Loop* parent = innermostOf(header);
    Loop& loop = loops_.emplace_back(Loop{header, std::move(latches), {}, parent, parent ? parent->depth + 1 : 1});
    const auto add = [&](ir::BlockId block) {
        if (isReached(block) && std::exchange(innermost_[cfg_.indexOf(block)], &loop) != &loop)
            loop.blocks.push_back(block);
    };
    add(header);
    for (const ir::BlockId latch : loop.latches)
        add(latch);
    for (size_t next = 1; next < loop.blocks.size(); ++next)
        for (const ir::BlockId from : cfg_.predecessors(loop.blocks[next]))
            add(from);
}

bool LoopForest::contains(const Loop& loop, ir::BlockId block) const {
    const Loop* inner = innermostOf(block);
    while (inner && inner->depth > loop.depth)
        inner = inner->parent;
    return inner == &loop;
}

}  // namespace dxlens::cost
