#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

// Rays against boxes and triangles (DirectX-Specs, Raytracing.md).
namespace dxlens::cpu::rays {

using Point = std::array<float, 3>;
using Triangle = std::array<Point, 3>;

/// Three rows of four.
struct Transform {
    std::array<float, 12> cells = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

    Point moved(const Point& point) const { return applied(point, 1); }
    Point turned(const Point& direction) const { return applied(direction, 0); }
    /// Nothing if it flattens space.
    std::optional<Transform> inverse() const;

private:
    Point applied(const Point& point, double weight) const;
};

/// Empty at first.
struct Box {
    static constexpr float kFar = std::numeric_limits<float>::infinity();

    Point low = {kFar, kFar, kFar};
    Point high = {-kFar, -kFar, -kFar};

    void include(const Point& point);
    void include(const Box& other);
    bool isEmpty() const { return low[0] > high[0]; }
    float centre(size_t axis) const { return low[axis] / 2 + high[axis] / 2; }
    /// Of its surface, halved.
    double area() const;
    /// Wide enough that rounding cannot take a ray past it, and yet onto what it holds.
    Box widened() const;
};

struct TriangleHit {
    float distance = 0;
    std::array<float, 2> barycentrics{};  ///< the weights of the second and the third vertex
    bool isClockwise = false;
};

/// A ray in one space, with what all its tests have in common.
class Line {
public:
    Line() = default;
    Line(const Point& origin, const Point& direction);

    bool fallsAlong(size_t axis) const { return slopes_[axis] < 0; }
    /// The box's faces and both distances are included.
    bool meets(const Box& box, float from, float to) const;
    /// Both distances are excluded. A ray through an edge or a vertex inside a surface hits exactly one triangle.
    std::optional<TriangleHit> hit(const Triangle& triangle, float from, float to) const;

private:
    std::array<double, 3> origin_{};
    std::array<double, 3> slopes_{};  ///< distance for each unit of an axis
    std::array<uint8_t, 3> axes_{};   ///< across, up and along the ray
    std::array<double, 2> shear_{};
};

}  // namespace dxlens::cpu::rays
