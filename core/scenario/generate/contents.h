#pragma once

#include "core/dxil/constant_buffers.h"
#include "core/scenario/builtin/space.h"
#include "core/scenario/scenario.h"
#include "core/scenario/usage.h"

// Plausible contents for a resource, guessed from its declaration, its names and its use. The same resource and seed
// always give the same contents.
namespace dxlens::scenario {

/// The side of a generated target, storage texture and ray launch.
inline constexpr uint32_t kGeneratedSide = 256;
/// Every generated index is less than this.
inline constexpr uint32_t kGeneratedIndices = 8;

/// All that is known of a resource that needs contents.
struct ResourceNeed {
    const dxil::Shader* shader = nullptr;
    dxil::Resource resource;
    Usage usage;
    std::vector<dxil::BufferMember> variables;  ///< of a constant buffer
    Camera camera;
};

/// Not for an acceleration structure. A buffer gets about `elements` of them.
Resource contentsFor(const ResourceNeed& need, uint32_t seed, uint32_t elements);

}  // namespace dxlens::scenario
