#include "core/cpu/graph/run_graph.h"

#include "core/cpu/graph/node_run.h"
#include "core/scenario/graphs.h"

#include "core/cpu/group.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::cpu {
namespace nodes {
namespace {

using workgraph::Graph;
using workgraph::Grid;
using workgraph::Node;

/// These two bound the records that wait, whatever a graph makes in all.
constexpr uint64_t kGroupsInRound = 4096;
constexpr uint64_t kFullQueue = 1 << 16;

/// Records only ever go to a later stop.
struct Stop {
    uint32_t level = 0;
    size_t node = 0;
    uint32_t recursion = 0;
    friend auto operator<=>(const Stop&, const Stop&) = default;
};

/// Groups that one worker runs one after another, on the same records.
struct Task {
    GroupStart start;
    Grid grid = {1, 1, 1};
    uint64_t firstGroup = 0;
    uint64_t endGroup = 1;
    Outbox outbox;
};

/// Runs the nodes level by level, so that coalescing nodes get full groups, and deeper ones first where records pile
/// up. The order does not depend on the workers.
class Scheduler {
public:
    Scheduler(Launch& launch, const Graph& graph) : launch_(launch), graph_(graph), levels_(depthsOf(graph).levels) {}

    Expected<run::RunResult> run(const scenario::GraphLaunch& work) {
        for (const Node& node : graph_.nodes) {
            DXLENS_ASSIGN(codes_.emplace_back(), launch_.compile({node.library, node.entry}));
            runs_.emplace_back(launch_);
        }
        const size_t entry = *graph_.find(workgraph::NodeId::parse(work.entry));
        deliver(entry, 0, entryRecords(work, graph_.nodes[entry].input.record.bytes));
        run::RunResult result{.flows = {{"", 0, graph_.nodes[entry].id.label(), work.records.size()}}};
        while (!queues_.empty())
            DXLENS_TRY(drain(queues_.begin()->first));
        for (const workgraph::Edge& edge : graph_.edges) {
            const Node& to = graph_.nodes[edge.to];
            const size_t owner = edge.isShared ? *graph_.find(*to.sharesInputOf) : edge.to;
            result.flows.push_back({graph_.nodes[edge.from].id.label(), static_cast<uint32_t>(edge.output),
                                    to.id.label(), sent_[{edge.from, {edge.output, owner}}]});
        }
        return launch_.finish(std::move(result));
    }

private:
    Records entryRecords(const scenario::GraphLaunch& work, uint32_t recordBytes) const {
        Records records;
        records.reset(work.records.size(), recordBytes,
                      launch_.options().sanitizes ? std::optional<Mark>(0) : std::nullopt);
        for (const auto [index, record] : llvm::enumerate(work.records))
            std::ranges::copy(record, records.bytes.data() + index * recordBytes);
        return records;
    }

    void deliver(size_t node, uint32_t recursion, const Records& records) {
        queues_[{levels_[node], node, recursion}].append(records);
        for (const size_t sharer : graph_.sharers[node])
            deliver(sharer, 0, records);
    }

    /// Of a broadcasting node; that of any other is one group.
    Expected<Grid> gridFor(const Node& node, const Records& input, uint64_t record) const {
        Grid grid = node.launch == workgraph::Launch::Broadcasting && node.grid ? *node.grid : Grid{1, 1, 1};
        if (!node.takesGridFromRecord())
            return grid;
        const workgraph::GridField& field = *node.input.record.grid;
        ByteReader reader(input.bytes, record * node.input.record.bytes + field.offset);
        for (uint32_t& side : std::span(grid).first(field.components))
            side = field.componentBytes == sizeof(uint16_t) ? reader.u16() : reader.u32();
        const Grid most = *node.maxGrid;
        if (grid[0] <= most[0] && grid[1] <= most[1] && grid[2] <= most[2])
            return grid;
        return failure(
            "a record for {} has the SV_DispatchGrid {} × {} × {}, and the node's NodeMaxDispatchGrid is {} × "
            "{} × {}; D3D12 leaves that undefined",
            node.id.label(), grid[0], grid[1], grid[2], most[0], most[1], most[2]);
    }

