#pragma once

#include "core/container/container.h"

namespace dxlens::container {

struct OwnedPart {
    std::string name;
    ByteBuffer data;
};

std::vector<OwnedPart> copyParts(const Container& container);

/// The hash for what is made from a container, as long as no validator has judged it: a real one only from a real one.
constexpr HashStatus inheritedHash(HashStatus source) {
    return source == HashStatus::Valid ? HashStatus::Valid : HashStatus::Bypass;
}

/// Writes a real hash, or one of the patterns, into the header.
void setHash(Container& container, HashStatus hash);

/// Lays the parts out in order.
Container assembleContainer(std::span<const OwnedPart> parts, HashStatus hash = HashStatus::Valid);

/// A copy with the inherited hash, in which `name` holds `data`. A new part goes in front of the code.
Container withPart(const Container& container, std::string_view name, Bytes data);

/// The contents of a DXIL, ILDB or STAT part.
ByteBuffer writeProgram(const Program& program);

/// In place of any part of its name, at the end.
void putPart(std::vector<OwnedPart>& parts, OwnedPart part);

}  // namespace dxlens::container
