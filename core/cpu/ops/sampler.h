#pragma once

#include "core/cpu/ops/image.h"

// Filtering, by D3D11.3 7.18. Weights are exact, where a GPU need keep only 8 bits of them.
namespace dxlens::cpu {

using Vector = std::array<float, 3>;

/// Where one lane samples.
struct Lookup {
    Vector at{};
    float layer = 0;
    std::array<int32_t, 3> offset{};
    std::optional<float> reference;
};

/// How much of the texture a pixel covers.
struct Footprint {
    float level = 0;
    uint32_t taps = 1;  ///< along `axis`, for an anisotropic filter
    Vector axis{};
};

class Sampler {
public:
    Sampler(const Image& image, const rootsig::StaticSampler& state) : image_(image), state_(state) {}

    Footprint footprintOf(const Vector& at, Vector alongX, Vector alongY) const;

    float biased(float level) const { return level + state_.mipLodBias; }
    float clamped(float level, float least) const;
    /// Whether the level can change what is read.
    bool dependsOnLevel() const;

    /// The footprint's level has been biased and clamped.
    Texel sample(const Lookup& lookup, const Footprint& footprint) const;
    /// The four texels of mip 0 that a linear filter would read, in the order of HLSL's Gather.
    std::array<Texel, 4> gather(const Lookup& lookup) const;

private:
    /// A lookup in the terms of one layer or face.
    struct Spot {
        Vector at{};
        uint32_t layer = 0;
        uint32_t axes = 0;
        const Lookup& lookup;
    };
    using Whole = std::array<int32_t, 3>;
    class Blend;

    Spot spotOf(const Lookup& lookup, const Vector& at) const;
    void addMip(Blend& blend, const Spot& spot, uint32_t mip, bool isLinear, float weight) const;
    Texel fetch(const Spot& spot, uint32_t mip, Whole texel) const;
    Texel fetchFromCube(const Spot& spot, uint32_t mip, int32_t x, int32_t y) const;
    Texel compared(const Spot& spot, const Texel& texel) const;

    const Image& image_;
    const rootsig::StaticSampler& state_;
};

}  // namespace dxlens::cpu
