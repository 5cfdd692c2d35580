#include "core/workgraph/rules.h"

#include "core/dxil/opcodes.h"
#include "core/support/files.h"
#include "core/support/near_miss.h"
#include "core/support/text.h"
#include "core/workgraph/records.h"

#include "core/dxil/calls.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::workgraph {
namespace {

std::string recordsOfSize(const RecordType& record) {
    return record.bytes == 0 ? "empty records" : text("{}-byte records", record.bytes);
}

class GraphChecker {
public:
    explicit GraphChecker(const Graph& graph) : graph_(graph) {}

    std::vector<GraphFinding> run() && {
        for (const Gap& gap : graph_.gaps)
            checkGap(gap);
        for (size_t edge = 0; edge < graph_.edges.size(); ++edge)
            checkEdge(edge);
        for (size_t node = 0; node < graph_.nodes.size(); ++node) {
            checkIdentity(node);
            checkGrid(node);
            checkOutputCost(node);
            checkAllocations(node);
            checkSharing(node);
        }
        checkDepth();
        checkNodeCount();
        return std::move(findings_);
    }

private:
    std::string labelOf(size_t node) const { return graph_.nodes[node].id.label(); }

    GraphFinding& report(size_t node, std::string rule, std::string message, std::string fix) {
        return findings_.emplace_back(GraphFinding{{.rule = std::move(rule),
                                                    .file = graph_.nodes[node].library->path,
                                                    .message = std::move(message),
                                                    .fix = std::move(fix),
                                                    .subject = graph_.nodes[node].entry->name},
                                                   node});
    }

    void checkGap(const Gap& gap) {
        const Output& output = graph_.nodes[gap.from].outputs[gap.output];
        if (output.allowsSparse)
            return;
        std::vector<std::string> names;
        for (const Node& node : graph_.nodes)
            if (node.id.name != gap.first.name)
                names.push_back(node.id.name);
        const std::optional<std::string> meant = nearMiss(gap.first.name, names);
        const std::string missing =
            output.isArray ? text("{}[{}]", gap.first.name, gap.first.index) : gap.first.label();
        report(gap.from, "graph-output-missing",
               text("{} has an output to {}, but no given library has the node {}{}.", labelOf(gap.from),
                    output.label(), missing, gap.count > 1 ? text(", nor {} more of that array", gap.count - 1) : ""),
               meant ? text("Name the output [NodeID(\"{}\")] if that node is meant.", *meant)
                     : "Add the library that has the node, correct the output's [NodeID], or mark it "
                       "[AllowSparseNodes] and test IsValid().")
            .output = gap.output;
    }

    void checkEdge(size_t position) {
        const Edge& edge = graph_.edges[position];
        const Node& producer = graph_.nodes[edge.from];
        const Node& consumer = graph_.nodes[edge.to];
        const RecordType& sent = graph_.outputOf(edge).record;
        const RecordType& taken = consumer.input.record;
        const std::string from = labelOf(edge.from);
        const std::string to = labelOf(edge.to);
        const auto reportEdge = [&](std::string rule, std::string message, std::string fix) -> GraphFinding& {
            GraphFinding& finding = report(edge.from, std::move(rule), std::move(message), std::move(fix));
            finding.otherFile = consumer.library->path;
            finding.output = edge.output;
            finding.edge = position;
            return finding;
        };
        const std::string oneStruct = "Declare the output and the input with one record struct.";
        if (edge.from == edge.to && producer.maxRecursion == 0)
            reportEdge("graph-recursion", text("{} sends records to itself, but declares no recursion depth.", from),
                       "Add [NodeMaxRecursionDepth(n)], and stop when GetRemainingRecursionLevels() is 0.");
        if (sent.bytes != taken.bytes) {
            reportEdge("graph-record-size",
                       text("{} sends {} to {}, which takes {}.", from, recordsOfSize(sent), to, recordsOfSize(taken)),
                       oneStruct);
        } else if (sent.tracksSharing != taken.tracksSharing) {
            reportEdge("graph-record-tracking",
                       text("The record that {} sends to {} has [NodeTrackRWInputSharing] only in {}.", from, to,
                            sent.tracksSharing ? from : to),
                       oneStruct);
        } else if (consumer.takesGridFromRecord() && sent.grid && taken.grid && sent.grid != taken.grid) {
            reportEdge("graph-record-layout",
                       text("{} puts SV_DispatchGrid in bytes {} to {} of the record, and {} takes it from bytes {} "
                            "to {}.",
                            from, sent.grid->offset, sent.grid->offset + sent.grid->bytes() - 1, to, taken.grid->offset,
                            taken.grid->offset + taken.grid->bytes() - 1),
                       oneStruct)
                .severity = Severity::Warning;
        } else if (sent.type && taken.type && scalarsOf(producer, sent) != scalarsOf(consumer, taken)) {
            reportEdge("graph-record-layout",
                       text("{} writes the record as ({}), and {} reads it as ({}).", from, scalarsOf(producer, sent),
                            to, scalarsOf(consumer, taken)),
                       oneStruct)
                .severity = Severity::Warning;
        }
    }

