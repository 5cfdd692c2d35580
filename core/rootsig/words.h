#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// The keywords of the root-signature language, for its printer, its parser and the rules.
namespace dxlens::rootsig {

struct Keyword {
    std::string name;
    uint32_t value = 0;
};

enum class Vocabulary : uint8_t {
    RootFlags,
    DescriptorFlags,
    SamplerFlags,
    Visibility,
    Filter,
    Address,
    Comparison,
    BorderColor,
    RangeClass,
};

std::span<const Keyword> keywordsOf(Vocabulary vocabulary);
/// Case does not matter.
std::optional<uint32_t> valueOfKeyword(Vocabulary vocabulary, std::string_view name);
bool hasKeyword(Vocabulary vocabulary, uint32_t value);
/// The number itself if it has no keyword.
std::string keywordFor(Vocabulary vocabulary, uint32_t value);
/// The bits of `flags` that have no keyword.
uint32_t unknownFlags(Vocabulary vocabulary, uint32_t flags);
/// "A | B", or "0".
std::string keywordsForFlags(Vocabulary vocabulary, uint32_t flags);

}  // namespace dxlens::rootsig
