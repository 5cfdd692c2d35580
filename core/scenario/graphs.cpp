#include "core/scenario/graphs.h"

#include "core/scenario/checks.h"
#include "core/scenario/limits.h"
#include "core/support/near_miss.h"
#include "core/workgraph/rules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::scenario {
namespace {

Error noSuchNode(const workgraph::Graph& graph, const std::string& entry) {
    if (graph.nodes.empty())
        return failure("a graph needs a library with nodes, and `shaders` lists none");
    std::vector<std::string> labels;
    for (const workgraph::Node& node : graph.nodes)
        labels.push_back(node.id.label());
    const std::optional<std::string> meant = nearMiss(entry, labels);
    return failure("graph.entry names '{}', which is no node of the libraries; write one such as '{}'", entry,
                   meant.value_or(launchFor(graph).entry));
}

Error checkEntryRecords(const GraphLaunch& work, const workgraph::Node& entry) {
    const uint32_t bytes = entry.input.record.bytes;
    for (const auto [index, record] : llvm::enumerate(work.records)) {
        if (record.size() > bytes)
            return failure("graph.records[{}] has {} bytes, and {} takes {}", index, record.size(), work.entry, bytes);
    }
    if (uint64_t{bytes} * work.records.size() > kMemoryLimit.bytes)
        return failure("graph.records take more than {}; list fewer", kMemoryLimit.label);
    return Error::success();
}

}  // namespace

Expected<workgraph::Graph> graphFor(const GraphLaunch& work, std::span<const dxil::ShaderPtr> libraries) {
    const workgraph::Graph whole = workgraph::buildGraph(libraries);
    const std::optional<size_t> entry = whole.find(workgraph::NodeId::parse(work.entry));
    if (!entry)
        return noSuchNode(whole, work.entry);
    DXLENS_TRY(checkEntryRecords(work, whole.nodes[*entry]));
    workgraph::Graph graph = workgraph::partFrom(whole, *entry);
    for (const workgraph::GraphFinding& finding : workgraph::checkGraph(graph)) {
        // The fault of one instruction does not keep D3D12 from making the graph, and the run finds it if it is
        // reached.
        if (finding.severity == Severity::Error && !finding.instruction)
            return failure("the libraries make no work graph: {} {}", finding.message, finding.fix);
    }
    return graph;
}

Error checkGraphLaunch(const Scenario& scenario, const GraphLaunch& work, std::span<const dxil::ShaderPtr> libraries) {
    DXLENS_ASSIGN(const workgraph::Graph graph, graphFor(work, libraries));
    for (const workgraph::Node& node : graph.nodes)
        DXLENS_TRY(checkBindings(scenario, {node.library, node.entry}));
    return Error::success();
}

GraphLaunch launchFor(const workgraph::Graph& graph) {
    size_t entry = 0;
    const auto rankOf = [&](size_t node) { return std::pair(graph.nodes[node].isProgramEntry, graph.isEntry(node)); };
    for (size_t node = 1; node < graph.nodes.size(); ++node)
        entry = rankOf(node) > rankOf(entry) ? node : entry;
    const workgraph::Node& node = graph.nodes[entry];
    ByteBuffer record;
    if (const std::optional<workgraph::GridField>& field = node.input.record.grid; field && node.maxGrid) {
        constexpr uint32_t kSide = 2;
        record.resize(llvm::alignTo(field->offset + field->bytes(), sizeof(uint32_t)));
        for (uint32_t axis = 0; axis < field->components; ++axis)
            record[field->offset + axis * field->componentBytes] = std::min((*node.maxGrid)[axis], kSide);
    }
    const bool hasWholeWords = node.input.record.bytes % sizeof(uint32_t) == 0;
    record.resize(std::min<size_t>(std::max<size_t>(record.size(), 64), node.input.record.bytes));
    return {node.id.label(), hasWholeWords ? ScalarType::U32 : ScalarType::U16, {std::move(record)}};
}

}  // namespace dxlens::scenario
