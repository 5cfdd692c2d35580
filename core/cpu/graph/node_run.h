#pragma once

#include "core/cpu/graph/records.h"
#include "core/cpu/group.h"
#include "core/workgraph/graph.h"

namespace dxlens::cpu::nodes {

/// One thread group of a node. That of a thread-launch node is a wave, with a thread for each record.
struct GroupStart {
    Records* input = nullptr;
    uint64_t firstRecord = 0;
    uint32_t recordCount = 1;
    uint32_t recursion = 0;  ///< how often the node has sent these records' ancestors to itself
    Group::Extent id{};
    uint32_t serial = 0;
    bool isLastOfGrid = true;
};

/// Where a producer sends records: one of its outputs, and the node that takes them.
struct Route {
    size_t output = 0;
    size_t to = 0;
    friend auto operator<=>(const Route&, const Route&) = default;
};
using Outbox = std::map<Route, Records>;

/// The groups of one node on one worker, and the host of their opcodes.
class NodeRun final : public Host {
public:
    NodeRun(Worker& worker, const workgraph::Graph& graph, size_t node, const Code& code);

    /// Adds the records that the group puts out, in the order in which it asked for them.
    void run(const GroupStart& start, Outbox& outbox);
    void call(Wave& wave, const Call& call) override;

private:
    /// An instruction as one invocation ran it, for a fault that shows when the group has ended.
    struct Place {
        uint32_t site = 0;
        Invocation invocation;
    };
    struct Allocation {
        Route route;
        Records records;
        Place place;
        bool isOpen = false;
    };
    /// A request for records, which all threads of a group must make together.
    struct Meeting {
        Place place;
        uint32_t threads = 0;
        std::optional<uint32_t> handle;  ///< of the group's records
    };

    bool isPerThread() const { return node_.launch == workgraph::Launch::Thread; }
    uint32_t remainingRecursion() const;
    /// Nothing where the node handle in operand 1 leads to none.
    std::optional<Route> routeIn(const Wave& wave, const Call& call, uint32_t lane) const;
    void runLane(Wave& wave, const Call& call, uint32_t lane);
    void request(Wave& wave, const Call& call, uint32_t lane);
    uint32_t allocate(Wave& wave, const Call& call, uint32_t lane);
    /// Raises the fault that keeps the records from being sent, if there is one.
    bool maySend(Wave& wave, const Call& call, uint32_t lane, uint32_t count);
    void pointAtRecord(Wave& wave, const Call& call, uint32_t lane);
    Region regionOf(uint32_t handle);
    /// Null for any other handle.
    Allocation* allocationOf(uint32_t handle);
    void checkEnd(uint32_t threadCount);
    void raise(run::FaultKind kind, const Place& place, llvm::function_ref<std::string()> message);

    Worker& worker_;
    const workgraph::Graph& graph_;
    size_t position_;
    const workgraph::Node& node_;
    Group group_;
    std::map<std::pair<size_t, uint32_t>, size_t> targets_;  ///< by output and place in its array
    Records discarded_;                                      ///< takes the writes to records that cannot be sent
    bool hasNotedFault_ = false;

    // Of the running group
    GroupStart start_;
    std::deque<Allocation> allocations_;  ///< kept from group to group, for their memory
    size_t allocationCount_ = 0;
    std::vector<Meeting> meetings_;
    std::vector<uint32_t> meetingsOfThread_;
    std::vector<uint64_t> spent_;  ///< by budget; for a thread-launch node, of each thread in turn
    llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> regions_;  ///< by a wave's first thread, and by handle
};

}  // namespace dxlens::cpu::nodes
