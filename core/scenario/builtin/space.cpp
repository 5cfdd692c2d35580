#include "core/scenario/builtin/space.h"

#include <algorithm>
#include <cstddef>

namespace dxlens::scenario {
namespace {

constexpr float kFocalLength = 2.4F;
constexpr float kNear = 0.1F;
constexpr float kFar = 100;
constexpr float kDepthScale = kFar / (kFar - kNear);

}  // namespace

Matrix multiply(const Matrix& left, const Matrix& right) {
    Matrix product{};
    for (size_t row = 0; row < 4; ++row) {
        for (size_t column = 0; column < 4; ++column) {
            for (size_t term = 0; term < 4; ++term)
                product[row][column] += left[row][term] * right[term][column];
        }
    }
    return product;
}

Float4 transform(const Matrix& matrix, Vector point) {
    Float4 result{};
    for (size_t row = 0; row < 4; ++row)
        result[row] = point.dot({matrix[row][0], matrix[row][1], matrix[row][2]}) + matrix[row][3];
    return result;
}

Camera Camera::orbited(float yaw, float pitch, float factor) const {
    constexpr float kSteepest = 1.5F;
    const float distance = std::sqrt(eye.dot(eye));
    const float around = std::atan2(eye.x, -eye.z) + yaw;
    const float height = std::clamp(std::asin(eye.y / distance) + pitch, -kSteepest, kSteepest);
    const Vector direction = {std::sin(around) * std::cos(height), std::sin(height),
                              -std::cos(around) * std::cos(height)};
    return {direction * std::clamp(distance * factor, 2 * kNear, kFar / 2)};
}

Matrix Camera::view() const {
    const auto along = [&](Vector axis) { return extended(axis, -axis.dot(eye)); };
    return {along(right()), along(up()), along(forward()), kIdentity[3]};
}

Matrix Camera::inverseView() const {
    return {{{right().x, up().x, forward().x, eye.x},
             {right().y, up().y, forward().y, eye.y},
             {right().z, up().z, forward().z, eye.z},
             kIdentity[3]}};
}

Matrix Camera::projection() {
    return {
        {{kFocalLength, 0, 0, 0}, {0, kFocalLength, 0, 0}, {0, 0, kDepthScale, -kNear * kDepthScale}, {0, 0, 1, 0}}};
}

Matrix Camera::inverseProjection() {
    return {{{1 / kFocalLength, 0, 0, 0},
             {0, 1 / kFocalLength, 0, 0},
             {0, 0, 0, 1},
             {0, 0, -1 / (kNear * kDepthScale), 1 / kNear}}};
}

}  // namespace dxlens::scenario
