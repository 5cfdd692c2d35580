#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

inline constexpr uint32_t kBufferRowBytes = 16;

/// A variable of a constant buffer, or a member of a struct in one.
struct BufferMember {
    std::string name;
    uint32_t offset = 0;                          ///< from the start of what holds it
    ComponentType type = ComponentType::Invalid;  ///< Invalid for a struct
    uint32_t scalarBytes = 0;                     ///< 4 for a bool and for the min-precision types
    uint32_t rows = 0;                            ///< of a matrix; else 0
    uint32_t columns = 1;
    bool isRowMajor = false;
    std::vector<uint32_t> dimensions;  ///< of an array, the outermost first
    std::string structName;
    std::vector<BufferMember> members;
    std::optional<bool> isUsed;  ///< where the compiler recorded it

    /// A member is stored as a run of units, each starting a new row: vectors (a matrix has several), or structs.
    uint32_t unitCount = 1;
    uint32_t unitBytes = 0;
    bool isTight = false;  ///< outside a constant buffer, where a unit starts right behind the last
    std::string access;    ///< a ray payload's qualifiers: "read(caller) : write(miss)"

    bool isStruct() const { return type == ComponentType::Invalid; }
    uint32_t unitStride() const {
        return isTight ? unitBytes : (unitBytes + kBufferRowBytes - 1) / kBufferRowBytes * kBufferRowBytes;
    }
    /// The last unit is not padded.
    uint32_t sizeBytes() const { return (unitCount - 1) * unitStride() + unitBytes; }
    /// "row_major float3x4", "Light[8]".
    std::string typeName() const;
};

/// One vector or scalar in its final place.
struct BufferField {
    std::string name;  ///< "lights[1].color"; a matrix's vectors are "world[0]" and so on
    uint32_t offset = 0;
    uint32_t sizeBytes = 0;
    ComponentType type = ComponentType::Invalid;
    uint32_t components = 1;
    size_t variable = 0;  ///< the position in ConstantBuffer::variables of what it is part of
};

struct ConstantBuffer {
    size_t resource = 0;  ///< its position in Shader::resources
    std::string name;
    uint32_t sizeBytes = 0;
    /// In order of offset. Those of a `ConstantBuffer<T>` are T's members. Empty if reflection was stripped.
    std::vector<BufferMember> variables;
    std::vector<BufferField> fields;  ///< the same, flattened

    /// The field that holds this byte; null for padding.
    const BufferField* fieldAt(uint32_t offset) const;
};

/// Fills `fields` from `variables`.
void flattenVariables(ConstantBuffer& buffer);

/// One for each CBV and tbuffer, from the type annotations in the STAT part or else in the module. Annotations that are
/// damaged leave a buffer without variables.
std::vector<ConstantBuffer> constantBuffers(const Shader& shader);

/// A header for C11 or C++ with a struct of the same layout, and assertions of its offsets.
std::string toCStruct(const ConstantBuffer& buffer);

}  // namespace dxlens::dxil
