#include "core/cpu/decode/order.h"

#include "core/ir/cfg.h"

#include <numeric>

namespace dxlens::cpu::decode {
namespace {

constexpr uint32_t kMaxLoopDepth = 256;

/// Splits the graph into its strongly connected parts, and each of those again without the edges back to its head.
class Arranger {
public:
    Arranger(const ir::Module& module, ir::FunctionId function)
        : module_(module), cfg_(module, function), blocks_(cfg_.reversePostOrder()), parts_(blocks_.size()) {
        for (const auto [rank, block] : llvm::enumerate(blocks_))
            ranks_[block] = rank;
    }

    Expected<Order> arrange() && {
        std::vector<uint32_t> all(blocks_.size());
        std::iota(all.begin(), all.end(), 0U);
        DXLENS_TRY(place(all, 0, {}, 0));
        findEscaping();
        return std::move(order_);
    }

private:
    /// The blocks of `part` that lead to `first`. In reverse post-order, those are the ones that it also leads to.
    std::vector<uint32_t> takeLoopAt(uint32_t first, uint32_t part) {
        std::vector<uint32_t> members = {first};
        parts_[first] = ++partCount_;
        for (size_t next = 0; next < members.size(); ++next) {
            for (const ir::BlockId source : cfg_.predecessors(blocks_[members[next]])) {
                if (const auto rank = ranks_.find(source); rank != ranks_.end() && parts_[rank->second] == part) {
                    parts_[rank->second] = partCount_;
                    members.push_back(rank->second);
                }
            }
        }
        std::ranges::sort(members);
        return members;
    }

    Error place(llvm::ArrayRef<uint32_t> ranks, uint32_t part, ir::BlockId loop, uint32_t depth) {
        if (depth > kMaxLoopDepth)
            return failure("loops nest more than {} deep", kMaxLoopDepth);
        for (const uint32_t rank : ranks) {
            if (parts_[rank] != part)
                continue;
            const ir::BlockId block = blocks_[rank];
            const std::vector<uint32_t> members = takeLoopAt(rank, part);
            const bool isHead = members.size() > 1 || llvm::is_contained(cfg_.successors(block), block);
            order_.positions[block] = static_cast<uint32_t>(order_.items.size());
            order_.items.push_back({block});
            loops_[block] = isHead ? block : loop;
            if (!isHead)
                continue;
            const uint32_t inner = std::exchange(parts_[rank], ~0U);
            DXLENS_TRY(place(members, inner, block, depth + 1));
            order_.loopEnds[block] = static_cast<uint32_t>(order_.items.size());
            order_.items.push_back({block, true});
        }
        return Error::success();
    }

    void findEscaping() {
        for (const ir::BlockId block : blocks_) {
            for (const ir::ValueId id : module_.instructions(block)) {
                const ir::Value& user = module_[id];
                for (const auto [index, operand] : llvm::enumerate(user.operands)) {
                    const ir::Value& value = module_[operand];
                    const ir::BlockId loop = value.isInstruction() ? loops_.lookup(value.block) : ir::BlockId();
                    const uint32_t use = order_.positions.lookup(user.op == ir::Op::Phi ? user.targets[index] : block);
                    if (loop && value.op != ir::Op::Phi &&
                        (use > order_.loopEnds[loop] || use < order_.positions[loop]))
                        order_.escaping.insert(operand);
                }
            }
        }
    }

    const ir::Module& module_;
    ir::Cfg cfg_;
    std::vector<ir::BlockId> blocks_;
    llvm::DenseMap<ir::BlockId, uint32_t> ranks_;
    std::vector<uint32_t> parts_;  ///< by rank
    uint32_t partCount_ = 0;
    llvm::DenseMap<ir::BlockId, ir::BlockId> loops_;  ///< the head of each block's innermost one
    Order order_;
};

}  // namespace

Expected<Order> orderOf(const ir::Module& module, ir::FunctionId function) {
    return Arranger(module, function).arrange();
}

}  // namespace dxlens::cpu::decode
