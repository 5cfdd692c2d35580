#include "core/workgraph/graph.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <set>

namespace dxlens::workgraph {
namespace {

void addEdge(Graph& graph, Edge edge) {
    graph.outgoing[edge.from].push_back(graph.edges.size());
    graph.incoming[edge.to].push_back(graph.edges.size());
    graph.edges.push_back(edge);
}

void connect(Graph& graph, size_t from, size_t position) {
    const Output& output = graph.nodes[from].outputs[position];
    Gap gap{from, position, output.target, output.arraySize};
    for (auto found = graph.nodesById.lower_bound(output.target); found != graph.nodesById.end(); ++found) {
        const auto& [id, to] = *found;
        if (id.name != output.target.name || id.index - output.target.index >= output.arraySize)
            break;
        addEdge(graph, {from, position, to});
        for (const size_t sharer : graph.sharers[to])
            addEdge(graph, {from, position, sharer, true});
        --gap.count;
        gap.first.index += id == gap.first ? 1 : 0;
    }
    if (output.arraySize == Output::kUnbounded ? gap.count == Output::kUnbounded : gap.count > 0)
        graph.gaps.push_back(std::move(gap));
}

Graph graphOf(std::vector<Node> nodes) {
    Graph graph{.nodes = std::move(nodes)};
    for (const auto [position, node] : llvm::enumerate(graph.nodes))
        graph.nodesById.try_emplace(node.id, position);
    for (auto* lists : {&graph.sharers, &graph.incoming, &graph.outgoing})
        lists->resize(graph.nodes.size());
    for (const auto [position, node] : llvm::enumerate(graph.nodes))
        if (const auto owner = node.sharesInputOf ? graph.find(*node.sharesInputOf) : std::nullopt;
            owner && *owner != position)
            graph.sharers[*owner].push_back(position);
    for (size_t from = 0; from < graph.nodes.size(); ++from)
        for (size_t output = 0; output < graph.nodes[from].outputs.size(); ++output)
            connect(graph, from, output);
    return graph;
}

/// The nodes of one name, which D3D12 puts at one depth.
struct NodeArray {
    std::vector<size_t> nodes;
    size_t openEdges = 0;
    uint32_t level = 1;
    uint64_t chain = 1;
};
using NodeArrays = std::map<std::string, NodeArray>;

/// Every array that is still open has an open producer, so going backwards must come round.
std::vector<std::string> findCircle(const Graph& graph, const NodeArrays& arrays, std::string name) {
    std::vector<std::string> trail;
    std::map<std::string, size_t> places;
    while (places.try_emplace(name, trail.size()).second) {
        trail.push_back(name);
        for (const size_t node : arrays.at(trail.back()).nodes) {
            for (const size_t edge : graph.incoming[node]) {
                const size_t from = graph.edges[edge].from;
                if (from != node && arrays.at(graph.nodes[from].id.name).openEdges > 0)
                    name = graph.nodes[from].id.name;
            }
        }
    }
    return {trail.rbegin(), trail.rend() - static_cast<ptrdiff_t>(places[name])};
}

/// Where only circles and what follows them are left: gives the array at which records enter one, as if nothing led
/// back to it. `depths` keeps the first circle.
NodeArray& openCircle(const Graph& graph, NodeArrays& arrays, Depths& depths) {
    const auto open = llvm::find_if(arrays, [](const auto& named) { return named.second.openEdges > 0; });
    const std::vector<std::string> circle = findCircle(graph, arrays, open->first);
    const auto entered = llvm::find_if(circle, [&](const std::string& name) {
        return arrays[name].level > 1 || graph.nodes[arrays[name].nodes.front()].isProgramEntry;
    });
    NodeArray& array = arrays[entered == circle.end() ? circle.front() : *entered];
    array.openEdges = 0;
    if (depths.circle.empty())
        depths.circle = circle;
    return array;
}

}  // namespace

std::optional<size_t> Graph::find(const NodeId& id) const {
    const auto found = nodesById.find(id);
    return found == nodesById.end() ? std::nullopt : std::optional(found->second);
}

bool Graph::isRecursive(size_t node) const {
    return llvm::any_of(outgoing[node], [&](size_t edge) { return edges[edge].to == node; });
}

bool Graph::hasProducer(size_t node) const {
    return llvm::any_of(incoming[node], [&](size_t edge) { return edges[edge].from != node; });
}

bool Graph::isEntry(size_t node) const {
    return nodes[node].isProgramEntry || (!hasProducer(node) && !nodes[node].sharesInputOf);
}

bool hasNodes(const dxil::Shader& shader) {
    return llvm::any_of(shader.entries, [](const dxil::EntryPoint& entry) {
        return entry.stage == dxil::Stage::Node && entry.function;
    });
}

Graph buildGraph(std::span<const dxil::Shader* const> libraries) {
    std::vector<Node> nodes;
    for (const dxil::Shader* library : libraries)
        for (const dxil::EntryPoint& entry : library->entries)
            if (entry.stage == dxil::Stage::Node && entry.function)
                nodes.push_back(readNode(*library, entry));
    return graphOf(std::move(nodes));
}

Graph buildGraph(std::span<const dxil::ShaderPtr> libraries) {
    std::vector<const dxil::Shader*> pointers;
    for (const dxil::ShaderPtr& library : libraries)
        pointers.push_back(library.get());
    return buildGraph(pointers);
}

Graph partFrom(const Graph& whole, size_t entry) {
    std::set<NodeId> reached;
    std::vector<size_t> open = {entry};
    while (!open.empty()) {
        const size_t node = open.back();
        open.pop_back();
        if (!reached.insert(whole.nodes[node].id).second)
            continue;
        llvm::append_range(open, whole.sharers[node]);
        for (const size_t edge : whole.outgoing[node])
            open.push_back(whole.edges[edge].to);
    }
    std::vector<Node> nodes;
    llvm::copy_if(whole.nodes, std::back_inserter(nodes), [&](const Node& node) { return reached.contains(node.id); });
    return graphOf(std::move(nodes));
}

Depths depthsOf(const Graph& graph) {
    NodeArrays arrays;
    for (const auto [position, node] : llvm::enumerate(graph.nodes))
        arrays[node.id.name].nodes.push_back(position);
    for (const Edge& edge : graph.edges)
        arrays[graph.nodes[edge.to].id.name].openEdges += edge.from != edge.to ? 1 : 0;
    std::vector<const NodeArray*> ready;
    for (const auto& [name, array] : arrays)
        if (array.openEdges == 0)
            ready.push_back(&array);

    Depths depths{std::vector<uint32_t>(graph.nodes.size()), std::vector<uint64_t>(graph.nodes.size())};
    for (size_t placed = 0; placed < arrays.size(); ++placed) {
        if (ready.empty())
            ready.push_back(&openCircle(graph, arrays, depths));
        const NodeArray& array = *ready.back();
        ready.pop_back();
        for (const size_t node : array.nodes) {
            depths.levels[node] = array.level;
            depths.chains[node] = array.chain + (graph.isRecursive(node) ? graph.nodes[node].maxRecursion : 0);
            for (const size_t edge : graph.outgoing[node]) {
                NodeArray& next = arrays[graph.nodes[graph.edges[edge].to].id.name];
                if (next.openEdges == 0)  // the edge leads back
                    continue;
                next.level = std::max(next.level, array.level + 1);
                next.chain = std::max(next.chain, depths.chains[node] + 1);
                if (--next.openEdges == 0)
                    ready.push_back(&next);
            }
        }
    }
    return depths;
}

bool isInCircle(const Graph& graph, const Depths& depths, size_t position) {
    const Edge& edge = graph.edges[position];
    const std::vector<std::string>& circle = depths.circle;
    const size_t place = llvm::find(circle, graph.nodes[edge.from].id.name) - circle.begin();
    return edge.from != edge.to && place < circle.size() &&
           circle[(place + 1) % circle.size()] == graph.nodes[edge.to].id.name;
}

OutputCost outputCostOf(const Graph& graph, size_t node) {
    const std::vector<Output>& outputs = graph.nodes[node].outputs;
    // Each node that shares an input costs the producer a copy.
    std::vector<uint64_t> copies(outputs.size(), 1);
    for (const size_t position : graph.outgoing[node]) {
        const Edge& edge = graph.edges[position];
        copies[edge.output] = std::max<uint64_t>(copies[edge.output], graph.sharers[edge.to].size() + 1);
    }
    // The dearest output of a budget may take all of it.
    std::map<size_t, OutputCost> budgets;
    for (const auto [output, copyCount] : llvm::zip(outputs, copies)) {
        const uint64_t records = output.record.bytes == 0 ? 0 : output.maxRecords * copyCount;
        OutputCost& budget = budgets[output.budget];
        budget.records = std::max(budget.records, records);
        budget.bytes = std::max(budget.bytes, records * output.record.bytes);
        budget.trackedRecords = std::max(budget.trackedRecords, output.record.tracksSharing ? records : 0);
    }
    OutputCost cost;
    for (const auto& [owner, budget] : budgets) {
        cost.records += budget.records;
        cost.bytes += budget.bytes;
        cost.trackedRecords += budget.trackedRecords;
    }
    if (graph.nodes[node].launch == Launch::Thread) {
        cost.mostRecords = 8;
        cost.mostBytes = 128;
        return cost;
    }
    constexpr uint64_t kOutputBytes = 32 << 10;
    constexpr uint64_t kBytesWithGroupMemory = 48 << 10;
    const auto remainder = [](uint64_t whole, uint64_t taken) { return whole - std::min(whole, taken); };
    cost.mostRecords = 256;
    cost.mostBytes = std::min(remainder(kOutputBytes, 4 * cost.trackedRecords),
                              remainder(kBytesWithGroupMemory, graph.nodes[node].groupSharedBytes + 8 * cost.records));
    return cost;
}

}  // namespace dxlens::workgraph
