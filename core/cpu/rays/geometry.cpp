#include "core/cpu/rays/geometry.h"

#include <algorithm>
#include <cmath>

namespace dxlens::cpu::rays {
namespace {

/// A vertex as seen along the ray, which passes through 0, 0. Floats, so that their products are exact as doubles, and
/// the triangles around a vertex agree on which side of each edge the ray is.
struct Projected {
    float x = 0;
    float y = 0;
    double distance = 0;
};

double edgeWeight(const Projected& from, const Projected& to) {
    return double{to.x} * from.y - double{to.y} * from.x;
}

/// The top-left rule, for a ray exactly on an edge of a clockwise triangle.
bool ownsEdge(const Projected& from, const Projected& to) {
    return from.y == to.y ? to.x > from.x : to.y > from.y;
}

}  // namespace

Point Transform::applied(const Point& point, double weight) const {
    Point result{};
    for (size_t row = 0; row < 3; ++row) {
        const float* factors = &cells[4 * row];
        result[row] = static_cast<float>(double{factors[0]} * point[0] + double{factors[1]} * point[1] +
                                         double{factors[2]} * point[2] + factors[3] * weight);
    }
    return result;
}

std::optional<Transform> Transform::inverse() const {
    const auto at = [&](size_t row, size_t column) { return double{cells[row % 3 * 4 + column % 3]}; };
    const auto cofactor = [&](size_t row, size_t column) {
        return at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
    };
    const double determinant = at(0, 0) * cofactor(0, 0) + at(0, 1) * cofactor(0, 1) + at(0, 2) * cofactor(0, 2);
    if (!std::isnormal(determinant))
        return std::nullopt;
    Transform result;
    for (size_t row = 0; row < 3; ++row) {
        double shift = 0;
        for (size_t column = 0; column < 3; ++column) {
            const double cell = cofactor(column, row) / determinant;
            result.cells[4 * row + column] = static_cast<float>(cell);
            shift -= cell * cells[4 * column + 3];
        }
        result.cells[4 * row + 3] = static_cast<float>(shift);
    }
    return result;
}

void Box::include(const Point& point) {
    include(Box{point, point});
}

void Box::include(const Box& other) {
    for (size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], other.low[axis]);
        high[axis] = std::max(high[axis], other.high[axis]);
    }
}

double Box::area() const {
    const auto side = [&](size_t axis) { return double{high[axis]} - low[axis]; };
    return isEmpty() ? 0 : side(0) * side(1) + side(1) * side(2) + side(2) * side(0);
}

Box Box::widened() const {
    float reach = 0;
    for (size_t axis = 0; axis < 3; ++axis)
        reach = std::max({reach, std::abs(low[axis]), std::abs(high[axis])});
    const float margin = reach * 8 * std::numeric_limits<float>::epsilon();
    return {{low[0] - margin, low[1] - margin, low[2] - margin},
            {high[0] + margin, high[1] + margin, high[2] + margin}};
}

Line::Line(const Point& origin, const Point& direction) {
    uint8_t along = 0;
    for (uint8_t axis = 0; axis < 3; ++axis) {
        origin_[axis] = origin[axis];
        slopes_[axis] = 1 / double{direction[axis]};
        if (std::abs(direction[axis]) > std::abs(direction[along]))
            along = axis;
    }
    axes_ = {static_cast<uint8_t>((along + 1) % 3), static_cast<uint8_t>((along + 2) % 3), along};
    // Seen from the other side, the winding would turn round.
    if (direction[along] < 0)
        std::swap(axes_[0], axes_[1]);
    shear_ = {direction[axes_[0]] / double{direction[along]}, direction[axes_[1]] / double{direction[along]}};
}

bool Line::meets(const Box& box, float from, float to) const {
    double entry = from;
    double exit = to;
    for (size_t axis = 0; axis < 3; ++axis) {
        const double atLow = (box.low[axis] - origin_[axis]) * slopes_[axis];
        const double atHigh = (box.high[axis] - origin_[axis]) * slopes_[axis];
        // A ray that runs inside a face gives NaN, which these leave out.
        entry = std::max(entry, fallsAlong(axis) ? atHigh : atLow);
        exit = std::min(exit, fallsAlong(axis) ? atLow : atHigh);
    }
    return entry <= exit && entry < Box::kFar;
}

std::optional<TriangleHit> Line::hit(const Triangle& triangle, float from, float to) const {
    const auto project = [&](const Point& vertex) {
        const auto offset = [&](size_t place) { return vertex[axes_[place]] - origin_[axes_[place]]; };
        return Projected{static_cast<float>(offset(0) - shear_[0] * offset(2)),
                         static_cast<float>(offset(1) - shear_[1] * offset(2)), offset(2) * slopes_[axes_[2]]};
    };
    const std::array<Projected, 3> corners = {project(triangle[0]), project(triangle[1]), project(triangle[2])};
    const std::array<double, 3> weights = {edgeWeight(corners[1], corners[2]), edgeWeight(corners[2], corners[0]),
                                           edgeWeight(corners[0], corners[1])};
    const double total = weights[0] + weights[1] + weights[2];
    const bool isClockwise = total > 0;
    for (size_t corner = 0; corner < 3; ++corner) {
        const bool isInside = weights[corner] == 0
                                  ? ownsEdge(corners[(corner + 1) % 3], corners[(corner + 2) % 3]) == isClockwise
                                  : (weights[corner] > 0) == isClockwise;
        if (!isInside)
            return std::nullopt;
    }
    // A triangle without area gives NaN.
    const auto distance = static_cast<float>(
        (weights[0] * corners[0].distance + weights[1] * corners[1].distance + weights[2] * corners[2].distance) /
        total);
    if (!(distance > from && distance < to))
        return std::nullopt;
    const auto share = [&](size_t corner) { return static_cast<float>(std::abs(weights[corner] / total)); };
    return TriangleHit{distance, {share(1), share(2)}, isClockwise};
}

}  // namespace dxlens::cpu::rays
