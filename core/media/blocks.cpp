#include "core/media/blocks.h"

#include <cmath>

namespace dxlens::media {
namespace {

void decodeColours(BlockBits& bits, bool mayBeClear, std::span<Texel> texels) {
    const std::array ends = {bits.take(16), bits.take(16)};
    const bool hasThree = mayBeClear && ends[0] <= ends[1];
    const auto colourOf = [](uint32_t end) {
        return Texel{(end >> 11) / 31.0, (end >> 5 & 63) / 63.0, (end & 31) / 31.0};
    };
    const std::array weights = {0.0, 1.0, hasThree ? 0.5 : 1.0 / 3, 2.0 / 3};
    for (Texel& texel : texels) {
        const uint32_t index = bits.take(2);
        for (size_t channel = 0; channel < 3; ++channel)
            texel[channel] = std::lerp(colourOf(ends[0])[channel], colourOf(ends[1])[channel], weights[index]);
        if (hasThree && index == 3)
            texel = {};
    }
}

void decodePlane(BlockBits& bits, bool isSigned, size_t channel, std::span<Texel> texels) {
    const auto takeEnd = [&] { return isSigned ? static_cast<int8_t>(bits.take(8)) / 127.0 : bits.take(8) / 255.0; };
    const std::array ends = {takeEnd(), takeEnd()};
    const uint32_t steps = ends[0] > ends[1] ? 7 : 5;
    for (Texel& texel : texels) {
        const uint32_t index = bits.take(3);
        const double weight = index < 2 ? index : (index - 1.0) / steps;
        texel[channel] = index <= steps ? std::lerp(std::max(ends[0], -1.0), std::max(ends[1], -1.0), weight)
                         : index == 7   ? 1
                         : isSigned     ? -1
                                        : 0;
    }
}

}  // namespace

void decodeBlock(uint32_t compression, bool isSigned, Bytes block, std::span<Texel> texels) {
    BlockBits bits(block);
    switch (compression) {
    case 1: return decodeColours(bits, true, texels);
    case 2:
        for (Texel& texel : texels)
            texel[3] = bits.take(4) / 15.0;
        return decodeColours(bits, false, texels);
    case 3: decodePlane(bits, false, 3, texels); return decodeColours(bits, false, texels);
    case 4: return decodePlane(bits, isSigned, 0, texels);
    case 5: decodePlane(bits, isSigned, 0, texels); return decodePlane(bits, isSigned, 1, texels);
    case 6: return decodeBc6(bits, isSigned, texels);
    default: return decodeBc7(bits, texels);
    }
}

}  // namespace dxlens::media
