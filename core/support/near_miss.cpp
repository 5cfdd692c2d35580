#include "core/support/near_miss.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens {
namespace {

std::string lettersOf(std::string_view word) {
    std::string letters = llvm::StringRef(word).lower();
    std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-' || llvm::isSpace(letter); });
    return letters;
}

bool swapsNeighbours(std::string word, std::string_view known) {
    const auto first = std::ranges::mismatch(word, known).in1;
    if (word.end() - first < 2)
        return false;
    std::iter_swap(first, first + 1);
    return word == known;
}

/// Nothing if they are too far apart. The shorter a word, the fewer slips it takes to make another real one.
std::optional<unsigned> slipsBetween(const std::string& word, const std::string& known) {
    if (word == known)
        return 0;
    if (llvm::StringRef ending = word;
        ending.consume_front(known) &&
        llvm::is_contained<llvm::StringRef>({"s", "es", "d", "ed", "ing", "ings", "ation", "ations"}, ending))
        return 1;
    if (known.size() >= 3 && swapsNeighbours(word, known))
        return 1;
    const unsigned allowed = known.size() >= 6 && word.starts_with(known.front()) ? 2 : known.size() >= 4 ? 1 : 0;
    if (allowed == 0 || word.size() > known.size() + allowed)
        return std::nullopt;
    const unsigned slips = llvm::StringRef(word).edit_distance(known, /*AllowReplacements=*/true, allowed);
    return slips <= allowed ? std::optional(slips) : std::nullopt;
}

}  // namespace

std::optional<std::string> nearMiss(std::string_view word, std::span<const std::string> known) {
    if (word.empty() || llvm::isPunct(word.front()) || llvm::is_contained(known, word))
        return std::nullopt;
    const std::string letters = lettersOf(word);
    std::optional<std::string> nearest;
    unsigned fewest = ~0U;
    for (const std::string& candidate : known) {
        if (const unsigned slips = slipsBetween(letters, lettersOf(candidate)).value_or(~0U); slips < fewest) {
            nearest = candidate;
            fewest = slips;
        }
    }
    return nearest;
}

}  // namespace dxlens
