#pragma once

#include "core/ir/cfg.h"

#include <deque>

namespace dxlens::cost {

/// A counter that runs longer than this is not followed to its end.
inline constexpr uint64_t kMostTrips = 1 << 16;

struct Loop {
    ir::BlockId header;
    std::vector<ir::BlockId> latches;  ///< the blocks that branch back to the header
    std::vector<ir::BlockId> blocks;   ///< with those of the loops inside it
    const Loop* parent = nullptr;
    uint32_t depth = 1;
    /// The most times that the header runs for one entry, where a counter with constant bounds decides that.
    std::optional<uint64_t> trips;
};

/// The natural loops of one function.
class LoopForest {
public:
    /// `cfg` must outlive it.
    LoopForest(const ir::Module& module, const ir::Cfg& cfg);
    LoopForest(const LoopForest&) = delete;
    LoopForest& operator=(const LoopForest&) = delete;

    /// Each comes before those inside it.
    const std::deque<Loop>& loops() const { return loops_; }
    /// Null outside all loops.
    const Loop* innermostOf(ir::BlockId block) const { return innermost_[cfg_.indexOf(block)]; }
    bool contains(const Loop& loop, ir::BlockId block) const;
    /// Whether some cycle has several entries, and so is none of `loops`.
    bool isIrreducible() const { return isIrreducible_; }

    /// The blocks that can run, in reverse post-order.
    const std::vector<ir::BlockId>& order() const { return order_; }
    bool isReached(ir::BlockId block) const { return rankOf(block) != kUnreached; }
    /// The block's position in `order`.
    uint32_t rankOf(ir::BlockId block) const { return ranks_[cfg_.indexOf(block)]; }

private:
    static constexpr uint32_t kUnreached = ~0U;

    void addLoop(ir::BlockId header, std::vector<ir::BlockId> latches);

    const ir::Cfg& cfg_;
    std::vector<ir::BlockId> order_;
    std::vector<uint32_t> ranks_;
    std::vector<const Loop*> innermost_;
    std::deque<Loop> loops_;
    bool isIrreducible_ = false;
};

}  // namespace dxlens::cost
