#include "core/ir/cfg.h"
#include "ui/views/code/model.h"

#include <algorithm>

namespace dxlens::ui::code {
namespace {

constexpr Size kNode = {118, 40};
constexpr Size kPitch = {134, 72};
constexpr float kLane = 9;
constexpr size_t kMostLanes = 16;

struct Edge {
    ir::BlockId from;
    ir::BlockId to;
    Color color;
    size_t lane = 0;
};

class GraphDrawer {
public:
    GraphDrawer(const Model& model, ir::FunctionId function)
        : model_(model), module_(model.shader->module), cfg_(module_, function) {
        rankBlocks();
        for (const ir::BlockId block : cfg_.blocks())
            for (const ir::BlockId target : cfg_.successors(block))
                addEdge(block, target);
    }

    Picture draw(ir::BlockId current, Size room) {
        const float loopRoom = kLane * static_cast<float>(assignLanes(loops_) + 1);
        const float skipRoom = kLane * static_cast<float>(assignLanes(skips_) + 1);
        const float width =
            kPitch.width * static_cast<float>(std::ranges::max(ranks_, {}, &std::vector<ir::BlockId>::size).size());
        left_ = std::max(loopRoom, (room.width - width - skipRoom + loopRoom) / 2);
        right_ = left_ + width;
        for (const auto [rank, blocks] : llvm::enumerate(ranks_))
            for (const auto [column, block] : llvm::enumerate(blocks))
                rects_[block] = {left_ + (width - kPitch.width * blocks.size() + kPitch.width - kNode.width) / 2 +
                                     kPitch.width * column,
                                 14 + kPitch.height * rank, kNode.width, kNode.height};
        for (const Edge& edge : steps_)
            drawEdge(edge, verticalWire(rects_[edge.from].bottomMiddle(), rects_[edge.to].topMiddle()));
        for (const Edge& edge : skips_)
            drawEdge(edge, detour(edge, right_ + kLane * edge.lane, 16));
        for (const Edge& edge : loops_)
            drawEdge(edge, detour(edge, left_ - kLane * edge.lane, -16));
        for (const ir::BlockId block : cfg_.blocks())
            drawBlock(block, block == current);
        return std::move(picture_);
    }

private:
    /// A block goes one rank below its lowest predecessor, loops aside.
    void rankBlocks() {
        std::vector<ir::BlockId> order = cfg_.reversePostOrder();
        llvm::append_range(order, cfg_.blocks());  // for those that nothing reaches
        for (const ir::BlockId block : order) {
            size_t rank = 0;
            for (const ir::BlockId predecessor : cfg_.predecessors(block))
                if (rankOf_.contains(predecessor))
                    rank = std::max(rank, rankOf_[predecessor] + 1);
            if (!rankOf_.try_emplace(block, rank).second)
                continue;
            ranks_.resize(std::max(ranks_.size(), rank + 1));
            ranks_[rank].push_back(block);
        }
    }

    void addEdge(ir::BlockId from, ir::BlockId to) {
        const ir::Value& terminator = module_[module_[from].last];
        const bool isConditional = terminator.is(ir::Op::Br) && cfg_.successors(from).size() == 2;
        const Edge edge = {from, to,
                           !isConditional                ? Role::Neutral
                           : to == terminator.targets[0] ? Role::Success
                                                         : Role::Warning};
        (rankOf_[to] <= rankOf_[from] ? loops_ : rankOf_[to] == rankOf_[from] + 1 ? steps_ : skips_).push_back(edge);
    }

    /// Edges share a lane where their ranks do not overlap. Gives the number of lanes.
    size_t assignLanes(std::vector<Edge>& edges) {
        const auto span = [&](const Edge& edge) { return std::minmax({rankOf_[edge.from], rankOf_[edge.to]}); };
        // Inner edges come first, and so take the inner lanes.
        std::ranges::sort(edges, {}, [&](const Edge& edge) { return std::pair(span(edge).second, ~span(edge).first); });
        std::vector<size_t> laneEnds;
        for (Edge& edge : edges) {
            const auto [first, last] = span(edge);
            const auto free = std::ranges::find_if(laneEnds, [&](size_t end) { return end < first; });
            edge.lane = std::min<size_t>(free - laneEnds.begin(), kMostLanes - 1);
            laneEnds.resize(std::max(laneEnds.size(), edge.lane + 1));
            laneEnds[edge.lane] = last;
        }
        return laneEnds.size();
    }

    /// Out of the bottom, along a lane beside the graph, and into the top.
    std::vector<Point> detour(const Edge& edge, float lane, float shift) {
        const Point from = rects_[edge.from].moved({shift, 0}).bottomMiddle();
        const Point to = rects_[edge.to].moved({shift, 0}).topMiddle();
        return {from, {from.x, from.y + 9}, {lane, from.y + 9}, {lane, to.y - 13}, {to.x, to.y - 13}, to};
    }

    void drawEdge(const Edge& edge, std::vector<Point> points) {
        picture_.add(Line{.points = std::move(points),
                          .color = edge.color,
                          .width = 1.5F,
                          .isDashed = rankOf_[edge.to] <= rankOf_[edge.from],
                          .hasArrow = true,
                          .litBy = {Subject::other("block", edge.from.index), Subject::other("block", edge.to.index)}});
    }

    void drawBlock(ir::BlockId block, bool isCurrent) {
        const std::string name = model_.printer.label(block);
        const auto count = static_cast<size_t>(std::ranges::distance(module_.instructions(block)));
        picture_.add(Box{.rect = rects_[block], .fill = Role::Background, .radius = 4});
        picture_.addBlock(rects_[block], isCurrent ? Role::Accent : Role::Neutral, name, counted(count, "instruction"));
        const Explanation explanation = {text("Block {}", name),
                                         {{"Instructions", std::to_string(count)},
                                          {"Predecessors", std::to_string(cfg_.predecessors(block).size())}}};
        picture_.add(Region{.name = "block/" + name,
                            .rect = rects_[block],
                            .subject = Subject::other("block", block.index),
                            .explain = [&model = model_, explanation, last = module_[block].last] {
                                Explanation whole = explanation;
                                whole.reasons = {text("It ends with: {}", model.printer.instruction(last))};
                                return whole;
                            }});
    }

    const Model& model_;
    const ir::Module& module_;
    ir::Cfg cfg_;
    std::vector<std::vector<ir::BlockId>> ranks_;
    llvm::DenseMap<ir::BlockId, size_t> rankOf_;
    llvm::DenseMap<ir::BlockId, Rect> rects_;
    std::vector<Edge> steps_;
    std::vector<Edge> skips_;
    std::vector<Edge> loops_;
    float left_ = 0;
    float right_ = 0;
    Picture picture_;
};

}  // namespace

Picture layOutGraph(const Model& model, ir::FunctionId function, ir::BlockId current, Size room) {
    return GraphDrawer(model, function).draw(current, room);
}

}  // namespace dxlens::ui::code
