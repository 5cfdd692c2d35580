#pragma once

#include <array>
#include <cmath>

// The world that built-in meshes, stand-in stages and generated constants share: left-handed, with y up, the model
// within a unit of the origin, and the camera in front of it and above.
namespace dxlens::scenario {

struct Vector {
    float x = 0;
    float y = 0;
    float z = 0;

    Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vector operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
    float dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
    Vector cross(Vector other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    Vector normalized() const { return *this * (1 / std::sqrt(dot(*this))); }
};

using Float4 = std::array<float, 4>;
/// Rows, for `mul(matrix, vector)`.
using Matrix = std::array<Float4, 4>;

inline Float4 extended(Vector vector, float w) {
    return {vector.x, vector.y, vector.z, w};
}

inline constexpr Matrix kIdentity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
inline constexpr Vector kTowardsSun = {-0.48F, 0.64F, -0.6F};

Matrix multiply(const Matrix& left, const Matrix& right);
Float4 transform(const Matrix& matrix, Vector point);

/// Looks at the origin through a square picture.
struct Camera {
    Vector eye = {0, 1.6F, -2.8F};

    /// Each further view stands a little to the right.
    Camera ofView(unsigned view) const { return {eye + right() * (0.3F * static_cast<float>(view))}; }
    /// Turned about the origin, by radians to the right and upwards, and at a multiple of its distance.
    Camera orbited(float yaw, float pitch, float factor) const;

    Vector forward() const { return (eye * -1).normalized(); }
    Vector right() const { return Vector{0, 1, 0}.cross(forward()).normalized(); }
    Vector up() const { return forward().cross(right()); }
    Matrix view() const;
    Matrix inverseView() const;
    static Matrix projection();
    static Matrix inverseProjection();
    Matrix viewProjection() const { return multiply(projection(), view()); }
};

}  // namespace dxlens::scenario