    /// What two nodes of one array must have in common, and do not; empty if they fit.
    static std::string_view differenceInArray(const Node& first, const Node& other) {
        if (first.launch != other.launch)
            return "launch mode";
        if (first.input.record.bytes != other.input.record.bytes)
            return "record size";
        if (first.input.isWritable != other.input.isWritable)
            return "whether the input is writable";
        return first.grid.has_value() != other.grid.has_value() ? "whether the dispatch grid is fixed" : "";
    }

    void checkIdentity(size_t position) {
        const Node& node = graph_.nodes[position];
        if (const size_t owner = *graph_.find(node.id); owner != position) {
            const Node& other = graph_.nodes[owner];
            report(position, "graph-duplicate-node",
                   text("{} in {} and {} in {} are both the node {}.", other.entry->name, fileName(other.library->path),
                        node.entry->name, fileName(node.library->path), node.id.label()),
                   "Give one of them another [NodeID], or another index in the array.")
                .otherFile = other.library->path;
            return;
        }
        const Node& first = graph_.nodes[graph_.nodesById.lower_bound({node.id.name})->second];
        if (const std::string_view difference = differenceInArray(first, node); !difference.empty())
            report(position, "graph-node-array",
                   text("{0}[{1}] and {0}[{2}] are in one node array, but differ in {3}.", node.id.name, first.id.index,
                        node.id.index, difference),
                   "Declare the launch and the input of all nodes of an array alike.")
                .otherFile = first.library->path;
        if (node.input.record.tracksSharing && graph_.isEntry(position) &&
            !callsIn(node, dxil::DxOp::FinishedCrossGroupSharing).empty())
            report(position, "graph-record-tracking",
                   text("{} is an entry of the graph, and so cannot call FinishedCrossGroupSharing.", node.id.label()),
                   "Count the finished groups in a member of the record, with InterlockedAdd.");
    }

    void checkGrid(size_t position) {
        const Node& node = graph_.nodes[position];
        if (node.launch != Launch::Broadcasting)
            return;
        const std::optional<Grid> grid = node.grid ? node.grid : node.maxGrid;
        if (!grid || (node.takesGridFromRecord() && !node.input.record.grid)) {
            report(position, "graph-grid",
                   text("{} is a broadcasting node without a dispatch grid: it has no [NodeDispatchGrid], and {}.",
                        node.id.label(), grid ? "its record has no SV_DispatchGrid" : "no [NodeMaxDispatchGrid]"),
                   "Add [NodeDispatchGrid], or both [NodeMaxDispatchGrid] and an SV_DispatchGrid in the record.");
            return;
        }
        const auto [x, y, z] = *grid;
        if (std::max({x, y, z}) > kMaxGridSide || uint64_t{x} * y * z > kMaxGridGroups)
            report(
                position, "graph-grid",
                text("{} has a dispatch grid of {} × {} × {}, but one has at most {} groups on a side and {} in all.",
                     node.id.label(), x, y, z, kMaxGridSide, kMaxGridGroups),
                "Declare a smaller grid, and send several records.");
    }

    void checkOutputCost(size_t position) {
        constexpr size_t kMaxOutputs = 1024;
        const Node& node = graph_.nodes[position];
        const OutputCost cost = outputCostOf(graph_, position);
        const bool isThread = node.launch == Launch::Thread;
        const std::string fix =
            text("Lower [MaxRecords], let outputs share a budget with [MaxRecordsSharedWith], or {}.",
                 isThread ? "launch the node as a group" : "make the records smaller");
        if (cost.records > cost.mostRecords)
            report(position, "graph-output-limit",
                   text("{} may put out {} records at once, but a {} node is allowed {}.", node.id.label(),
                        cost.records, nameOf(node.launch), cost.mostRecords),
                   fix);
        else if (cost.bytes > cost.mostBytes)
            report(position, "graph-output-limit",
                   text("{} may put out {} bytes of records at once, but a {} node{} is allowed {}.", node.id.label(),
                        cost.bytes, nameOf(node.launch),
                        node.groupSharedBytes > 0 ? text(" with {} bytes of group memory", node.groupSharedBytes) : "",
                        cost.mostBytes),
                   fix);
        if (node.outputs.size() > kMaxOutputs)
            report(
                position, "graph-output-limit",
                text("{} has {} outputs, but a node is allowed {}.", node.id.label(), node.outputs.size(), kMaxOutputs),
                "Put the targets in a node array, which counts as one output.");
    }

    static std::vector<ir::ValueId> callsIn(const Node& node, dxil::DxOp op) {
        return dxil::collectCalls(node.library->module, dxil::functionsOf(*node.library, *node.entry), op);
    }

