#include "core/cpu/ops/sampler.h"

#include "core/cpu/numbers.h"

#include <cmath>

namespace dxlens::cpu {
namespace {

using rootsig::StaticSampler;

constexpr uint32_t kMinimumFilter = 2;
constexpr uint32_t kMaximumFilter = 3;

enum class Addressing : uint8_t { Wrap = 1, Mirror, Clamp, Border, MirrorOnce };

/// Nothing for the border.
std::optional<uint32_t> addressed(int32_t texel, int32_t size, uint32_t mode) {
    if (texel >= 0 && texel < size)
        return texel;
    const auto within = [&](int32_t period) { return (texel % period + period) % period; };
    switch (static_cast<Addressing>(mode)) {
    case Addressing::Wrap: return within(size);
    case Addressing::Mirror: return std::min(within(2 * size), 2 * size - 1 - within(2 * size));
    case Addressing::Border: return std::nullopt;
    case Addressing::MirrorOnce: return std::min(texel < 0 ? -1 - texel : texel, size - 1);
    default: return std::clamp(texel, 0, size - 1);
    }
}

/// The whole part and the fraction. NaN counts as 0.
std::pair<int32_t, float> split(float position) {
    constexpr float kLimit = 1 << 30;
    const float limited = std::isnan(position) ? 0 : std::clamp(position, -kLimit, kLimit);
    int32_t whole = static_cast<int32_t>(limited);
    whole -= static_cast<float>(whole) > limited ? 1 : 0;
    return {whole, limited - static_cast<float>(whole)};
}

uint32_t faceOf(const Vector& direction) {
    const auto [x, y, z] = direction;
    const uint32_t axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2 : std::abs(y) >= std::abs(x) ? 1 : 0;
    return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

/// Along a face's u and v, and out through it.
Vector inFace(uint32_t face, const Vector& direction) {
    const auto [x, y, z] = direction;
    const Vector frames[] = {{-z, -y, x}, {z, -y, -x}, {x, z, y}, {x, -z, -y}, {x, -y, z}, {-x, -y, -z}};
    return frames[face];
}

Vector fromFace(uint32_t face, float u, float v) {
    const Vector directions[] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}};
    return directions[face];
}

/// From 0 to 1 across the face.
Vector projected(uint32_t face, const Vector& direction) {
    const auto [u, v, depth] = inFace(face, direction);
    return {u / depth * 0.5F + 0.5F, v / depth * 0.5F + 0.5F, 0};
}

Vector projectedChange(const Vector& direction, const Vector& change) {
    const uint32_t face = faceOf(direction);
    const auto [u, v, depth] = inFace(face, direction);
    const auto [du, dv, deeper] = inFace(face, change);
    return {(du - u * deeper / depth) / depth * 0.5F, (dv - v * deeper / depth) / depth * 0.5F, 0};
}

Texel borderOf(uint32_t colour) {
    // Transparent black; then opaque black and white, as floats and as integers.
    const uint32_t one = colour >= 3 ? 1 : bitsOf(1);
    const uint32_t grey = colour == 2 || colour == 4 ? one : 0;
    return {grey, grey, grey, colour == 0 ? 0 : one};
}

}  // namespace

/// A weighted mean of texels, or their least or greatest. One texel alone keeps its bits, and so may be of integers.
class Sampler::Blend {
public:
    explicit Blend(uint32_t reduction) : reduction_(reduction) {}

    void add(const Texel& texel, float weight) {
        last_ = texel;
        for (size_t index = 0; index < texel.size(); ++index) {
            const float value = asFloat(texel[index]);
            sum_[index] = reduction_ < kMinimumFilter    ? sum_[index] + value * weight
                          : count_ == 0                  ? value
                          : reduction_ == kMaximumFilter ? std::max(sum_[index], value)
                                                         : std::min(sum_[index], value);
        }
        ++count_;
    }
    Texel result() const { return count_ == 1 ? last_ : std::bit_cast<Texel>(sum_); }

private:
    uint32_t reduction_;
    uint32_t count_ = 0;
    std::array<float, 4> sum_{};
    Texel last_{};
};

