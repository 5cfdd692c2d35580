#include "core/scenario/builtin/patterns.h"

#include "core/scenario/builtin/space.h"

#include <algorithm>

namespace dxlens::scenario {
namespace {

Vector mix(Vector from, Vector to, float amount) {
    return from + (to - from) * std::clamp(amount, 0.0F, 1.0F);
}

float latticeValue(uint32_t x, uint32_t y) {
    uint32_t bits = x * 0x9E3779B1U ^ (y + 1) * 0x85EBCA77U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12) * 0x297A2D39U;
    return static_cast<float>(bits >> 8) * 0x1p-24F;
}

/// Smooth, from 0 to 1, and it repeats with the texture.
float noise(float u, float v, uint32_t cells) {
    const float x = (u + 1) * static_cast<float>(cells);
    const float y = (v + 1) * static_cast<float>(cells);
    const auto corner = [&](uint32_t right, uint32_t down) {
        return latticeValue((static_cast<uint32_t>(x) + right) % cells + cells,
                            (static_cast<uint32_t>(y) + down) % cells);
    };
    const auto ease = [](float position) {
        const float part = position - std::floor(position);
        return part * part * (3 - 2 * part);
    };
    const float top = corner(0, 0) + (corner(1, 0) - corner(0, 0)) * ease(x);
    const float bottom = corner(0, 1) + (corner(1, 1) - corner(0, 1)) * ease(x);
    return top + (bottom - top) * ease(y);
}

float layeredNoise(float u, float v) {
    float sum = 0;
    float weight = 0.56F;
    for (uint32_t cells = 4; cells <= 64; cells *= 2) {
        sum += weight * noise(u, v, cells);
        weight *= 0.45F;
    }
    return sum;
}

float hillHeight(float u, float v) {
    const float height = layeredNoise(u, v);
    return height * height;
}

/// With z up, for hills that are `tallness` of the texture's side high.
Vector hillNormal(float u, float v, float tallness) {
    constexpr float kStep = 1.0F / 512;
    const float here = hillHeight(u, v);
    const float scale = tallness / kStep;
    return Vector{(here - hillHeight(u + kStep, v)) * scale, (here - hillHeight(u, v + kStep)) * scale, 1}.normalized();
}

Vector encoded(Vector normal) {
    return (normal + Vector{1, 1, 1}) * 0.5F;
}

/// The sine of a texel's elevation: on a cube's face, or else in a picture that has the zenith at its top.
float elevation(const Texture& texture, float u, float v, uint32_t layer) {
    const Vector onFace = Vector{2 * u - 1, 1 - 2 * v, 1}.normalized();
    if (texture.dimension < Dimension::Cube)
        return 1 - 2 * v;
    const uint32_t face = layer % 6;
    return face == 2 ? onFace.z : face == 3 ? -onFace.z : onFace.y;
}

Vector colourAt(const Texture& texture, float u, float v, uint32_t layer) {
    constexpr Vector kPaints[] = {
        {0.93F, 0.42F, 0.2F}, {0.16F, 0.52F, 0.8F}, {0.3F, 0.68F, 0.4F}, {0.62F, 0.4F, 0.78F}};
    constexpr Vector kGrounds[] = {
        {0.82F, 0.72F, 0.62F}, {0.5F, 0.72F, 0.3F}, {0.8F, 0.7F, 0.48F}, {0.92F, 0.94F, 0.97F}};
    switch (texture.pattern) {
    case Pattern::Checker:
        return (static_cast<int>(u * 8) + static_cast<int>(v * 8)) % 2 == 0 ? Vector{0.95F, 0.93F, 0.88F}
                                                                            : kPaints[layer % 4];
    case Pattern::Clouds: return kGrounds[layer % 4] * (0.75F + 0.45F * layeredNoise(u, v));
    case Pattern::Hills: return Vector{1, 1, 1} * hillHeight(u, v);
    case Pattern::Slopes: {
        const Vector normal = hillNormal(u, v, 0.3F);
        return encoded({normal.x, normal.z, normal.y});
    }
    case Pattern::Bumps: return encoded(hillNormal(u, v, 0.05F));
    case Pattern::Sky: return mix({0.85F, 0.87F, 0.9F}, {0.25F, 0.47F, 0.88F}, 1.6F * elevation(texture, u, v, layer));
    default: return {1, 1, 1};
    }
}

}  // namespace

Values texelsOf(const Texture& texture) {
    if (!texture.data.bytes.empty() || texture.pattern == Pattern::None)
        return texture.data;
    Values values = Values::zeros(scalarOf(texture.format), texture.valueCount());
    const auto centre = [](size_t texel, uint32_t count) {
        return (static_cast<float>(texel) + 0.5F) / static_cast<float>(count);
    };
    size_t next = 0;
    for (uint32_t mip = 0; mip < texture.mips; ++mip) {
        const auto [width, height, layers] = texture.sizeOfMip(mip);
        for (size_t texel = 0; texel < size_t{width} * height * layers; ++texel) {
            const Float4 colour = extended(colourAt(texture, centre(texel % width, width),
                                                    centre(texel / width % height, height), texel / width / height),
                                           1);
            for (uint32_t channel = 0; channel < channelsOf(texture.format); ++channel) {
                const double value = std::clamp(colour[channel], 0.0F, 1.0F);
                values.set(next++, isFloat(values.type) ? value : std::round(255 * value));
            }
        }
    }
    return values;
}

}  // namespace dxlens::scenario
