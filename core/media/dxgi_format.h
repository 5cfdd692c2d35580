#pragma once

#include "core/scenario/scenario.h"
#include "core/support/error.h"

namespace dxlens::media {

/// RGBA, in a type that holds every 32-bit integer too.
using Texel = std::array<double, 4>;

/// A DXGI format, as its name describes it.
struct DxgiFormat {
    enum class Kind : uint8_t { Unorm, Srgb, Snorm, Uint, Sint, Float, UnsignedFloat, SharedExponent, Typeless };
    struct Channel {
        char letter = 'R';
        uint32_t bits = 0;
    };

    /// Takes the name in any letter case, with or without DXGI_FORMAT_.
    static Expected<DxgiFormat> named(std::string_view name);
    /// Empty for one that we do not read, such as a video format.
    static std::string nameOfNumber(uint32_t number);

    /// Of a texel, or of a block if it is compressed.
    uint32_t unitBytes() const;
    uint32_t unitSide() const { return compression == 0 ? 1 : 4; }
    /// The one of a scenario's formats that holds its values.
    scenario::Format wideFormat() const;
    /// One texel, or 16 row by row.
    void decode(Bytes unit, std::span<Texel> texels) const;

    std::string name;
    Kind kind = Kind::Unorm;
    uint32_t compression = 0;       ///< 1 to 7 for BC1 to BC7
    std::vector<Channel> channels;  ///< from the lowest bit up
};

}  // namespace dxlens::media