Footprint Sampler::footprintOf(const Vector& at, Vector alongX, Vector alongY) const {
    Vector x = image_.isCube() ? projectedChange(at, alongX) : alongX;
    Vector y = image_.isCube() ? projectedChange(at, alongY) : alongY;
    float squaredX = 0;
    float squaredY = 0;
    for (uint32_t axis = 0; axis < image_.axes(); ++axis) {
        x[axis] *= static_cast<float>(image_.sizeOf(0)[axis]);
        y[axis] *= static_cast<float>(image_.sizeOf(0)[axis]);
        squaredX += x[axis] * x[axis];
        squaredY += y[axis] * y[axis];
    }
    const float squaredMajor = std::max(squaredX, squaredY);
    const bool isAnisotropic =
        (state_.filter & StaticSampler::kAnisotropic) != 0 && (image_.axes() == 2 || image_.isCube());
    if (!isAnisotropic || !(squaredMajor > 0) || std::isinf(squaredMajor))
        return {std::log2(squaredMajor) / 2};
    const float area = std::abs(x[0] * y[1] - x[1] * y[0]);
    const float ratio =
        std::clamp(squaredMajor / area, 1.0F, static_cast<float>(std::clamp(state_.maxAnisotropy, 1U, 16U)));
    const float minor = std::sqrt(squaredMajor) / ratio;
    const float taps = minor < 1 ? std::max(1.0F, ratio * minor) : ratio;
    return {std::log2(minor), static_cast<uint32_t>(std::ceil(taps)), squaredX > squaredY ? alongX : alongY};
}

float Sampler::clamped(float level, float least) const {
    return std::fmax(std::fmax(state_.minLod, least), std::fmin(state_.maxLod, std::isnan(level) ? 0 : level));
}

bool Sampler::dependsOnLevel() const {
    return image_.mips() > 1 || ((state_.filter & StaticSampler::kLinearMagnification) == 0) !=
                                    ((state_.filter & StaticSampler::kLinearMinification) == 0);
}

Sampler::Spot Sampler::spotOf(const Lookup& lookup, const Vector& at) const {
    uint32_t layer = 0;
    if (image_.isArray()) {
        const uint32_t layers = image_.sizeOf(0)[2] / (image_.isCube() ? 6 : 1);
        layer = static_cast<uint32_t>(
            std::fmin(std::fmax(std::nearbyint(lookup.layer), 0.0F), static_cast<float>(layers - 1)));
    }
    if (!image_.isCube())
        return {at, layer, image_.axes(), lookup};
    return {projected(faceOf(at), at), 6 * layer + faceOf(at), 2, lookup};
}

Texel Sampler::compared(const Spot& spot, const Texel& texel) const {
    if (!spot.lookup.reference)
        return texel;
    const float reference =
        image_.format.isNormalized() ? std::clamp(*spot.lookup.reference, 0.0F, 1.0F) : *spot.lookup.reference;
    const float depth = asFloat(texel[0]);
    // In the order of D3D12_COMPARISON_FUNC, which starts at 1.
    const bool outcomes[] = {false, reference<depth, reference == depth, reference <= depth, reference> depth,
                             reference != depth, reference >= depth, true};
    const uint32_t result = bitsOf(outcomes[(state_.comparison - 1) % std::size(outcomes)] ? 1 : 0);
    return {result, result, result, result};
}

/// Past an edge lies the next face. At a corner there is no texel, and the three that meet there stand in.
Texel Sampler::fetchFromCube(const Spot& spot, uint32_t mip, int32_t x, int32_t y) const {
    const auto size = static_cast<int32_t>(image_.sizeOf(mip)[0]);
    const int32_t insideX = std::clamp(x, 0, size - 1);
    const int32_t insideY = std::clamp(y, 0, size - 1);
    if (x != insideX && y != insideY) {
        Blend blend(0);
        for (const auto& [nearX, nearY] : {std::pair(insideX, insideY), std::pair(x, insideY), std::pair(insideX, y)})
            blend.add(fetchFromCube(spot, mip, nearX, nearY), 1.0F / 3);
        return blend.result();
    }
    Image::Place place = {static_cast<uint32_t>(insideX), static_cast<uint32_t>(insideY), spot.layer};
    if (x != insideX || y != insideY) {
        // Only just over the edge, so that the place along it stays the same.
        const auto centre = [&](int32_t texel) {
            return std::clamp(static_cast<float>(2 * texel + 1) / static_cast<float>(size) - 1, -1.00001F, 1.00001F);
        };
        const Vector direction = fromFace(spot.layer % 6, centre(x), centre(y));
        const Vector at = projected(faceOf(direction), direction);
        for (size_t axis = 0; axis < 2; ++axis)
            place[axis] = std::clamp(split(at[axis] * static_cast<float>(size)).first, 0, size - 1);
        place[2] = spot.layer - spot.layer % 6 + faceOf(direction);
    }
    return compared(spot, image_.at(mip, {place[0], std::min(place[1], image_.sizeOf(mip)[1] - 1), place[2]}));
}

