#pragma once

#include "core/dxil/constant_buffers.h"
#include "core/support/explanation.h"

namespace dxlens::inspect {

/// A struct or a block of memory that is no constant buffer, in the terms of one. Its members are tight.
struct MemoryLayout : dxil::ConstantBuffer {
    enum class Kind : uint8_t {
        Structured,
        GroupMemory,
        RayPayload,
        CallableData,
        HitAttributes,
        MeshPayload,
        NodeRecord
    };
    Kind kind = Kind::Structured;  ///< only a structured buffer has a `resource`
    uint32_t paddingBytes = 0;
    bool hasNames = true;  ///< false where the file has lost them, and its members are numbered
    /// Of group memory, for each variable: the most lanes of 32 that one access sends to different words of one bank.
    /// 0 where no index is a plain multiple of the thread's number.
    std::vector<uint32_t> bankConflicts;
};

/// As on most GPUs: word after word, in turn.
inline constexpr uint32_t kBankCount = 32;
constexpr uint32_t bankOf(uint32_t offset) {
    return offset / 4 % kBankCount;
}

/// "structured buffer", "ray payload".
std::string_view nameOf(MemoryLayout::Kind kind);

/// The structured buffers, then the group memory, then each struct that passes between shaders.
std::vector<MemoryLayout> memoryLayouts(const dxil::Shader& shader);

/// "Ray payload Hit: 24 bytes, 2 of them padding".
std::string titleOf(const MemoryLayout& layout);
/// Sentences on why a variable lies where it does, and on its banks or its qualifiers.
std::vector<std::string> remarksOn(const MemoryLayout& layout, size_t variable);

}  // namespace dxlens::inspect
