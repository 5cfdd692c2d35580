#pragma once

#include "core/container/container.h"

namespace dxlens::container {

struct EmbeddedContainer {
    uint64_t offset = 0;  ///< in the file; 0 in C source and in a PDB
    Container container;
};

struct FoundContainers {
    std::vector<EmbeddedContainer> whole;
    /// About what starts like a container and is cut or damaged, to follow the file's name; empty if nothing is.
    std::string damage;
};

/// The containers in a file: at any offset of a binary file, in the byte arrays of C source such as `dxc -Fh` writes,
/// or in a PDB. Compressed data is not searched.
FoundContainers findContainers(Bytes file);

/// The offset of the first thing at or after `from` that starts like a container, whole or not.
std::optional<size_t> findContainerHeader(Bytes bytes, size_t from = 0);

}  // namespace dxlens::container