Texel Sampler::fetch(const Spot& spot, uint32_t mip, Whole texel) const {
    if (image_.isCube())
        return fetchFromCube(spot, mip, texel[0], texel[1]);
    const uint32_t modes[] = {state_.addressU, state_.addressV, state_.addressW};
    Image::Place place = {0, 0, spot.layer};
    for (uint32_t axis = 0; axis < spot.axes; ++axis) {
        const std::optional<uint32_t> inside = addressed(texel[axis] + spot.lookup.offset[axis],
                                                         static_cast<int32_t>(image_.sizeOf(mip)[axis]), modes[axis]);
        if (!inside)
            return compared(spot, borderOf(state_.borderColor));
        place[axis] = *inside;
    }
    return compared(spot, image_.at(mip, place));
}

void Sampler::addMip(Blend& blend, const Spot& spot, uint32_t mip, bool isLinear, float weight) const {
    Whole first{};
    Vector fractions{};
    for (uint32_t axis = 0; axis < spot.axes; ++axis) {
        const auto size = static_cast<float>(image_.sizeOf(mip)[axis]);
        std::tie(first[axis], fractions[axis]) = split(spot.at[axis] * size - (isLinear ? 0.5F : 0));
        if (!isLinear && image_.isCube())
            first[axis] = std::min(first[axis], static_cast<int32_t>(size) - 1);
    }
    for (uint32_t corner = 0; corner < (isLinear ? 1U << spot.axes : 1); ++corner) {
        Whole texel = first;
        float share = weight;
        for (uint32_t axis = 0; isLinear && axis < spot.axes; ++axis) {
            const bool isFar = (corner >> axis & 1) != 0;
            texel[axis] += isFar ? 1 : 0;
            share *= isFar ? fractions[axis] : 1 - fractions[axis];
        }
        if (share > 0)
            blend.add(fetch(spot, mip, texel), share);
    }
}

Texel Sampler::sample(const Lookup& lookup, const Footprint& footprint) const {
    const bool isLinear = (state_.filter & (footprint.level > 0 ? StaticSampler::kLinearMinification
                                                                : StaticSampler::kLinearMagnification)) != 0;
    const bool blendsMips = (state_.filter & StaticSampler::kLinearMips) != 0;
    const float level = std::clamp(footprint.level, 0.0F, static_cast<float>(image_.mips() - 1));
    const auto [mip, fraction] = split(blendsMips ? level : level + 0.5F);
    const float coarser = blendsMips ? fraction : 0;
    const auto taps = static_cast<float>(footprint.taps);
    Blend blend(state_.filter >> StaticSampler::kReductionShift & 3);
    for (uint32_t tap = 0; tap < footprint.taps; ++tap) {
        Vector at = lookup.at;
        for (size_t axis = 0; footprint.taps > 1 && axis < at.size(); ++axis)
            at[axis] += footprint.axis[axis] * ((static_cast<float>(tap) + 0.5F) / taps - 0.5F);
        const Spot spot = spotOf(lookup, at);
        addMip(blend, spot, mip, isLinear, (1 - coarser) / taps);
        if (coarser > 0)
            addMip(blend, spot, mip + 1, isLinear, coarser / taps);
    }
    return blend.result();
}

std::array<Texel, 4> Sampler::gather(const Lookup& lookup) const {
    const Spot spot = spotOf(lookup, lookup.at);
    const int32_t x = split(spot.at[0] * static_cast<float>(image_.sizeOf(0)[0]) - 0.5F).first;
    const int32_t y = split(spot.at[1] * static_cast<float>(image_.sizeOf(0)[1]) - 0.5F).first;
    return {fetch(spot, 0, {x, y + 1, 0}), fetch(spot, 0, {x + 1, y + 1, 0}), fetch(spot, 0, {x + 1, y, 0}),
            fetch(spot, 0, {x, y, 0})};
}

}  // namespace dxlens::cpu
