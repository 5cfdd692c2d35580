#pragma once

#include "core/container/container_writer.h"

#include <map>

namespace dxlens::patch {

/// The hash that a shader's PDB goes by.
container::Digest pdbHashOf(const container::Container& shader);

/// Names the PDBs that will share a folder. Shaders with the same code have one hash, though their sources may differ.
class PdbNames {
public:
    /// "HASH.pdb", or "2-HASH.pdb" and so on if other contents have that name already.
    std::string nameFor(const container::Digest& hash, std::span<const container::OwnedPart> contents);

private:
    std::map<container::Digest, std::vector<uint64_t>> checksums_;
};

}  // namespace dxlens::patch
