#include "core/debug/store_order.h"

#include <algorithm>

namespace dxlens::debug {
namespace {

using WrittenBytes = std::tuple<std::string_view, size_t, size_t>;

WrittenBytes bytesOf(const ResourceWrite& write) {
    return {write.resource, write.first, write.count};
}

}  // namespace

std::optional<MisplacedWrite> firstMisplacedWrite(WordedWrites before, WordedWrites after) {
    // Equal keys stay in the order of their insertion, so equal writes pair up turn by turn.
    std::multimap<std::pair<WrittenBytes, std::string>, uint32_t> earlierEvents;
    for (const ResourceWrite& write : before.writes)
        earlierEvents.emplace(std::pair(bytesOf(write), before.wordsFor(write.event)), write.event);

    struct Paired {
        const ResourceWrite* write;
        uint32_t earlierEvent;
    };
    std::map<WrittenBytes, Paired> latest;
    size_t widest = 0;
    for (const ResourceWrite& write : after.writes) {
        const auto key = std::pair(bytesOf(write), after.wordsFor(write.event));
        const auto counterpart = earlierEvents.lower_bound(key);
        if (counterpart == earlierEvents.end() || counterpart->first != key)
            return MisplacedWrite{&write};
        const uint32_t earlierEvent = counterpart->second;
        earlierEvents.erase(counterpart);

        const auto from = latest.lower_bound({write.resource, write.first - std::min(write.first, widest), 0});
        const auto to = latest.lower_bound({write.resource, write.first + write.count, 0});
        for (const auto& [bytes, other] : llvm::make_range(from, to))
            if (other.write->first + other.write->count > write.first && other.earlierEvent > earlierEvent)
                return MisplacedWrite{&write, other.write};
        latest[bytesOf(write)] = {&write, earlierEvent};
        widest = std::max(widest, write.count);
    }
    return std::nullopt;
}

}  // namespace dxlens::debug
