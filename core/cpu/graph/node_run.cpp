#include "core/cpu/graph/node_run.h"

#include "core/cpu/launch.h"

namespace dxlens::cpu::nodes {
namespace {

using dxil::DxOp;
using dxil::OpRole;
using run::FaultKind;

// A node handle's rows are an output's position and a place in its array. A record handle's first row is one of these,
// and its second the first input record that the lane sees.
enum RecordHandle : uint8_t { kNullHandle, kInputHandle, kDiscardedHandle, kFirstAllocationHandle };

constexpr size_t kMaxRequests = 1 << 20;

std::optional<Mark> firstMark(const Launch& launch, Mark mark) {
    return launch.options().sanitizes ? std::optional(mark) : std::nullopt;
}

}  // namespace

NodeRun::NodeRun(Worker& worker, const workgraph::Graph& graph, size_t node, const Code& code)
    : worker_(worker), graph_(graph), position_(node), node_(graph.nodes[node]),
      group_(worker, code, *this, isPerThread() ? Group::Extent{code.lanes, 1, 1} : node_.threads) {
    for (const size_t position : graph.outgoing[node]) {
        const workgraph::Edge& edge = graph.edges[position];
        if (!edge.isShared)
            targets_[{edge.output, graph.nodes[edge.to].id.index - graph.outputOf(edge).target.index}] = edge.to;
    }
    uint32_t largest = 0;
    for (const workgraph::Output& output : node_.outputs)
        largest = std::max(largest, output.record.bytes);
    discarded_.reset(1, largest, firstMark(worker.launch(), 0));
}

void NodeRun::run(const GroupStart& start, Outbox& outbox) {
    const auto [x, y, z] = group_.threads();
    const uint32_t threadCount = isPerThread() ? start.recordCount : x * y * z;
    start_ = start;
    allocationCount_ = 0;
    meetings_.clear();
    meetingsOfThread_.assign(threadCount, 0);
    spent_.assign(node_.outputs.size() * (isPerThread() ? threadCount : 1), 0);
    regions_.clear();
    std::ranges::fill(discarded_.bytes, 0);
    group_.run(start.id, start.serial, threadCount);
    if (worker_.launch().isStopped())
        return;
    checkEnd(threadCount);
    for (size_t index = 0; index < allocationCount_; ++index)
        outbox[allocations_[index].route].append(allocations_[index].records);
}

void NodeRun::call(Wave& wave, const Call& call) {
    if (call.op() == DxOp::AllocateNodeOutputRecords || call.op() == DxOp::IncrementOutputCount ||
        call.op() == DxOp::GetNodeRecordPtr)
        wave.check(call[OpRole::NodeNumber], Sink::Address);
    for (const uint32_t lane : wave.active())
        runLane(wave, call, lane);
}

void NodeRun::runLane(Wave& wave, const Call& call, uint32_t lane) {
    const auto give = [&](uint32_t word) { wave.setWord(call.result, lane, word); };
    const auto giveHandle = [&](uint32_t first, uint32_t second) {
        give(first);
        wave.words(call.result.row + 1)[lane] = second;
    };
    const auto handleRow = [&](Row row) { return wave.words(call[OpRole::NodeHandle].row + row)[lane]; };
    switch (call.op()) {
    case DxOp::CreateNodeOutputHandle: return giveHandle(wave.word(call[OpRole::NodeNumber], lane), 0);
    case DxOp::IndexNodeHandle:
        return giveHandle(handleRow(0), handleRow(1) + wave.word(call[OpRole::NodeNumber], lane));
    case DxOp::CreateNodeInputRecordHandle:
        return giveHandle(kInputHandle, isPerThread() ? group_.indexOf(wave, lane) : 0);
    case DxOp::AnnotateNodeHandle:
    case DxOp::AnnotateNodeRecordHandle: return giveHandle(handleRow(0), handleRow(1));
    case DxOp::AllocateNodeOutputRecords:
    case DxOp::IncrementOutputCount: return request(wave, call, lane);
    case DxOp::GetNodeRecordPtr: return pointAtRecord(wave, call, lane);
    case DxOp::OutputComplete:
        if (Allocation* allocation = allocationOf(handleRow(0)))
            allocation->isOpen = false;
        return;
    case DxOp::GetInputRecordCount: return give(isPerThread() ? 1 : start_.recordCount);
    case DxOp::GetRemainingRecursionLevels: return give(remainingRecursion());
    case DxOp::NodeOutputIsValid: {
        const std::optional<Route> route = routeIn(wave, call, lane);
        return give(route && (route->to != position_ || remainingRecursion() > 0) ? 1 : 0);
    }
    case DxOp::FinishedCrossGroupSharing: wave.hasAcquired = true; return give(start_.isLastOfGrid ? 1 : 0);
    default: return wave.fail(text("a node cannot use {}", call.info->name));
    }
}

uint32_t NodeRun::remainingRecursion() const {
    return graph_.isRecursive(position_) ? node_.maxRecursion - start_.recursion : 0;
}

std::optional<Route> NodeRun::routeIn(const Wave& wave, const Call& call, uint32_t lane) const {
    const Row row = call[OpRole::NodeHandle].row;
    const auto found = targets_.find({wave.words(row)[lane], wave.words(row + 1)[lane]});
    return found == targets_.end() ? std::nullopt : std::optional(Route{found->first.first, found->second});
}

void NodeRun::request(Wave& wave, const Call& call, uint32_t lane) {
    uint32_t handle = kNullHandle;
    if (isPerThread()) {
        handle = allocate(wave, call, lane);
    } else {
        // Waves run one after another, so the nth request of each thread is what they have in common.
        const uint32_t turn = meetingsOfThread_[group_.indexOf(wave, lane)]++;
        if (turn >= kMaxRequests)
            return wave.fail(text("one group asks for output records more than {} times", kMaxRequests));
        if (turn == meetings_.size())
            meetings_.push_back({{wave.siteNumber(), wave.invocations[lane]}});
        Meeting& meeting = meetings_[turn];
        ++meeting.threads;
        const bool isOwn = wave.word(call[OpRole::IsPerThread], lane) != 0;
        if (!isOwn && !meeting.handle)
            meeting.handle = allocate(wave, call, lane);
        handle = isOwn ? allocate(wave, call, lane) : *meeting.handle;
    }
    if (call.op() == DxOp::AllocateNodeOutputRecords)
        wave.setWord(call.result, lane, handle);
}

uint32_t NodeRun::allocate(Wave& wave, const Call& call, uint32_t lane) {
    const uint32_t count = wave.word(call[OpRole::NodeNumber], lane);
    if (count == 0)
        return kNullHandle;
    if (!maySend(wave, call, lane, count))
        return kDiscardedHandle;
    if (allocationCount_ == allocations_.size())
        allocations_.emplace_back();
    Allocation& allocation = allocations_[allocationCount_];
    allocation.route = *routeIn(wave, call, lane);
    allocation.records.reset(count, node_.outputs[allocation.route.output].record.bytes,
                             firstMark(wave.launch(), kNeverWritten));
    allocation.place = {wave.siteNumber(), wave.invocations[lane]};
    allocation.isOpen = call.op() == DxOp::AllocateNodeOutputRecords;
    return kFirstAllocationHandle + static_cast<uint32_t>(allocationCount_++);
}

bool NodeRun::maySend(Wave& wave, const Call& call, uint32_t lane, uint32_t count) {
    const auto refuse = [&](FaultKind kind, llvm::function_ref<std::string()> message) {
        raise(kind, {wave.siteNumber(), wave.invocations[lane]}, message);
        return false;
    };
    const std::optional<Route> route = routeIn(wave, call, lane);
    if (!route) {
        return refuse(FaultKind::Record, [&] {
            const size_t output = wave.word(call[OpRole::NodeHandle], lane);
            const uint64_t place = wave.words(call[OpRole::NodeHandle].row + 1)[lane];
            if (output >= node_.outputs.size())
                return std::string("Records are asked of an output that was never chosen.");
            const workgraph::Output& declared = node_.outputs[output];
            return text("Records are sent to {}[{}], which is no node of the output {}; test IsValid() first.",
                        declared.target.name, declared.target.index + place, declared.label());
        });
    }
    if (route->to == position_ && remainingRecursion() == 0) {
        return refuse(FaultKind::Recursion, [&] {
            return text("{} sends records to itself past its NodeMaxRecursionDepth of {}; stop when "
                        "GetRemainingRecursionLevels() is 0.",
                        node_.id.label(), node_.maxRecursion);
        });
    }
    const workgraph::Output& output = node_.outputs[route->output];
    uint64_t& spent = spent_[(isPerThread() ? group_.indexOf(wave, lane) * node_.outputs.size() : 0) + output.budget];
    if (spent + count > output.maxRecords) {
        return refuse(FaultKind::Record, [&] {
            return text("This {} has asked for {} with these to {}, and MaxRecords is {}.",
                        isPerThread() ? "thread" : "group", counted(spent + count, "record"), output.label(),
                        output.maxRecords);
        });
    }
    spent += count;
    return true;
}

NodeRun::Allocation* NodeRun::allocationOf(uint32_t handle) {
    const size_t index = handle - kFirstAllocationHandle;
    return index < allocationCount_ ? &allocations_[index] : nullptr;
}

Region NodeRun::regionOf(uint32_t handle) {
    Region region;
    if (handle == kInputHandle) {
        region = start_.input->region(start_.firstRecord, start_.recordCount, node_.input.record.bytes);
        region.isReadOnly = !node_.input.isWritable;
    } else if (Allocation* allocation = allocationOf(handle)) {
        region = allocation->records.region(0, 1, static_cast<uint32_t>(allocation->records.bytes.size()));
    } else if (handle == kDiscardedHandle) {
        region = discarded_.region(0, 1, static_cast<uint32_t>(discarded_.bytes.size()));
    }
    region.name = handle == kInputHandle ? "the input records" : "the output records";
    return region;
}

void NodeRun::pointAtRecord(Wave& wave, const Call& call, uint32_t lane) {
    const uint32_t handle = wave.word(call[OpRole::NodeHandle], lane);
    const auto [known, isNew] = regions_.try_emplace({wave.firstThread, handle});
    if (isNew)
        known->second = wave.addRegion(regionOf(handle));
    // A wrong index is a fault only when the pointer is used: the compiler may hoist this call out of its condition.
    uint64_t offset = wave.word(call[OpRole::NodeNumber], lane);
    if (handle == kInputHandle)
        offset = (offset + wave.words(call[OpRole::NodeHandle].row + 1)[lane]) * node_.input.record.bytes;
    else if (const Allocation* allocation = allocationOf(handle))
        offset *= node_.outputs[allocation->route.output].record.bytes;
    else
        offset = 0;
    wave.setPointer(call.result, lane, known->second,
                    static_cast<uint32_t>(std::min<uint64_t>(offset, wave.region(known->second).size)));
}

void NodeRun::checkEnd(uint32_t threadCount) {
    for (const Meeting& meeting : meetings_) {
        if (meeting.threads == threadCount)
            continue;
        raise(FaultKind::DivergentBarrier, meeting.place, [&] {
            return text("Only {} of the group's {} threads ask for output records here; let all ask, and those that "
                        "have nothing to send for 0.",
                        meeting.threads, threadCount);
        });
        break;
    }
    for (size_t index = 0; index < allocationCount_; ++index) {
        if (allocations_[index].isOpen)
            raise(FaultKind::Record, allocations_[index].place,
                  [] { return std::string("The node ends without calling OutputComplete() on these records."); });
    }
}

void NodeRun::raise(FaultKind kind, const Place& place, llvm::function_ref<std::string()> message) {
    if (!std::exchange(hasNotedFault_, true)) {
        worker_.launch().addUndefinedCaveat(
            text("The node {} puts out records in a way that D3D12 leaves undefined", node_.id.label()));
    }
    worker_.raise(kind, place.site, place.invocation, message);
}

}  // namespace dxlens::cpu::nodes
