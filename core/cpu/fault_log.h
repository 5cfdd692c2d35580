#pragma once

#include "core/cpu/wave.h"

#include <map>

namespace dxlens::cpu {

/// The first time that an instruction gave a marked value.
struct Origin {
    Invocation invocation;
    bool isSet = false;
    bool isLive = false;
    std::pair<uint32_t, uint64_t> position;
    llvm::SmallVector<double, 0> values;  ///< of arithmetic: the result, and then the operands
};

/// The faults that one worker has met.
class FaultLog {
public:
    explicit FaultLog(const Worker& worker) : worker_(worker) {}

    void noteOrigin(uint32_t site, const Invocation& invocation, bool isLive);
    /// Null unless this invocation is the origin, and has not given its values yet.
    Origin* originToDescribe(uint32_t site, const Invocation& invocation);
    void addMarked(Mark mark, Sink sink, const Code& stage, const Invocation& invocation);
    void add(run::FaultKind kind, uint32_t site, const Invocation& invocation,
             llvm::function_ref<std::string()> message);

    /// One for each kind and place, in the order in which one thread would have met them.
    static std::vector<run::Fault> merge(Launch& launch, llvm::ArrayRef<const FaultLog*> logs);

private:
    struct Entry {
        std::tuple<uint32_t, uint64_t, uint64_t> position;
        Invocation invocation;
        std::string message;          ///< empty for a mark, whose origin may lie with another worker
        const Code* stage = nullptr;  ///< that the mark reached
        Sink sink = Sink::Output;
        uint64_t count = 0;
        std::vector<std::array<uint32_t, 2>> pixels;
    };
    using Key = std::pair<run::FaultKind, uint32_t>;

    /// Counts one more.
    Entry& entryFor(Key key, const Code& stage, const Invocation& invocation);
    static run::Fault describe(Launch& launch, Key key, const Entry& entry, llvm::ArrayRef<const FaultLog*> logs);

    const Worker& worker_;
    std::vector<Origin> origins_;  ///< by site
    std::map<Key, Entry> entries_;
};

}  // namespace dxlens::cpu
