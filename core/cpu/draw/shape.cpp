#include "core/cpu/draw/shape.h"

namespace dxlens::cpu::graphics {
namespace {

struct Projected {
    const ClipVertex* vertex = nullptr;
    ScreenPoint point;
};

/// To the nearest, and to the even one of two. The limit is only met where clipping lost all precision.
int32_t snapped(float pixels) {
    constexpr float kLimit = 1 << 23;
    constexpr double kRounder = 0x1.8p52;  // the sum has no bits for a fraction
    const float scaled = pixels * kPixel;
    const double limited = scaled > -kLimit ? std::min(scaled, kLimit) : -kLimit;
    return static_cast<int32_t>(limited + kRounder - kRounder);
}

Projected project(const ClipVertex& vertex, const ClipVolume& volume) {
    const auto x = static_cast<float>(vertex.position[0] / vertex.position[3]);
    const auto y = static_cast<float>(vertex.position[1] / vertex.position[3]);
    return {&vertex,
            {snapped((x + 1) * static_cast<float>(volume.target[0]) * 0.5F),
             snapped((1 - y) * static_cast<float>(volume.target[1]) * 0.5F)}};
}

/// Twice the area; positive if the points are clockwise.
int64_t signedArea(ScreenPoint first, ScreenPoint second, ScreenPoint third) {
    return int64_t{second.x - first.x} * (third.y - first.y) - int64_t{second.y - first.y} * (third.x - first.x);
}

/// The pixels whose centres lie in the points' box. Points and lines reach half a pixel further.
Area boundsOf(std::span<const Projected> vertices) {
    const int32_t reach = vertices.size() == 3 ? 0 : kPixel / 2;
    ScreenPoint least = vertices[0].point;
    ScreenPoint most = least;
    for (const Projected& vertex : vertices) {
        least = {std::min(least.x, vertex.point.x), std::min(least.y, vertex.point.y)};
        most = {std::max(most.x, vertex.point.x), std::max(most.y, vertex.point.y)};
    }
    const auto firstFrom = [](int32_t place) { return (place + kPixel / 2 - 1) >> kSubpixelBits; };
    return {firstFrom(least.x - reach), firstFrom(least.y - reach), firstFrom(most.x + reach + 1),
            firstFrom(most.y + reach + 1)};
}

/// For each point after the first, how its share changes along x and y. Across a line, nothing does.
std::array<Slope, 2> sharesOf(const Shape& shape) {
    const auto [first, second, third] = shape.points;
    const double x = second.x - first.x;
    const double y = second.y - first.y;
    if (shape.pointCount == 3) {
        const double scale = 1 / static_cast<double>(signedArea(first, second, third));
        return {{{0, (third.y - first.y) * scale, (first.x - third.x) * scale}, {0, -y * scale, x * scale}}};
    }
    const double length = x * x + y * y;
    if (shape.pointCount == 1 || length == 0)
        return {};
    return {{{0, x / length, y / length}, {}}};
}

void addShape(std::span<const Projected> vertices, bool isFront, std::span<const Corner> corners,
              const ClipVolume& volume, std::vector<Shape>& shapes) {
    const Area bounds =
        boundsOf(vertices) & Area{0, 0, static_cast<int32_t>(volume.target[0]), static_cast<int32_t>(volume.target[1])};
    if (bounds.isEmpty())
        return;
    Shape& shape = shapes.emplace_back();
    shape.pointCount = static_cast<uint32_t>(vertices.size());
    shape.bounds = bounds;
    shape.isFront = isFront;
    std::array<std::array<double, 4>, 3> values{};  // for each point, its three weights and its depth, all over w
    for (size_t index = 0; index < vertices.size(); ++index) {
        const ClipVertex& vertex = *vertices[index].vertex;
        const double scale = 1 / vertex.position[3];
        shape.points[index] = vertices[index].point;
        values[index] = {vertex.weights[0] * scale, vertex.weights[1] * scale, vertex.weights[2] * scale,
                         vertex.position[2] * scale};
    }
    const std::array<Slope, 2> shares = sharesOf(shape);
    const auto slopeOf = [&](size_t which) {
        const double second = values[1][which] - values[0][which];
        const double third = values[2][which] - values[0][which];
        return Slope{values[0][which], second * shares[0].alongX + third * shares[1].alongX,
                     second * shares[0].alongY + third * shares[1].alongY};
    };
    for (size_t corner = 0; corner < corners.size(); ++corner) {
        shape.cornerW[corner] = corners[corner].position[3];
        shape.weightsOverW[corner] = slopeOf(corner);
    }
    shape.depth = slopeOf(3);
}

}  // namespace

void addShapes(std::span<const Corner> corners, const ClipVolume& volume, std::vector<Shape>& shapes) {
    const Outline outline = clip(corners, volume);
    if (outline.size() < corners.size())
        return;
    llvm::SmallVector<Projected, 8> vertices;
    for (const ClipVertex& vertex : outline)
        vertices.push_back(project(vertex, volume));
    if (corners.size() < 3) {
        addShape(vertices, true, corners, volume, shapes);
        return;
    }
    const auto areaOf = [&](size_t last) {
        return signedArea(vertices[0].point, vertices[last - 1].point, vertices[last].point);
    };
    int64_t whole = 0;
    for (size_t last = 2; last < vertices.size(); ++last)
        whole += areaOf(last);
    const bool isFront = whole > 0;
    // Snapping can turn a sliver of the fan over, and it then lies on its neighbour.
    for (size_t last = 2; last < vertices.size(); ++last) {
        if (isFront ? areaOf(last) > 0 : areaOf(last) < 0) {
            const std::array clockwise = {vertices[0], vertices[isFront ? last - 1 : last],
                                          vertices[isFront ? last : last - 1]};
            addShape(clockwise, isFront, corners, volume, shapes);
        }
    }
}

}  // namespace dxlens::cpu::graphics
