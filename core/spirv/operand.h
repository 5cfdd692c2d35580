#pragma once

#include "core/dxil/resource.h"
#include "core/spirv/assembler.h"

namespace dxlens::dxil {
struct Shader;
}

namespace dxlens::spirv {

constexpr bool hasBit(uint32_t mask, size_t index) {
    return (mask >> index & 1) != 0;
}

/// What a pointer points into: an array of unsigned cells, whatever its type in the IR. SPIR-V has no pointer casts
/// or pointer arithmetic, so a pointer is its object, known while translating, and a byte offset.
struct MemoryObject {
    Id variable = 0;
    uint32_t cellBits = 32;
    uint32_t cellCount = 1;

    /// Instead of a variable: the resource, or array of them, that a library's global stands for.
    const dxil::Resource* resource = nullptr;
    const dxil::Shader* owner = nullptr;
    uint32_t resourceStrideBytes = 0;
};

/// The part of a handle that is known while translating.
struct HandleFacts {
    dxil::ResourceShape shape;
    bool isUniform = false;
    bool isDeclared = false;  ///< else it comes straight from a heap
    /// The shape calls the 64-bit components of a typed buffer U32; see dxil/wide_components.h.
    bool hasWideComponents = false;
    /// Local root constants have no descriptor: they are this part of the shader record.
    bool isInRecord = false;
    uint32_t recordOffset = 0;
    uint32_t recordBytes = 0;
    /// Its number, if it is always the same one and may get a binding of its own. The operand then has no scalars.
    std::optional<uint32_t> descriptor;
};

/// A translated value.
struct Operand {
    /// Of data, in order. A pointer has its byte offset, and a handle the fields of its Descriptor.
    Ids scalars;
    const MemoryObject* object = nullptr;
    std::optional<HandleFacts> handle;
    bool isUndefined = false;  ///< then its scalars are zeros

    bool isPlainScalar() const { return scalars.size() == 1 && !object && !handle && !isUndefined; }
    /// None if it has no scalars, which only a damaged shader can cause.
    Id first() const { return scalars.empty() ? 0 : scalars.front(); }
};

}  // namespace dxlens::spirv
