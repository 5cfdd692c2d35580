#include "core/cpu/draw/rasterizer.h"

#include <cstdlib>
#include <llvm/Support/MathExtras.h>

namespace dxlens::cpu::graphics {
namespace {

/// Not negative at the pixel centres on the inner side of a clockwise triangle's edge.
struct EdgeTest {
    int64_t value = 0;
    int64_t stepX = 0;
    int64_t stepY = 0;

    /// At the centre of pixel `x`, `y`.
    EdgeTest(ScreenPoint from, ScreenPoint to, int32_t x, int32_t y) {
        const int64_t alongX = to.x - from.x;
        const int64_t alongY = to.y - from.y;
        const bool isTopOrLeft = alongY < 0 || (alongY == 0 && alongX > 0);
        value = alongX * (centreOf(y) - from.y) - alongY * (centreOf(x) - from.x) - (isTopOrLeft ? 0 : 1);
        stepX = -alongY * kPixel;
        stepY = alongX * kPixel;
    }

    int64_t after(int32_t x, int32_t y) const { return value + x * stepX + y * stepY; }
};

void rasterizeTriangle(const Shape& shape, const Area& area, std::vector<Quad>& quads) {
    const int32_t left = area.left & ~1;
    const int32_t top = area.top & ~1;
    const EdgeTest first(shape.points[0], shape.points[1], left, top);
    const EdgeTest second(shape.points[1], shape.points[2], left, top);
    const EdgeTest third(shape.points[2], shape.points[0], left, top);
    const auto covers = [&](int32_t x, int32_t y) {
        return static_cast<uint32_t>((first.after(x, y) | second.after(x, y) | third.after(x, y)) >= 0);
    };
    for (int32_t y = 0; top + y < area.bottom; y += 2) {
        const uint32_t rows = (top + y < area.top ? 0 : 0b0011) | (top + y + 1 < area.bottom ? 0b1100 : 0);
        for (int32_t x = 0; left + x < area.right; x += 2) {
            const uint32_t columns = (left + x < area.left ? 0 : 0b0101) | (left + x + 1 < area.right ? 0b1010 : 0);
            const uint32_t covered =
                covers(x, y) | covers(x + 1, y) << 1 | covers(x, y + 1) << 2 | covers(x + 1, y + 1) << 3;
            if ((covered & rows & columns) != 0)
                quads.push_back({left + x, top + y, covered & rows & columns});
        }
    }
}

/// The pixels of one quad must come together.
void addPixel(int32_t x, int32_t y, std::vector<Quad>& quads) {
    if (quads.empty() || quads.back().x != (x & ~1) || quads.back().y != (y & ~1))
        quads.push_back({x & ~1, y & ~1, 0});
    quads.back().covered |= 1U << (x % 2 + y % 2 * 2);
}

/// A diamond has its two lower edges and the corner between them. For a steep line it has its right corner too.
bool isInDiamond(ScreenPoint point, int32_t pixelX, int32_t pixelY, bool isSteep) {
    const int32_t x = point.x - centreOf(pixelX);
    const int32_t y = point.y - centreOf(pixelY);
    const int32_t distance = std::abs(x) + std::abs(y);
    return distance < kPixel / 2 || (distance == kPixel / 2 && (y > 0 || (isSteep && x == kPixel / 2)));
}

/// A line covers the pixels whose diamonds it leaves. In each step along its major axis it can meet only one, which is
/// the one that it would cross on the centre line.
void rasterizeLine(const Shape& shape, const Area& area, std::vector<Quad>& quads) {
    const ScreenPoint start = shape.points[0];
    const ScreenPoint end = shape.points[1];
    const bool isSteep = std::abs(end.y - start.y) > std::abs(end.x - start.x);
    const ScreenPoint from = isSteep ? ScreenPoint{start.y, start.x} : start;
    const ScreenPoint to = isSteep ? ScreenPoint{end.y, end.x} : end;
    const int64_t run = to.x - from.x;
    if (run == 0)
        return;
    for (int32_t major = isSteep ? area.top : area.left; major < (isSteep ? area.bottom : area.right); ++major) {
        const int32_t centre = centreOf(major);
        const int64_t crossing = from.y * run + int64_t{to.y - from.y} * (centre - from.x);
        const auto minor = static_cast<int32_t>(llvm::divideCeilSigned(crossing, run * kPixel) - 1);
        const int32_t x = isSteep ? minor : major;
        const int32_t y = isSteep ? major : minor;
        const bool passesCentre = centre >= std::min(from.x, to.x) && centre <= std::max(from.x, to.x);
        if (area.has(x, y) && (passesCentre || isInDiamond(start, x, y, isSteep)) && !isInDiamond(end, x, y, isSteep))
            addPixel(x, y, quads);
    }
}

}  // namespace

void rasterize(const Shape& shape, const Area& tile, std::vector<Quad>& quads) {
    quads.clear();
    const Area area = shape.bounds & tile;
    if (shape.pointCount == 3) {
        rasterizeTriangle(shape, area, quads);
    } else if (shape.pointCount == 2) {
        rasterizeLine(shape, area, quads);
    } else {
        // A point is a square of one pixel, with its top and left edges.
        const int32_t x = (shape.points[0].x - 1) >> kSubpixelBits;
        const int32_t y = (shape.points[0].y - 1) >> kSubpixelBits;
        if (area.has(x, y))
            addPixel(x, y, quads);
    }
}

}  // namespace dxlens::cpu::graphics
