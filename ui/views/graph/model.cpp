#include "ui/views/graph/model.h"

#include "core/pipeline/unchecked.h"
#include "core/support/files.h"
#include "core/workgraph/records.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui::graph_view {
namespace {

using workgraph::GraphFinding;
using workgraph::Launch;
using workgraph::Node;

std::string describe(const Node& node, const workgraph::RecordType& record) {
    if (record.bytes == 0)
        return "empty";
    const std::string size = counted(record.bytes, "byte");
    return record.type ? text("{}, {}: {}", structNameOf(node, record), size, scalarsOf(node, record)) : size;
}

void addFindings(Explanation& explanation, const Model& model, llvm::function_ref<bool(const GraphFinding&)> isAbout) {
    for (const GraphFinding& finding : model.findings)
        if (isAbout(finding))
            explanation.reasons.push_back(text("{} {}", finding.message, finding.fix));
}

std::string reasonFor(const Node& node) {
    switch (node.launch) {
    case Launch::Broadcasting:
        return text("Each record starts a grid of thread groups, which all see it. {}",
                    node.grid ? "The grid is fixed." : "The record's SV_DispatchGrid gives the grid.");
    case Launch::Coalescing:
        return text("Each thread group gets between 1 and {}, as many as the scheduler has at hand.",
                    counted(node.input.maxRecords, "record"));
    case Launch::Thread: break;
    }
    return "Each record starts one thread, and the threads of several records may share a wave.";
}

}  // namespace

Color Model::colorOf(llvm::function_ref<bool(const GraphFinding&)> isAbout, Color fine) const {
    for (const GraphFinding& finding : findings) {
        if (!isAbout(finding))
            continue;
        if (finding.severity == Severity::Error)
            return Role::Error;
        fine = Role::Warning;
    }
    return fine;
}

Color Model::colorOfEdge(size_t edge) const {
    return colorOf([&](const GraphFinding& finding) { return finding.edge == edge; },
                   isInCircle(graph, depths, edge) ? Role::Error : Role::DimText);
}

std::string Model::sentence() const {
    std::vector<std::string> entries;
    for (const auto [position, node] : llvm::enumerate(graph.nodes))
        if (graph.isEntry(position))
            entries.push_back(node.id.label());
    const size_t errors = std::ranges::count(findings, Severity::Error, &GraphFinding::severity);
    return text("{} and {}{}; {}{}.", counted(graph.nodes.size(), "node"), counted(graph.edges.size(), "edge"),
                depths.circle.empty()
                    ? text(", {} of at most {} deep", std::ranges::max(depths.chains), workgraph::kMaxChain)
                    : "",
                entries.empty() ? "none is an entry" : "records enter at " + pipeline::listedBriefly(entries, 3),
                errors == 0 ? "" : "; " + counted(errors, "error"));
}

Counts countsOf(const Model& model, const run::RunResult* run) {
    const workgraph::Graph& graph = model.graph;
    std::map<std::tuple<std::string, size_t, std::string>, uint64_t> flows;
    if (run)
        for (const run::RecordFlow& flow : run->flows)
            flows[{flow.from, flow.output, flow.to}] = flow.records;
    Counts counts;
    for (const workgraph::Edge& edge : graph.edges) {
        const auto found =
            flows.find({graph.nodes[edge.from].id.label(), edge.output, graph.nodes[edge.to].id.label()});
        counts.push_back(found == flows.end() ? std::nullopt : std::optional(found->second));
    }
    return counts;
}

std::string sizeLabel(const workgraph::RecordType& record) {
    return record.bytes == 0 ? "empty" : text("{} B", record.bytes);
}

std::string gridLabel(workgraph::Grid grid) {
    return text("{}×{}×{}", grid[0], grid[1], grid[2]);
}

Explanation explainNode(const Model& model, size_t position) {
    const Node& node = model.graph.nodes[position];
    const workgraph::OutputCost cost = outputCostOf(model.graph, position);
    Explanation explanation{text("Node {}", node.id.label()),
                            {{"Shader", text("{} in {}", node.entry->name, fileName(node.library->path))},
                             {"Launch", std::string(nameOf(node.launch))},
                             {node.input.isWritable ? "Writable input" : "Input", describe(node, node.input.record)}}};
    const auto add = [&](std::string label, std::string value) {
        explanation.facts.push_back({std::move(label), std::move(value)});
    };
    if (node.launch != Launch::Thread)
        add("Threads", gridLabel(node.threads));
    if (node.grid || node.maxGrid)
        add(node.grid ? "Grid" : "Largest grid", gridLabel(node.grid ? *node.grid : *node.maxGrid));
    if (node.maxRecursion > 0)
        add("Recursion", counted(node.maxRecursion, "level"));
    if (node.sharesInputOf)
        add("Shares the input of", node.sharesInputOf->label());
    if (!node.outputs.empty()) {
        add("Output records", text("{} of at most {}", cost.records, cost.mostRecords));
        add("Output bytes", text("{} of at most {}", cost.bytes, cost.mostBytes));
    }
    addFindings(explanation, model, [&](const GraphFinding& finding) { return finding.node == position; });
    explanation.reasons.push_back(reasonFor(node));
    if (model.graph.isEntry(position))
        explanation.reasons.emplace_back("It is an entry: DispatchGraph can give it records.");
    return explanation;
}

Explanation explainOutput(const Model& model, size_t position, size_t index) {
    const Node& node = model.graph.nodes[position];
    const workgraph::Output& output = node.outputs[index];
    Explanation explanation{
        text("Output of {} to {}", node.id.label(), output.label()),
        {{"Record", describe(node, output.record)}, {"MaxRecords", std::to_string(output.maxRecords)}}};
    addFindings(explanation, model,
                [&](const GraphFinding& finding) { return finding.node == position && finding.output == index; });
    explanation.reasons.push_back(
        text("One {} may send {} here{}.", node.launch == Launch::Thread ? "thread" : "group",
             counted(output.maxRecords, "record"),
             output.budget == index ? "" : ", together with those to " + node.outputs[output.budget].label()));
    if (output.allowsSparse)
        explanation.reasons.emplace_back("Its nodes may be absent, so the shader must test IsValid().");
    return explanation;
}

Explanation explainEdge(const Model& model, size_t position, std::optional<uint64_t> count) {
    const workgraph::Edge& edge = model.graph.edges[position];
    const Node& from = model.graph.nodes[edge.from];
    const Node& to = model.graph.nodes[edge.to];
    const workgraph::Output& output = model.graph.outputOf(edge);
    Explanation explanation{text("{} → {}", from.id.label(), to.id.label()),
                            {{"Sent", describe(from, output.record)},
                             {"Taken", describe(to, to.input.record)},
                             {"MaxRecords", std::to_string(output.maxRecords)}}};
    if (count)
        explanation.facts.push_back({"In the last run", counted(*count, "record")});
    const bool isCircular = isInCircle(model.graph, model.depths, position);
    addFindings(explanation, model, [&](const GraphFinding& finding) {
        return finding.edge == position || (isCircular && finding.rule == "graph-cycle");
    });
    if (edge.isShared)
        explanation.reasons.push_back(text("{} shares the input of {}, so it gets that node's records too.",
                                           to.id.label(), to.sharesInputOf->label()));
    explanation.reasons.emplace_back("D3D12 compares only the sizes of the two records, so the members must agree by "
                                     "themselves.");
    return explanation;
}

}  // namespace dxlens::ui::graph_view
