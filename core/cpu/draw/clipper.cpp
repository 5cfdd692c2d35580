#include "core/cpu/draw/clipper.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace dxlens::cpu::graphics {
namespace {

constexpr uint32_t kFrustumPlanes = 6;
constexpr double kFarthestPixel = 32767;

class Planes {
public:
    Planes(std::span<const Corner> corners, const ClipVolume& volume)
        : corners_(corners), count_(kFrustumPlanes + volume.clipDistances),
          guard_{2 * kFarthestPixel / volume.target[0] - 1, 2 * kFarthestPixel / volume.target[1] - 1} {}

    /// One bit for each plane that the vertex is outside of.
    uint32_t outside(const ClipVertex& vertex) const {
        uint32_t planes = 0;
        for (uint32_t plane = 0; plane < kFrustumPlanes; ++plane)
            planes |= distanceInFrustum(vertex, plane) < 0 ? 1U << plane : 0;
        for (uint32_t plane = kFrustumPlanes; plane < count_; ++plane)
            planes |= distance(vertex, plane) < 0 ? 1U << plane : 0;
        return planes;
    }

    Outline cut(const Outline& outline, uint32_t plane) const {
        Outline kept;
        const bool isLine = corners_.size() == 2;
        for (size_t index = 0; index < outline.size(); ++index) {
            const ClipVertex& from = outline[index];
            const ClipVertex& to = outline[(index + 1) % outline.size()];
            const bool startsInside = distance(from, plane) >= 0;
            if (startsInside)
                kept.push_back(from);
            if (startsInside != (distance(to, plane) >= 0) && !(isLine && index == 1))
                kept.push_back(startsInside ? crossing(from, to, plane) : crossing(to, from, plane));
        }
        return kept;
    }

private:
    double distanceInFrustum(const ClipVertex& vertex, uint32_t plane) const {
        const double w = vertex.position[3];
        if (plane < 2)
            return plane == 0 ? vertex.position[2] : w - vertex.position[2];
        const uint32_t axis = plane / 2 - 1;
        return guard_[axis] * w + (plane % 2 == 0 ? vertex.position[axis] : -vertex.position[axis]);
    }

    double distance(const ClipVertex& vertex, uint32_t plane) const {
        if (plane < kFrustumPlanes)
            return distanceInFrustum(vertex, plane);
        constexpr float kGreatest = std::numeric_limits<float>::max();
        double sum = 0;
        for (size_t corner = 0; corner < corners_.size(); ++corner)
            sum += vertex.weights[corner] *
                   std::clamp(corners_[corner].distances[plane - kFrustumPlanes], -kGreatest, kGreatest);
        return sum;
    }

    /// Always from the inside, so that two triangles find the same point on the edge that they share.
    ClipVertex crossing(const ClipVertex& in, const ClipVertex& out, uint32_t plane) const {
        const double part = distance(in, plane) / (distance(in, plane) - distance(out, plane));
        ClipVertex vertex;
        for (size_t axis = 0; axis < vertex.position.size(); ++axis)
            vertex.position[axis] = in.position[axis] + part * (out.position[axis] - in.position[axis]);
        for (size_t corner = 0; corner < vertex.weights.size(); ++corner)
            vertex.weights[corner] = in.weights[corner] + part * (out.weights[corner] - in.weights[corner]);
        return vertex;
    }

    std::span<const Corner> corners_;
    uint32_t count_;
    std::array<double, 2> guard_;
};

bool isDiscarded(std::span<const Corner> corners, const ClipVolume& volume) {
    for (const Corner& corner : corners) {
        if (!std::ranges::all_of(corner.position, [](float value) { return std::isfinite(value); }) ||
            std::ranges::any_of(std::span(corner.distances).first(volume.clipDistances),
                                [](float value) { return std::isnan(value); }))
            return true;
    }
    for (uint32_t index = volume.clipDistances; index < volume.clipDistances + volume.cullDistances; ++index)
        if (std::ranges::none_of(corners, [&](const Corner& corner) { return corner.distances[index] >= 0; }))
            return true;
    return false;
}

}  // namespace

Outline clip(std::span<const Corner> corners, const ClipVolume& volume) {
    Outline outline;
    if (isDiscarded(corners, volume))
        return outline;
    const Planes planes(corners, volume);
    uint32_t crossed = 0;
    uint32_t excluding = ~0U;
    for (size_t index = 0; index < corners.size(); ++index) {
        ClipVertex& vertex = outline.emplace_back();
        std::ranges::copy(corners[index].position, vertex.position.begin());
        vertex.weights[index] = 1;
        const uint32_t outside = planes.outside(vertex);
        crossed |= outside;
        excluding &= outside;
    }
    if (excluding != 0)
        outline.clear();
    for (uint32_t plane = 0; crossed >> plane != 0; ++plane)
        if ((crossed >> plane & 1) != 0)
            outline = planes.cut(outline, plane);
    // Of all that has w = 0, only the eye itself is inside the planes, and what touches it has no area.
    if (std::ranges::any_of(outline, [](const ClipVertex& vertex) { return vertex.position[3] <= 0; }))
        outline.clear();
    return outline;
}

}  // namespace dxlens::cpu::graphics
