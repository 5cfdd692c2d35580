#include "core/spirv/structure.h"

#include "core/ir/cfg.h"

#include <llvm/ADT/STLExtras.h>
#include <utility>

namespace dxlens::spirv {
namespace {

using ir::BlockId;
using Blocks = llvm::SmallVector<BlockId, 4>;

/// Below this depth blocks stop nesting and follow each other under guards, for SPIR-V limits nesting.
constexpr uint32_t kMaxNesting = 48;
constexpr uint32_t kMaxLoopNesting = 64;

struct BlockFacts {
    uint32_t order = 0;  ///< in reverse post-order
    uint32_t forwardEdges = 0;
    uint32_t backEdges = 0;
    BlockId loop;                            ///< the header of the innermost loop that holds it; a header's is itself
    BlockId outerLoop;                       ///< of a header
    llvm::SmallVector<BlockId, 2> children;  ///< that it dominates in the same loop, in order
    llvm::SmallVector<BlockId, 1> exits;     ///< of a header: the blocks that follow its loop, in order
    bool isPlaced = false;
    bool isLoopClosed = false;

    bool isHeader() const { return backEdges > 0; }
};

/// A sequence that is being filled.
struct Region {
    Sequence* steps = nullptr;
    uint32_t depth = 0;
    uint32_t falling = 0;  ///< the jumps that reach its current end
    size_t firstJump = 0;  ///< where its own jumps start among the unrecorded ones
    Blocks blocks;
};

class Structurizer {
public:
    Structurizer(const ir::Module& module, ir::FunctionId function)
        : cfg_(module, function), dominators_(cfg_), order_(cfg_.reversePostOrder()), facts_(cfg_.blocks().size()) {}

    Expected<Structure> run() {
        DXLENS_TRY(classifyEdges());
        DXLENS_TRY(findLoops());
        DXLENS_TRY(checkLoopNesting());
        assignParents();
        Region top = open(result_.body, 0);
        fill(top, {order_.front()});
        close(top);
        return std::move(result_);
    }

private:
    BlockFacts& facts(BlockId block) { return facts_[cfg_.indexOf(block)]; }
    bool isBackEdge(BlockId from, BlockId to) { return facts(to).order <= facts(from).order; }

    Error classifyEdges() {
        for (const auto [position, block] : llvm::enumerate(order_))
            facts(block).order = position;
        for (const BlockId block : order_) {
            for (const BlockId target : cfg_.successors(block)) {
                if (!isBackEdge(block, target))
                    ++facts(target).forwardEdges;
                else if (dominators_.dominates(target, block))
                    ++facts(target).backEdges;
                else
                    return failure("irreducible control flow (a loop with two entries) has no Vulkan form");
            }
        }
        return Error::success();
    }

    /// Walks back from each loop's latches, inner loops first, stepping over those already found.
    Error findLoops() {
        for (const BlockId header : llvm::reverse(order_)) {
            if (!facts(header).isHeader())
                continue;
            facts(header).loop = header;
            Blocks work;
            for (const BlockId from : cfg_.predecessors(header))
                if (dominators_.dominates(header, from))
                    work.push_back(from);
            while (!work.empty()) {
                DXLENS_ASSIGN(const BlockId block, outermostKnown(work.back()));
                work.pop_back();
                if (block == header)
                    continue;
                (facts(block).loop ? facts(block).outerLoop : facts(block).loop) = header;
                for (const BlockId from : cfg_.predecessors(block))
                    if (dominators_.contains(from))
                        work.push_back(from);
            }
        }
        return Error::success();
    }

    /// The header of the outermost loop found so far around `block`, or the block itself.
    Expected<BlockId> outermostKnown(BlockId block) {
        uint32_t depth = 0;
        for (BlockId loop = facts(block).loop; loop; loop = facts(loop).outerLoop) {
            if (++depth > kMaxLoopNesting)
                return failure("loops nest more than {} deep", kMaxLoopNesting);
            block = loop;
        }
        return block;
    }

    /// Placing a loop recurses into those inside it.
    Error checkLoopNesting() {
        for (const BlockId block : order_)
            if (facts(block).isHeader())
                DXLENS_TRY(outermostKnown(block).takeError());
        return Error::success();
    }

    /// The loop in whose body a block, or the whole loop that it heads, is placed.
    BlockId levelOf(BlockId block) { return facts(block).isHeader() ? facts(block).outerLoop : facts(block).loop; }

    void assignParents() {
        for (const BlockId block : llvm::drop_begin(order_)) {
            const BlockId dominator = dominators_.parent(block);
            BlockId leftLoop;
            for (BlockId loop = facts(dominator).loop; loop != levelOf(block); loop = facts(loop).outerLoop)
                leftLoop = loop;
            if (leftLoop)
                facts(leftLoop).exits.push_back(block);
            else
                facts(dominator).children.push_back(block);
        }
    }

    Region open(Sequence& steps, uint32_t depth) { return {&steps, depth, 0, unrecorded_.size()}; }

