#pragma once

#include <cstdint>
#include <llvm/ADT/SmallVector.h>

namespace dxlens::cpu::graphics {

/// The tessellator computes with 16 bits of fraction, so that two patches agree on a shared edge.
using Fixed = uint32_t;
inline constexpr Fixed kFixedOne = 1 << 16;
inline constexpr uint32_t kMaxSegments = 64;

/// How one tessellation factor divides the range from 0 to 1 (D3D11.3 11.7.3 to 11.7.5).
class Spacing {
public:
    /// Into the next odd or even number of segments. The factor is from 1 to 63 for odd, and to 64 for even.
    Spacing(Fixed factor, bool isOdd);

    uint32_t segments() const { return static_cast<uint32_t>(places_.size()) - 1; }
    /// For the points from 0 to `segments()`.
    Fixed operator[](uint32_t point) const { return places_[point]; }

private:
    llvm::SmallVector<Fixed, kMaxSegments + 1> places_;
};

}  // namespace dxlens::cpu::graphics
