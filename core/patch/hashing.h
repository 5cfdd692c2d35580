#pragma once

#include "core/dxil/shader.h"

#include <span>

namespace dxlens::patch {

struct HashReport {
    std::vector<std::string> notes;  ///< on each hash that no validator stands behind
    size_t spoiledCount = 0;         ///< shaders that the validator accepts as they were, and refuses as patched
};

/// Gives each patched shader its hash: a real one if `validator` accepts it or, without a verdict, if its original had
/// one; else the bypass hash. `validator` is the path of dxv, or empty.
HashReport settleHashes(std::span<const dxil::ShaderPtr> originals, std::span<dxil::Shader> patched,
                        const std::string& validator);

}  // namespace dxlens::patch
