#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

/// The control-flow graph of one defined function at one moment; build a new one after changing branches.
class Cfg {
public:
    Cfg(const Module& module, FunctionId function);

    /// In layout order, the entry first.
    const std::vector<BlockId>& blocks() const { return blocks_; }
    /// The block's position in `blocks`, for side tables.
    uint32_t indexOf(BlockId block) const { return indices_.lookup(block); }
    /// Each neighbour once, however many edges lead there.
    llvm::ArrayRef<BlockId> successors(BlockId block) const { return successors_[indexOf(block)]; }
    llvm::ArrayRef<BlockId> predecessors(BlockId block) const { return predecessors_[indexOf(block)]; }
    /// The blocks that the entry reaches.
    std::vector<BlockId> reversePostOrder() const;

private:
    std::vector<BlockId> blocks_;
    llvm::DenseMap<BlockId, uint32_t> indices_;
    std::vector<llvm::SmallVector<BlockId, 2>> successors_;
    std::vector<llvm::SmallVector<BlockId, 2>> predecessors_;
};

/// Dominators, or post-dominators under one virtual exit that follows every block without successors.
class DominatorTree {
public:
    enum class Direction : uint8_t { Forward, Post };

    /// `cfg` must outlive the tree.
    explicit DominatorTree(const Cfg& cfg, Direction direction = Direction::Forward);

    /// False for a block that the entry does not reach or, for post-dominators, that reaches no exit.
    bool contains(BlockId block) const { return node(block).enter != 0; }
    /// The immediate dominator; none for the entry, below the virtual exit and outside the tree.
    BlockId parent(BlockId block) const { return node(block).parent; }
    llvm::ArrayRef<BlockId> children(BlockId block) const { return node(block).children; }
    /// A block dominates itself. False if either is outside the tree.
    bool dominates(BlockId ancestor, BlockId block) const;

private:
    struct Node {
        BlockId parent;
        uint32_t enter = 0;
        uint32_t leave = 0;
        llvm::SmallVector<BlockId, 2> children;
    };
    const Node& node(BlockId block) const { return nodes_[cfg_->indexOf(block)]; }

    const Cfg* cfg_;
    std::vector<Node> nodes_;
};

/// The defined functions that `root` calls, directly or not, with `root` first.
std::vector<FunctionId> reachableFunctions(const Module& module, FunctionId root);

/// The defined functions in `llvm.global_ctors`.
std::vector<FunctionId> constructorsOf(const Module& module);

}  // namespace dxlens::ir
