#pragma once

#include "core/container/container.h"

namespace dxlens::container {

struct OwnedPart {
    std::string name;
    ByteBuffer data;
};

std::vector<OwnedPart> copyParts(const Container& container);

/// Lays the parts out in order, and signs the result.
Container assembleContainer(std::span<const OwnedPart> parts);

/// A signed copy in which `name` holds `data`. A new part goes in front of the code.
Container withPart(const Container& container, std::string_view name, Bytes data);

/// The contents of a DXIL, ILDB or STAT part.
ByteBuffer writeProgram(const Program& program);

}  // namespace dxlens::container
