#pragma once

#include "core/scenario/scenario.h"
#include "core/support/error.h"
#include "core/workgraph/graph.h"

namespace dxlens::scenario {

/// The nodes that the entry's records can reach, as D3D12 builds a graph from a list of entry points. Fails if D3D12
/// would refuse that graph, or if the records do not fit the entry.
Expected<workgraph::Graph> graphFor(const GraphLaunch& work, std::span<const dxil::ShaderPtr> libraries);

/// That, and the resources of its nodes.
Error checkGraphLaunch(const Scenario& scenario, const GraphLaunch& work, std::span<const dxil::ShaderPtr> libraries);

/// One record for the first entry of the libraries' graph: zeros, with a small grid where it has one.
GraphLaunch launchFor(const workgraph::Graph& graph);

}  // namespace dxlens::scenario