    /// Gives the number of jumps that fall out of the region.
    uint32_t close(const Region& region) {
        for (const BlockId block : region.blocks)
            result_.scopes[block].last = result_.scopes.size() - 1;
        return region.falling;
    }

    Step& append(Region& region, Step::Kind kind, BlockId block, size_t armCount = 0) {
        Step& step = result_.steps.emplace_back(Step{.kind = kind, .block = block});
        step.arms.resize(armCount);
        region.steps->push_back(&step);
        return step;
    }

    /// Places the blocks of a stack, each with all that it dominates.
    void fill(Region& region, Blocks waiting) {
        while (!waiting.empty()) {
            const BlockId block = waiting.back();
            waiting.pop_back();
            const uint32_t arriving = facts(block).forwardEdges;
            if (region.falling == arriving) {
                region.falling = 0;
                place(region, block, waiting);
                continue;
            }
            recordFallingJumps(region);
            Region guarded = open(append(region, Step::Kind::Guard, block, 1).arms[0], region.depth + 1);
            if (region.depth < kMaxNesting) {
                guarded.falling = arriving;
                fill(guarded, {block});
            } else {
                place(guarded, block, waiting);
            }
            region.falling = region.falling - arriving + close(guarded);
        }
    }

    /// Places a block or the loop that it heads, and pushes what must follow onto `waiting`.
    void place(Region& region, BlockId block, Blocks& waiting) {
        facts(block).isPlaced = true;
        if (!facts(block).isHeader()) {
            placeCode(region, block, waiting);
            return;
        }
        Step& loop = append(region, Step::Kind::Loop, block, 1);
        Region body = open(loop.arms[0], region.depth + 1);
        const uint32_t outerBreaks = std::exchange(breaks_, 0);
        Blocks inside;
        placeCode(body, block, inside);
        fill(body, std::move(inside));

        // Jumps that left an inner loop on their way out of this one also arrive at the end of the body.
        const uint32_t leaving = close(body) - facts(block).backEdges;
        loop.testsTarget = leaving > 0;
        if (loop.testsTarget)
            recordFallingJumps(body);
        facts(block).isLoopClosed = true;
        region.falling += leaving + std::exchange(breaks_, outerBreaks);
        llvm::append_range(waiting, llvm::reverse(facts(block).exits));
    }

    void placeCode(Region& region, BlockId block, Blocks& waiting) {
        append(region, Step::Kind::Code, block);
        const auto position = static_cast<uint32_t>(result_.scopes.size());
        result_.scopes[block].position = position;
        region.blocks.push_back(block);

        const llvm::ArrayRef<BlockId> targets = cfg_.successors(block);
        if (targets.size() > 1)
            placeBranch(region, block);
        else
            placeJump(region, block, targets.empty() ? BlockId{} : targets.front());
        for (const BlockId child : llvm::reverse(facts(block).children))
            if (!facts(child).isPlaced)
                waiting.push_back(child);
    }

    void placeBranch(Region& region, BlockId block) {
        const llvm::ArrayRef<BlockId> targets = cfg_.successors(block);
        Step& branch = append(region, Step::Kind::Branch, block, targets.size());
        for (const auto [index, target] : llvm::enumerate(targets)) {
            Region arm = open(branch.arms[index], region.depth + 1);
            placeJump(arm, block, target);
            const bool isOnlyWayIn = !isBackEdge(block, target) && facts(target).forwardEdges == 1;
            if (isOnlyWayIn && levelOf(target) == facts(block).loop && region.depth < kMaxNesting)
                fill(arm, {target});
            region.falling += close(arm);
        }
    }

    void placeJump(Region& region, BlockId from, BlockId target) {
        Step& jump = append(region, Step::Kind::Jump, from);
        jump.target = target;
        const BlockId loop = facts(from).loop;
        jump.breaksLoop = loop && target != loop && (isBackEdge(from, target) || levelOf(target) != loop);
        ++(jump.breaksLoop ? breaks_ : region.falling);
        unrecorded_.push_back(&jump);
    }

    /// The recorded target is about to be tested, so every jump of the region that is still under way must set it.
    void recordFallingJumps(const Region& region) {
        for (Step* jump : llvm::drop_begin(unrecorded_, region.firstJump)) {
            const BlockId target = jump->target;
            jump->recordsTarget =
                !target || !(isBackEdge(jump->block, target) ? facts(target).isLoopClosed : facts(target).isPlaced);
        }
        unrecorded_.resize(region.firstJump);
    }

    ir::Cfg cfg_;
    ir::DominatorTree dominators_;
    std::vector<BlockId> order_;
    std::vector<BlockFacts> facts_;
    std::vector<Step*> unrecorded_;
    uint32_t breaks_ = 0;  ///< out of the innermost open loop
    Structure result_;
};

}  // namespace

Expected<Structure> structureFunction(const ir::Module& module, ir::FunctionId function) {
    return Structurizer(module, function).run();
}

}  // namespace dxlens::spirv
