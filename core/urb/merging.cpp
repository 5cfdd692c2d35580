#include "core/urb/layout.h"
#include "core/urb/message.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <map>

namespace dxlens::urb {
namespace {

using Members = std::vector<size_t>;

/// Messages can merge if all of this is equal: direction, window or block, vertex and base.
using Group = std::tuple<bool, uint32_t, std::optional<Index>, std::vector<Term>>;

std::optional<Group> groupOf(const Message& message) {
    if (message.isWrite() && message.maskFormula.empty() && message.mask <= kWholeSlot)
        return Group{true, message.window, message.vertex, message.offset.terms};
    if (message.kind == MessageKind::Pulled && message.mask <= kWholeSlot)
        return Group{false, message.block.index, message.vertex, message.offset.terms};
    return std::nullopt;
}

template <class T>
void appendNew(std::vector<T>& items, const std::vector<T>& more) {
    for (const T& item : more)
        if (!llvm::is_contained(items, item))
            items.push_back(item);
}

/// `members` start with one at the lower slot.
Message combine(const std::vector<Message>& messages, Members members) {
    Message merged = messages[members.front()];
    for (const size_t position : llvm::drop_begin(members)) {
        const Message& member = messages[position];
        const auto shift = static_cast<uint32_t>(member.offset.constant - merged.offset.constant) * kSlotDwords;
        merged.mask |= member.mask << shift;
        for (const Part& part : member.parts)
            merged.parts.push_back({part.call, part.dword + shift});
        appendNew(merged.names, member.names);
        appendNew(merged.footprints, member.footprints);
        if (merged.kind == MessageKind::Padding) {
            merged.kind = member.kind;
            merged.target = member.target;
        }
    }
    std::ranges::sort(members);
    merged.members = std::move(members);
    return merged;
}

}  // namespace

std::vector<Message> mergeMessages(const std::vector<Message>& messages) {
    std::vector<Message> merged;
    std::map<Group, std::map<int64_t, Members>> groups;
    for (size_t position = 0; position < messages.size(); ++position) {
        if (const auto group = groupOf(messages[position]))
            groups[*group][messages[position].offset.constant].push_back(position);
        else
            merged.push_back(combine(messages, {position}));
    }
    for (const auto& [group, slots] : groups) {
        for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
            Members members = slot->second;
            if (const auto next = std::next(slot); next != slots.end() && next->first == slot->first + 1) {
                llvm::append_range(members, next->second);
                slot = next;
            }
            merged.push_back(combine(messages, std::move(members)));
        }
    }
    // A write waits for the last of its values; a read must come before the first use of any.
    std::ranges::sort(merged, {}, [](const Message& message) {
        return message.isWrite() ? message.members.back() : message.members.front();
    });
    return merged;
}

}  // namespace dxlens::urb