    uint32_t recordsInGroup(size_t position) const {
        const Node& node = graph_.nodes[position];
        return node.launch == workgraph::Launch::Thread       ? codes_[position]->lanes
               : node.launch == workgraph::Launch::Coalescing ? node.input.maxRecords
                                                              : 1;
    }

    Error drain(Stop stop) {
        Records input = std::move(queues_.extract(stop).mapped());
        const Node& node = graph_.nodes[stop.node];
        const uint64_t most = recordsInGroup(stop.node);
        std::vector<Task> tasks;
        uint64_t room = kGroupsInRound;
        for (uint64_t record = 0; record < input.count; record += most) {
            Task task{{&input, record, static_cast<uint32_t>(std::min(most, input.count - record)), stop.recursion}};
            task.start.serial = serial_++;
            DXLENS_ASSIGN(task.grid, gridFor(node, input, record));
            for (; task.firstGroup < groupCount(task.grid); task.firstGroup = task.endGroup) {
                // The groups of a writable record meet in it, so they stay with one worker.
                task.endGroup = std::min(task.firstGroup + (node.input.isWritable ? room : 1), groupCount(task.grid));
                tasks.push_back(task);
                room -= task.endGroup - task.firstGroup;
                if (room == 0) {
                    DXLENS_TRY(runRound(stop, std::exchange(tasks, {})));
                    room = kGroupsInRound;
                }
            }
        }
        return runRound(stop, std::move(tasks));
    }

    void runTask(Worker& worker, size_t position, Task& task) {
        NodeRun& nodeRun = runs_[position].get(worker, worker, graph_, position, *codes_[position]);
        const bool hasGrid = graph_.nodes[position].launch == workgraph::Launch::Broadcasting;
        const auto [width, height, depth] = task.grid;
        for (uint64_t group = task.firstGroup; group < task.endGroup && !launch_.isStopped(); ++group) {
            // Other nodes cannot ask for their group's ID, so theirs numbers them for the sanitizer's reports.
            const uint64_t x = hasGrid ? group % width : task.start.firstRecord / recordsInGroup(position);
            task.start.id = {static_cast<uint32_t>(x), static_cast<uint32_t>(group / width % height),
                             static_cast<uint32_t>(group / width / height)};
            task.start.isLastOfGrid = group + 1 == groupCount(task.grid);
            nodeRun.run(task.start, task.outbox);
        }
    }

    Error runRound(Stop stop, std::vector<Task> tasks) {
        DXLENS_TRY(launch_.forEach(tasks.size(),
                                   [&](Worker& worker, uint64_t task) { runTask(worker, stop.node, tasks[task]); }));
        for (Task& task : tasks) {
            for (const auto& [route, records] : std::exchange(task.outbox, {})) {
                sent_[{stop.node, route}] += records.count;
                deliver(route.to, route.to == stop.node ? stop.recursion + 1 : 0, records);
            }
        }
        for (;;) {
            const auto full = std::find_if(queues_.upper_bound(stop), queues_.end(),
                                           [](const auto& queue) { return queue.second.count >= kFullQueue; });
            if (full == queues_.end())
                return Error::success();
            DXLENS_TRY(drain(full->first));
        }
    }

    Launch& launch_;
    const Graph& graph_;
    std::vector<uint32_t> levels_;
    std::vector<const Code*> codes_;
    std::deque<PerWorker<NodeRun>> runs_;
    std::map<Stop, Records> queues_;
    std::map<std::pair<size_t, Route>, uint64_t> sent_;  ///< by producer
    uint32_t serial_ = 0;
};

}  // namespace
}  // namespace nodes

Expected<run::RunResult> runGraph(Launch& launch, const scenario::GraphLaunch& work) {
    DXLENS_ASSIGN(const workgraph::Graph graph, scenario::graphFor(work, launch.program().shaders));
    return nodes::Scheduler(launch, graph).run(work);
}

}  // namespace dxlens::cpu
