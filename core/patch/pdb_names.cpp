#include "core/patch/pdb_names.h"

#include "core/container/small_parts.h"

#include <algorithm>
#include <llvm/Support/xxhash.h>

namespace dxlens::patch {

container::Digest pdbHashOf(const container::Container& shader) {
    const std::optional<container::ShaderHash> stored = container::readShaderHash(shader);
    return stored ? stored->digest : container::containerHash(shader.bytes);
}

std::string PdbNames::nameFor(const container::Digest& hash, std::span<const container::OwnedPart> contents) {
    uint64_t checksum = 0;
    for (const auto& [name, bytes] : contents)
        checksum += name == "ILDN" ? 0 : llvm::xxh3_64bits(bytes);
    std::vector<uint64_t>& known = checksums_[hash];
    const size_t position = std::ranges::find(known, checksum) - known.begin();
    if (position == known.size())
        known.push_back(checksum);
    return text("{}{}.pdb", position == 0 ? "" : text("{}-", position + 1), container::toHex(hash));
}

}  // namespace dxlens::patch
