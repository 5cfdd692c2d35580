#include "core/urb/message.h"

#include "core/support/text.h"
#include "core/urb/layout.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::urb {

void Offset::add(const Index& index, uint32_t scale) {
    constant += index.constant * scale;
    if (index.isConstant() || scale == 0)
        return;
    if (const auto same = std::ranges::find(terms, index.symbol, &Term::symbol); same != terms.end())
        same->scale += scale;
    else
        terms.push_back({scale, index.symbol, index.value});
    std::ranges::sort(terms, std::greater<>());
}

std::string Offset::toText() const {
    std::vector<std::string> products;
    for (const Term& term : terms)
        products.push_back(term.scale == 1 ? term.symbol : text("{}*{}", term.scale, term.symbol));
    return Index{constant, llvm::join(products, " + ")}.toText();
}

bool Footprint::contains(uint32_t dword) const {
    for (const uint32_t half : {0U, 1U}) {
        const int64_t distance = int64_t{dword / kSlotDwords} - half - first;
        if (distance < 0 || points == 0 || (mask >> (half * kSlotDwords + dword % kSlotDwords) & 1) == 0)
            continue;
        const int64_t point = stride == 0 ? 0 : std::min<int64_t>(distance / stride, points - 1);
        if (distance - point * stride < rows)
            return true;
    }
    return false;
}

int64_t Footprint::lastSlot() const {
    return first + (int64_t{points} - 1) * stride + rows - (mask > kWholeSlot ? 0 : 1);
}

std::string_view nameOf(MessageKind kind) {
    constexpr std::array<std::string_view, 5> kNames = {"write", "padding", "pushed", "pulled", "read-back"};
    return kNames[static_cast<size_t>(kind)];
}

bool Message::touches(uint32_t dword) const {
    return std::ranges::any_of(footprints, [&](const Footprint& footprint) { return footprint.contains(dword); });
}

std::string Message::maskText() const {
    return maskFormula.empty() ? text("0x{:X}", mask) : maskFormula;
}

std::string Message::toText() const {
    if (isWrite())
        return text("({}, {})", offset.toText(), maskText());
    return vertex ? text("({}, {})", vertex->toText(), offset.toText()) : text("({})", offset.toText());
}

std::string Message::subject() const {
    return names.empty() ? "undefined data" : llvm::join(names, ", ");
}

MessageCounts countMessages(const std::vector<Message>& messages) {
    MessageCounts counts;
    for (const Message& message : messages)
        ++(message.isWrite() ? counts.writes : message.kind == MessageKind::Pushed ? counts.pushed : counts.reads);
    return counts;
}

}  // namespace dxlens::urb
