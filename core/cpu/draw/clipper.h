#pragma once

#include <array>
#include <cstdint>
#include <llvm/ADT/SmallVector.h>
#include <span>

// Clipping and culling by distance (D3D11.3 15.4).
namespace dxlens::cpu::graphics {

/// Of clip and cull distances together.
inline constexpr uint32_t kMaxDistances = 8;

struct Corner {
    std::array<float, 4> position{};
    std::array<float, kMaxDistances> distances{};  ///< those that clip, and then those that cull
};

struct ClipVolume {
    std::array<uint32_t, 2> target = {1, 1};
    uint32_t clipDistances = 0;
    uint32_t cullDistances = 0;
};

/// Attributes are not clipped: a vertex says how much of each corner it is made of.
struct ClipVertex {
    std::array<double, 4> position{};
    std::array<double, 3> weights{};
};
using Outline = llvm::SmallVector<ClipVertex, 8>;

/// What is left of a point, a line or a triangle, in the same direction. Empty if nothing is. In x and y it is cut only
/// at the guard band, which is as far as the rasterizer's 16.8 bits reach.
Outline clip(std::span<const Corner> corners, const ClipVolume& volume);

}  // namespace dxlens::cpu::graphics
