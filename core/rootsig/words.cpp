#include "core/rootsig/words.h"

#include "core/rootsig/root_signature.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::rootsig {
namespace {

using Keywords = std::vector<Keyword>;

Keywords numberedFrom(uint32_t value, std::string_view prefix, std::initializer_list<std::string_view> names) {
    Keywords keywords;
    for (const std::string_view name : names)
        keywords.push_back({text("{}{}", prefix, name), value++});
    return keywords;
}

/// A filter's low 7 bits say how it samples, and the two above them how it combines the samples.
Keywords filters() {
    const Keywords samplings = {{"MIN_MAG_MIP_POINT", 0x00},
                                {"MIN_MAG_POINT_MIP_LINEAR", 0x01},
                                {"MIN_POINT_MAG_LINEAR_MIP_POINT", 0x04},
                                {"MIN_POINT_MAG_MIP_LINEAR", 0x05},
                                {"MIN_LINEAR_MAG_MIP_POINT", 0x10},
                                {"MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11},
                                {"MIN_MAG_LINEAR_MIP_POINT", 0x14},
                                {"MIN_MAG_MIP_LINEAR", 0x15},
                                {"MIN_MAG_ANISOTROPIC_MIP_POINT", 0x54},
                                {"ANISOTROPIC", 0x55}};
    Keywords keywords;
    for (const Keyword& reduction : numberedFrom(0, "FILTER_", {"", "COMPARISON_", "MINIMUM_", "MAXIMUM_"}))
        for (const Keyword& sampling : samplings)
            keywords.push_back({reduction.name + sampling.name, reduction.value << 7 | sampling.value});
    return keywords;
}

Keywords rootFlags() {
    return {{"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", kAllowInputLayout},
            {"DENY_VERTEX_SHADER_ROOT_ACCESS", kDenyVertex},
            {"DENY_HULL_SHADER_ROOT_ACCESS", kDenyHull},
            {"DENY_DOMAIN_SHADER_ROOT_ACCESS", kDenyDomain},
            {"DENY_GEOMETRY_SHADER_ROOT_ACCESS", kDenyGeometry},
            {"DENY_PIXEL_SHADER_ROOT_ACCESS", kDenyPixel},
            {"ALLOW_STREAM_OUTPUT", kAllowStreamOutput},
            {"LOCAL_ROOT_SIGNATURE", kLocalRootSignature},
            {"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", kDenyAmplification},
            {"DENY_MESH_SHADER_ROOT_ACCESS", kDenyMesh},
            {"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", kResourceHeapIndexed},
            {"SAMPLER_HEAP_DIRECTLY_INDEXED", kSamplerHeapIndexed},
            {"ALLOW_LOW_TIER_RESERVED_HW_CB_LIMIT", kAllowLowTierReservedLimit}};
}

Keywords descriptorFlags() {
    return {{"DESCRIPTORS_VOLATILE", kDescriptorsVolatile},
            {"DATA_VOLATILE", kDataVolatile},
            {"DATA_STATIC_WHILE_SET_AT_EXECUTE", kDataStaticWhileSet},
            {"DATA_STATIC", kDataStatic},
            {"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", kDescriptorsStaticWithBoundsChecks}};
}

const Keyword* findByValue(Vocabulary vocabulary, uint32_t value) {
    const std::span<const Keyword> keywords = keywordsOf(vocabulary);
    const auto found = std::ranges::find(keywords, value, &Keyword::value);
    return found == keywords.end() ? nullptr : &*found;
}

}  // namespace

std::span<const Keyword> keywordsOf(Vocabulary vocabulary) {
    // In the order of Vocabulary.
    static const Keywords kVocabularies[] = {
        rootFlags(),
        descriptorFlags(),
        numberedFrom(1, "", {"UINT_BORDER_COLOR", "NON_NORMALIZED_COORDINATES"}),
        numberedFrom(0, "SHADER_VISIBILITY_",
                     {"ALL", "VERTEX", "HULL", "DOMAIN", "GEOMETRY", "PIXEL", "AMPLIFICATION", "MESH"}),
        filters(),
        numberedFrom(1, "TEXTURE_ADDRESS_", {"WRAP", "MIRROR", "CLAMP", "BORDER", "MIRROR_ONCE"}),
        numberedFrom(
            0, "COMPARISON_",
            {"NONE", "NEVER", "LESS", "EQUAL", "LESS_EQUAL", "GREATER", "NOT_EQUAL", "GREATER_EQUAL", "ALWAYS"}),
        numberedFrom(0, "STATIC_BORDER_COLOR_",
                     {"TRANSPARENT_BLACK", "OPAQUE_BLACK", "OPAQUE_WHITE", "OPAQUE_BLACK_UINT", "OPAQUE_WHITE_UINT"}),
        numberedFrom(0, "", {"SRV", "UAV", "CBV", "Sampler"}),
    };
    return kVocabularies[static_cast<size_t>(vocabulary)];
}

std::optional<uint32_t> valueOfKeyword(Vocabulary vocabulary, std::string_view name) {
    for (const Keyword& keyword : keywordsOf(vocabulary))
        if (equalsIgnoringCase(keyword.name, name))
            return keyword.value;
    return std::nullopt;
}

bool hasKeyword(Vocabulary vocabulary, uint32_t value) {
    return findByValue(vocabulary, value) != nullptr;
}

std::string keywordFor(Vocabulary vocabulary, uint32_t value) {
    const Keyword* keyword = findByValue(vocabulary, value);
    return keyword ? keyword->name : std::to_string(value);
}

uint32_t unknownFlags(Vocabulary vocabulary, uint32_t flags) {
    for (const Keyword& keyword : keywordsOf(vocabulary))
        flags &= ~keyword.value;
    return flags;
}

std::string keywordsForFlags(Vocabulary vocabulary, uint32_t flags) {
    std::vector<std::string> names;
    for (const Keyword& keyword : keywordsOf(vocabulary))
        if ((flags & keyword.value) != 0)
            names.push_back(keyword.name);
    if (const uint32_t unknown = unknownFlags(vocabulary, flags))
        names.push_back(text("{:#x}", unknown));
    return names.empty() ? "0" : llvm::join(names, " | ");
}

}  // namespace dxlens::rootsig
