#pragma once

#include "core/workgraph/node.h"

#include <map>
#include <span>

namespace dxlens::workgraph {

/// One way that records can take. The numbers are positions in Graph::nodes and Node::outputs.
struct Edge {
    size_t from = 0;
    size_t output = 0;
    size_t to = 0;
    bool isShared = false;  ///< `to` is not the output's target, but shares that node's input
};

/// The targets of one output that no node answers to.
struct Gap {
    size_t from = 0;
    size_t output = 0;
    NodeId first;
    uint32_t count = 1;
};

/// All the nodes of some libraries, as with D3D12_WORK_GRAPH_FLAG_INCLUDE_ALL_AVAILABLE_NODES. It points into the
/// libraries, which must outlive it.
struct Graph {
    std::vector<Node> nodes;
    std::vector<Edge> edges;                    ///< by producer, then by output
    std::vector<Gap> gaps;                      ///< for an unbounded array, only if it reaches no node at all
    std::map<NodeId, size_t> nodesById;         ///< the first of those that have one ID
    std::vector<std::vector<size_t>> sharers;   ///< for each node, the others that get its records too
    std::vector<std::vector<size_t>> incoming;  ///< for each node, positions in `edges`
    std::vector<std::vector<size_t>> outgoing;

    std::optional<size_t> find(const NodeId& id) const;
    const Output& outputOf(const Edge& edge) const { return nodes[edge.from].outputs[edge.output]; }
    bool isRecursive(size_t node) const;
    /// Whether another node sends it records.
    bool hasProducer(size_t node) const;
    /// Whether DispatchGraph can give it records: it says so, or nothing else could launch it.
    bool isEntry(size_t node) const;
};

bool hasNodes(const dxil::Shader& shader);

/// Shaders without nodes add nothing.
Graph buildGraph(std::span<const dxil::Shader* const> libraries);
Graph buildGraph(std::span<const dxil::ShaderPtr> libraries);
/// Only the nodes that the records of one can reach.
Graph partFrom(const Graph& whole, size_t entry);

/// How far each node is from the entries.
struct Depths {
    /// From 1. The nodes of one array have one level, and a node's recursion does not count.
    std::vector<uint32_t> levels;
    /// The same as D3D12 limits it: the nodes on the longest chain up to the end of this one's recursion.
    std::vector<uint64_t> chains;
    /// Node names that lead round in a circle, each to the next; empty if none do. The levels leave out the edge
    /// that closes it.
    std::vector<std::string> circle;
};
Depths depthsOf(const Graph& graph);
bool isInCircle(const Graph& graph, const Depths& depths, size_t edge);

/// What one group of a node may put out, as D3D12 limits it.
struct OutputCost {
    uint64_t records = 0;  ///< that are not empty
    uint64_t bytes = 0;
    uint64_t trackedRecords = 0;  ///< with [NodeTrackRWInputSharing]
    uint64_t mostRecords = 0;
    uint64_t mostBytes = 0;
};
OutputCost outputCostOf(const Graph& graph, size_t node);

}  // namespace dxlens::workgraph
