#pragma once

#include "core/cpu/races.h"
#include "core/cpu/wave.h"

#include "core/scenario/scenario.h"
#include <deque>

namespace dxlens::cpu {

uint64_t groupCount(scenario::Extent groups);
/// The SV_GroupID of a group, with x counting fastest.
scenario::Extent groupAt(uint64_t index, scenario::Extent groups);

/// The waves and the shared memory of one thread group, of a compute, mesh, amplification or node shader. Keep it, and
/// run one group after another.
class Group {
public:
    using Extent = std::array<uint32_t, 3>;

    /// `threads` is the entry point's, but for a thread-launch node, where a group is as many records as the host
    /// likes.
    Group(Worker& worker, const Code& code, Host& host, Extent threads);
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group();

    /// Runs all its waves to their ends. A lane's invocation is its SV_DispatchThreadID, with `serial`. Only the first
    /// `threadCount` threads start.
    void run(Extent id, uint32_t serial = 0, uint32_t threadCount = ~0U);

    Extent id() const { return id_; }
    Extent threads() const { return threads_; }
    /// The SV_GroupIndex of a lane of one of its waves.
    uint32_t indexOf(const Wave& wave, uint32_t lane) const;
    Extent placeOf(const Wave& wave, uint32_t lane) const { return places_[wave.firstThread + lane]; }
    /// For a host that hands on group memory, as DispatchMesh does, `Wave::memory` is enough.
    Region sharedRegion(const Variable& variable);

    /// What the sanitizer needs to tell whether two accesses are ordered.
    struct Order {
        uint32_t group = 0;  ///< differs for each group of a run, and is never 0
        uint16_t barriers = 0;
        uint16_t groupBarriers = 0;  ///< those of them that order group memory
        uint16_t deviceBarriers = 0;
        bool hasAcquired = false;
    };
    const Order& order() const { return order_; }

private:
    void passBarrier(llvm::ArrayRef<Wave*> waiting, uint32_t threadCount);

    Worker& worker_;
    const Code& code_;
    Extent threads_;
    Extent id_{};
    Order order_;
    std::vector<Extent> places_;  ///< the SV_GroupThreadID of each lane, wave after wave
    std::vector<uint8_t> memory_;
    std::vector<Mark> marks_;
    std::vector<Access> accesses_;
    std::deque<Wave> waves_;
};

}  // namespace dxlens::cpu