    void checkAllocations(size_t position) {
        const Node& node = graph_.nodes[position];
        const ir::Module& module = node.library->module;
        std::vector<ir::ValueId> requests = callsIn(node, dxil::DxOp::AllocateNodeOutputRecords);
        llvm::append_range(requests, callsIn(node, dxil::DxOp::IncrementOutputCount));
        for (const ir::ValueId call : requests) {
            const dxil::OpCall request(module, call);
            const std::optional<size_t> index = outputBehind(module, request[dxil::OpRole::NodeHandle]);
            const std::optional<uint64_t> count = request.constant(dxil::OpRole::NodeNumber);
            if (!index || *index >= node.outputs.size() || count.value_or(0) <= node.outputs[*index].maxRecords)
                continue;
            GraphFinding& finding =
                report(position, "graph-max-records",
                       text("{} asks for {} records to {} in one call, but declares at most {}.", node.id.label(),
                            *count, node.outputs[*index].label(), node.outputs[*index].maxRecords),
                       "Raise the output's [MaxRecords] to what a whole group can ask for.");
            finding.output = index;
            finding.instruction = call;
        }
    }

    /// Why a node cannot share the input of `owner`; empty if it can.
    std::string obstacleToSharing(size_t position, size_t owner) const {
        const Node& node = graph_.nodes[position];
        const Node& other = graph_.nodes[owner];
        constexpr size_t kMostSharers = 256;
        if (other.sharesInputOf)
            return "that node shares an input itself";
        if (node.input.isWritable || other.input.isWritable)
            return "a writable input cannot be shared";
        if (node.input.record.bytes != other.input.record.bytes)
            return text("it takes {}, and that node {}", recordsOfSize(node.input.record),
                        recordsOfSize(other.input.record));
        if (graph_.isRecursive(position) || graph_.isRecursive(owner))
            return "a recursive node takes no part in sharing";
        if (node.isProgramEntry)
            return "it is an entry of the graph";
        if (llvm::any_of(graph_.incoming[position], [&](size_t edge) { return !graph_.edges[edge].isShared; }))
            return "it is the target of an output too";
        if (other.isProgramEntry && graph_.hasProducer(owner))
            return "that node gets records both from DispatchGraph and from other nodes";
        return graph_.sharers[owner].size() < kMostSharers ? "" : text("at most {} nodes share one", kMostSharers);
    }

    void checkSharing(size_t position) {
        const Node& node = graph_.nodes[position];
        if (!node.sharesInputOf)
            return;
        const std::optional<size_t> owner = graph_.find(*node.sharesInputOf);
        const std::string obstacle = owner ? obstacleToSharing(position, *owner) : "no given library has that node";
        if (!obstacle.empty())
            report(position, "graph-shared-input",
                   text("{} shares the input of {}, but {}.", node.id.label(), node.sharesInputOf->label(), obstacle),
                   "Remove [NodeShareInputOf], and send the node records of its own.");
    }

    void checkDepth() {
        const Depths depths = depthsOf(graph_);
        if (!depths.circle.empty()) {
            const std::string& first = depths.circle.front();
            report(graph_.nodesById.lower_bound({first})->second, "graph-cycle",
                   depths.circle.size() == 1
                       ? text("A node of the array {} sends records to another node of that array.", first)
                       : text("Records go round in a circle: {} → {}.", llvm::join(depths.circle, " → "), first),
                   "Only a node's output to itself may lead back: merge the nodes, or unroll the circle.");
        }
        const auto deepest = std::ranges::max_element(depths.chains);
        if (deepest == depths.chains.end() || *deepest <= kMaxChain)
            return;
        const size_t node = deepest - depths.chains.begin();
        report(node, "graph-depth",
               text("The longest chain to {} has {} nodes, each level of recursion counted, but a graph is at most {} "
                    "deep.",
                    labelOf(node), *deepest, kMaxChain),
               "Lower [NodeMaxRecursionDepth], or merge nodes.");
    }

    void checkNodeCount() {
        constexpr uint64_t kMostSlots = 0xFFFFFF;
        std::map<std::string_view, uint64_t> arrays;
        uint64_t slots = 0;
        for (const auto& [id, node] : graph_.nodesById) {
            arrays[id.name] = uint64_t{id.index} + 1;
            slots += graph_.nodes[node].maxRecursion;
        }
        for (const auto& [name, size] : arrays)
            slots += size;
        if (slots <= kMostSlots)
            return;
        const auto highest = std::ranges::max_element(graph_.nodes, {}, [](const Node& node) { return node.id.index; });
        report(highest - graph_.nodes.begin(), "graph-node-count",
               text("With {}, the graph takes {} node slots, gaps in arrays and recursion counted, but has at most {}.",
                    highest->id.label(), slots, kMostSlots),
               "Number the nodes of each array from 0, without wide gaps.");
    }

    const Graph& graph_;
    std::vector<GraphFinding> findings_;
};

}  // namespace

std::vector<GraphFinding> checkGraph(const Graph& graph) {
    return GraphChecker(graph).run();
}

}  // namespace dxlens::workgraph
