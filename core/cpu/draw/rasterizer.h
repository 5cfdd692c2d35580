#pragma once

#include "core/cpu/draw/shape.h"

// Which pixels a shape covers (D3D11.3 3.4).
namespace dxlens::cpu::graphics {

/// Two by two pixels, from an even x and y.
struct Quad {
    int32_t x = 0;
    int32_t y = 0;
    uint32_t covered = 0;  ///< bits 0 to 3: top left, top right, bottom left, bottom right

    int32_t xOf(uint32_t pixel) const { return x + static_cast<int32_t>(pixel % 2); }
    int32_t yOf(uint32_t pixel) const { return y + static_cast<int32_t>(pixel / 2); }
};

/// Replaces `quads` with those in which the shape covers a pixel of `tile`.
void rasterize(const Shape& shape, const Area& tile, std::vector<Quad>& quads);

}  // namespace dxlens::cpu::graphics
