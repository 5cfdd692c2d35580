#include "ui/views/urb/pictures.h"

namespace dxlens::ui::urb_view {
namespace {

constexpr std::string_view kDword = "urb-dword";
constexpr std::string_view kMessage = "urb-message";
constexpr std::string_view kMergedMessage = "urb-merged-message";

uint64_t pairOf(uint64_t outer, uint64_t inner) {
    return outer << 32 | inner;
}

std::pair<size_t, size_t> halvesOf(const Subject& subject) {
    return {subject.index >> 32, static_cast<uint32_t>(subject.index)};
}

}  // namespace

Subject dwordSubject(urb::EntryKind entry, uint32_t dword) {
    return Subject::other(kDword, pairOf(static_cast<uint64_t>(entry), dword));
}

Subject messageSubject(size_t stage, size_t message, const Display& display) {
    return Subject::other(display.merges ? kMergedMessage : kMessage, pairOf(stage, message));
}

std::pair<const urb::ChainStage*, const urb::Message*> findMessage(const urb::Chain& chain, const Subject& subject) {
    const auto [stage, position] = halvesOf(subject);
    const Display display{.merges = subject.isOther(kMergedMessage)};
    if ((!display.merges && !subject.isOther(kMessage)) || stage >= chain.stages.size())
        return {};
    const std::vector<urb::Message>& messages = display.messagesOf(chain.stages[stage]);
    if (position >= messages.size())
        return {};
    return {&chain.stages[stage], &messages[position]};
}

Subject semanticAt(const urb::Chain& chain, const Subject& dword) {
    const auto [kind, position] = halvesOf(dword);
    const urb::Entry* entry = dword.isOther(kDword) ? chain.find(static_cast<urb::EntryKind>(kind)) : nullptr;
    if (!entry || position / urb::kSlotDwords >= entry->slots.size())
        return {};
    const urb::Cell& cell = entry->slots[position / urb::kSlotDwords].cells[position % urb::kSlotDwords];
    if (!cell.element)
        return {};
    return Subject::semantic(chain.stages[entry->source].source.entry->signature(cell.signature)[*cell.element]);
}

}  // namespace dxlens::ui::urb_view
