#pragma once

#include "core/cpu/draw/clipper.h"

#include <algorithm>
#include <vector>

// Primitives on the screen: snapped, and set up for interpolation (D3D11.3 3.4.1, 15.5, 15.6 and 15.16).
namespace dxlens::cpu::graphics {

inline constexpr int32_t kSubpixelBits = 8;
inline constexpr int32_t kPixel = 1 << kSubpixelBits;

/// In 256ths of a pixel, with y downwards.
struct ScreenPoint {
    int32_t x = 0;
    int32_t y = 0;
};

constexpr int32_t centreOf(int32_t pixel) {
    return pixel * kPixel + kPixel / 2;
}

/// Pixels, without `right` and `bottom`.
struct Area {
    int32_t left = 0;
    int32_t top = 0;
    int32_t right = 0;
    int32_t bottom = 0;

    bool isEmpty() const { return left >= right || top >= bottom; }
    bool has(int32_t x, int32_t y) const { return x >= left && x < right && y >= top && y < bottom; }
    Area operator&(const Area& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
};

/// Something that is linear on the screen, from a shape's first point.
struct Slope {
    double start = 0;
    double alongX = 0;
    double alongY = 0;

    double at(double x, double y) const { return start + alongX * x + alongY * y; }
};

/// How much of the primitive's second and third corner there is at a place; the first has the rest.
struct Weights {
    std::array<float, 2> perspective{};
    std::array<float, 2> linear{};
    float w = 0;
};

/// A point, a line, or one triangle of a clipped primitive.
struct Shape {
    uint32_t pointCount = 0;
    std::array<ScreenPoint, 3> points{};  ///< a triangle's are clockwise, whichever way it faces
    Area bounds;
    bool isFront = true;
    uint32_t primitive = 0;  ///< in its batch
    uint32_t layer = 0;
    std::array<float, 3> cornerW{};
    std::array<Slope, 3> weightsOverW{};
    Slope depth;

    float depthAt(ScreenPoint place) const {
        return static_cast<float>(depth.at(place.x - points[0].x, place.y - points[0].y));
    }
    Weights weightsAt(ScreenPoint place) const {
        const double x = place.x - points[0].x;
        const double y = place.y - points[0].y;
        const double second = weightsOverW[1].at(x, y);
        const double third = weightsOverW[2].at(x, y);
        const double w = 1 / (weightsOverW[0].at(x, y) + second + third);
        return {{static_cast<float>(second * w), static_cast<float>(third * w)},
                {static_cast<float>(second * cornerW[1]), static_cast<float>(third * cornerW[2])},
                static_cast<float>(w)};
    }
};

/// Clips a primitive, and appends those of its parts that may cover a pixel. Clockwise triangles face the front.
void addShapes(std::span<const Corner> corners, const ClipVolume& volume, std::vector<Shape>& shapes);

}  // namespace dxlens::cpu::graphics
