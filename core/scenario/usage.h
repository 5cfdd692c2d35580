#pragma once

#include "core/dxil/shader.h"

#include <map>
#include <set>

namespace dxlens::scenario {

/// What a shader's code tells about the contents that it expects of one resource.
struct Usage {
    bool isRead = false;
    bool readsIntegers = false;
    bool isCompared = false;  ///< a texture that is sampled with a comparison
    bool hasAtomics = false;
    bool hasWideAtomics = false;  ///< of 64 bits
    bool isWide = false;          ///< a texture or typed buffer that is known to have 64-bit components
    bool mayBeWide = false;       ///< one from a heap, whose code would be the same if it had them
    /// The 32-bit words of a constant buffer that are read as integers.
    std::set<uint32_t> integerWords;
    /// The registers of a constant buffer that are multiplied with a vector as a matrix's row is, whatever the source
    /// calls them. kAnyRegister stands for those with a computed index.
    std::set<uint32_t> matrixRows;

    static constexpr uint32_t kAnyRegister = ~0U;
};

/// A descriptor that the shader takes straight from a heap.
struct HeapUse {
    dxil::ResourceShape shape;
    std::optional<uint32_t> index;  ///< if it is constant
    friend auto operator<=>(const HeapUse&, const HeapUse&) = default;
};

struct ShaderUsage {
    std::vector<Usage> resources;  ///< parallel to Shader::resources
    std::map<HeapUse, Usage> heap;
};

ShaderUsage usageOf(const dxil::Shader& shader);

}  // namespace dxlens::scenario
