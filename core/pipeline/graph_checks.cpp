#include "core/pipeline/state_object_checks.h"
#include "core/workgraph/rules.h"

namespace dxlens::pipeline {

Findings checkWorkGraph(std::span<const dxil::Shader* const> libraries, UncheckedList& unchecked) {
    const workgraph::Graph graph = workgraph::buildGraph(libraries);
    for (const workgraph::Node& node : graph.nodes)
        unchecked.add("The work graph was checked as its shaders declare it: without the application's overrides, and "
                      "without the bindings of its nodes.",
                      node.library->path);
    const std::vector<workgraph::GraphFinding> findings = workgraph::checkGraph(graph);
    return {findings.begin(), findings.end()};
}

}  // namespace dxlens::pipeline
