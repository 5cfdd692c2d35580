#pragma once

#include <algorithm>
#include <cstdint>

// What bitcode and assembly alike may ask for. All of it is far above what a compiler writes.
namespace dxlens::ir {

/// How deep types and constants may nest, which bounds the recursion of all code that walks them.
inline constexpr uint32_t kMaxNesting = 128;
/// How many nodes a type or constant may have when written out; sharing could otherwise make that exponential.
inline constexpr uint64_t kMaxExpandedSize = uint64_t{1} << 22;
/// Shader model 6.9 allows 1,024.
inline constexpr uint64_t kMaxVectorElements = 4096;
inline constexpr uint32_t kMaxAttributeLists = 4096;

/// The size of a type or constant, for comparing with those limits.
struct Extent {
    uint32_t depth = 1;
    uint64_t expandedSize = 1;

    void include(Extent part) {
        depth = std::max(depth, part.depth + 1);
        expandedSize += part.expandedSize;
    }
    bool isTooLarge() const { return depth > kMaxNesting || expandedSize > kMaxExpandedSize; }
};

}  // namespace dxlens::ir
