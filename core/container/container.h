#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

#include <array>
#include <optional>
#include <string>

namespace dxlens::container {

/// A valid hash says that the validator passed the code. Bypass and Preview are fixed patterns that leave validation to
/// the runtime; the second marks a preview shader model (hlsl-specs INF-0004).
enum class HashStatus : uint8_t { None, Valid, Unsigned, Wrong, Bypass, Preview };
/// "none", "valid", "unsigned", "wrong", "bypass" or "preview".
std::string_view nameOf(HashStatus status);

using Digest = std::array<uint8_t, 16>;

// Where the header holds the hash, the format's version and the size of the whole.
inline constexpr size_t kHashOffset = 4;
inline constexpr size_t kVersionOffset = 20;
inline constexpr size_t kSizeOffset = 24;

/// The hash that belongs at kHashOffset of a whole container.
Digest containerHash(Bytes container);
/// What stands there in a container of this status: that hash, a fixed pattern, or zeros.
Digest hashFor(HashStatus status, Bytes container);

struct Part {
    std::string name;     ///< four characters
    uint32_t offset = 0;  ///< of its data in the container, behind the part's 8-byte header
    uint32_t size = 0;
};

/// A DXBC container whose parts lie within its bytes. Default-constructed, it stands for "no container".
struct Container {
    ByteBuffer bytes;
    std::vector<Part> parts;
    HashStatus hash = HashStatus::None;

    Bytes data(const Part& part) const { return Bytes(bytes).subspan(part.offset, part.size); }
    std::optional<Bytes> find(std::string_view name) const;
};

bool isContainer(Bytes bytes);

/// Bytes past the size that the header gives are ignored.
Expected<Container> readContainer(Bytes bytes);

/// The contents of a DXIL, ILDB or STAT part.
struct Program {
    uint32_t version = 0;      ///< shader kind << 16 | major << 4 | minor
    uint32_t dxilVersion = 0;  ///< major << 8 | minor
    Bytes bitcode;
};

bool isProgram(Bytes part);
Expected<Program> readProgram(Bytes part);

}  // namespace dxlens::container
