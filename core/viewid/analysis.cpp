#include "core/viewid/analysis.h"

#include <algorithm>

namespace dxlens::viewid {
namespace {

/// Finds the sources that each node reaches, with one visit per node and edge (Tarjan's strongly connected
/// components). The nodes of a cycle share one answer.
class Propagation {
public:
    Propagation(const DependenceGraph& graph, bool crossesGaps)
        : graph_(graph), crossesGaps_(crossesGaps), sources_(graph.size()), order_(graph.size(), kUnvisited),
          lowest_(graph.size()) {}

    void fill(State& state) {
        for (uint32_t set = 0; set < state.outputs.size(); ++set)
            for (uint32_t output = 0; output < state.outputs[set].scalars.size(); ++output)
                state.outputs[set].scalars[output] = sourcesOf(graph_.outputs[set][output]);
    }

private:
    static constexpr uint32_t kUnvisited = 0;
    static constexpr uint32_t kFinished = ~0U;

    struct Frame {
        NodeIndex node;
        const Edge* next;
        const Edge* end;
    };

    const Sources& sourcesOf(NodeIndex root) {
        if (order_[root] == kUnvisited)
            enter(root);
        while (!path_.empty())
            advance();
        return sources_[root];
    }

    void enter(NodeIndex node) {
        order_[node] = lowest_[node] = ++visitedCount_;
        if (const std::optional<Source> source = graph_.sourceAt(node))
            sources_[node].add(*source);
        open_.push_back(node);
        const llvm::ArrayRef<Edge> edges = graph_.edgesOf(node);
        path_.push_back({node, edges.begin(), edges.end()});
    }

    void advance() {
        Frame& frame = path_.back();
        const NodeIndex node = frame.node;
        for (; frame.next != frame.end; ++frame.next) {
            if (!crossesGaps_ && frame.next->gap != Gap::None)
                continue;
            const NodeIndex target = frame.next->target;
            if (order_[target] == kUnvisited) {
                enter(target);  // this edge comes up again once the target is done
                return;
            }
            lowest_[node] = std::min(lowest_[node], lowest_[target]);
            sources_[node] |= sources_[target];
        }
        path_.pop_back();
        if (lowest_[node] == order_[node])
            closeComponent(node);
    }

    /// Every member was entered below `head`, which has therefore collected the sources of all.
    void closeComponent(NodeIndex head) {
        for (NodeIndex member = kFinished; member != head; open_.pop_back()) {
            member = open_.back();
            sources_[member] = sources_[head];
            lowest_[member] = kFinished;
        }
    }

    const DependenceGraph& graph_;
    bool crossesGaps_;
    std::vector<Sources> sources_;
    std::vector<uint32_t> order_;
    std::vector<uint32_t> lowest_;
    std::vector<NodeIndex> open_;
    std::vector<Frame> path_;
    uint32_t visitedCount_ = 0;
};

/// How a search from the output first came to a node.
struct Arrival {
    NodeIndex from = 0;
    const Edge* edge = nullptr;
};

/// Several edges lie between two instructions where a node for a block or a variable joins them; they make one link.
Chain chainAlong(const DependenceGraph& graph, const std::vector<Arrival>& arrivals, NodeIndex source,
                 NodeIndex start) {
    Chain chain;
    Step step;
    for (NodeIndex node = source; node != start;) {
        const Arrival& arrival = arrivals[node];
        if (arrival.edge->link != Link::Data)
            step.link = arrival.edge->link;
        if (arrival.edge->gap != Gap::None)
            step.gap = arrival.edge->gap;
        node = arrival.from;
        step.instruction = graph.instructionAt(node);
        if (step.instruction) {
            chain.push_back(step);
            step = {};
        }
    }
    return chain;
}

}  // namespace

Analysis::Analysis(const dxil::Shader& shader, const dxil::EntryPoint& entry, Mode mode)
    : state_(emptyState(shader, entry)), graph_(buildDependenceGraph(shader, entry, mode)) {
    Propagation(graph_, /*crossesGaps=*/true).fill(state_);
}

State Analysis::stateWithoutGaps() const {
    State state = state_;
    Propagation(graph_, /*crossesGaps=*/false).fill(state);
    return state;
}

Chain Analysis::chain(const Cell& cell) const {
    return state_.has(cell) ? shortestChain(graph_.outputs[cell.set][cell.output], cell.source) : Chain{};
}

Chain Analysis::topologyChain() const {
    return shortestChain(graph_.topology, Source{});
}

Chain Analysis::shortestChain(NodeIndex start, Source source) const {
    std::vector<Arrival> arrivals(graph_.size());
    std::vector<NodeIndex> queue = {start};
    for (size_t position = 0; position < queue.size(); ++position) {
        const NodeIndex node = queue[position];
        if (graph_.sourceAt(node) == source)
            return chainAlong(graph_, arrivals, node, start);
        for (const Edge& edge : graph_.edgesOf(node)) {
            if (edge.target != start && !arrivals[edge.target].edge) {
                arrivals[edge.target] = {node, &edge};
                queue.push_back(edge.target);
            }
        }
    }
    return {};
}

bool canAnalyze(const dxil::Shader& shader) {
    return hasState(shader) && !shader.obscuringInstruction() &&
           (shader.form == dxil::Form::Bitcode || shader.form == dxil::Form::Listing);
}

State computeState(const dxil::Shader& shader, const dxil::EntryPoint& entry, Mode mode) {
    return Analysis(shader, entry, mode).state();
}

}  // namespace dxlens::viewid
