#pragma once

#include "core/dxil/finding.h"
#include "core/workgraph/graph.h"

namespace dxlens::workgraph {

inline constexpr uint32_t kMaxChain = 32;
inline constexpr uint32_t kMaxGridSide = 65535;
inline constexpr uint32_t kMaxGridGroups = (1U << 24) - 1;

/// A finding, under a rule named "graph-...", with the part of the graph that it is about.
struct GraphFinding : Finding {
    size_t node = 0;
    std::optional<size_t> output;  ///< of that node
    std::optional<size_t> edge;    ///< from that output
};

/// What D3D12 refuses or leaves undefined in a graph, or what is suspect. Bindings are not among them.
std::vector<GraphFinding> checkGraph(const Graph& graph);

}  // namespace dxlens::workgraph
