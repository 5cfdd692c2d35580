#pragma once

#include "core/media/dxgi_format.h"

// The block-compressed formats, by the Khronos Data Format Specification.
namespace dxlens::media {

/// Reads up to 16 bytes from their lowest bit up, and zeros after them.
class BlockBits {
public:
    explicit BlockBits(Bytes bytes) {
        for (size_t index = 0; index < bytes.size(); ++index)
            (index < 8 ? low_ : high_) |= uint64_t{bytes[index]} << index % 8 * 8;
    }

    /// At most 32.
    uint32_t take(uint32_t count) {
        if (count == 0)
            return 0;
        const auto taken = static_cast<uint32_t>(low_ & ((uint64_t{1} << count) - 1));
        low_ = low_ >> count | high_ << (64 - count);
        high_ >>= count;
        return taken;
    }

private:
    uint64_t low_ = 0;
    uint64_t high_ = 0;
};

/// BC1 to BC7. It sets the channels that the format has, in 16 texels.
void decodeBlock(uint32_t compression, bool isSigned, Bytes block, std::span<Texel> texels);
void decodeBc6(BlockBits bits, bool isSigned, std::span<Texel> texels);
void decodeBc7(BlockBits bits, std::span<Texel> texels);

}  // namespace dxlens::media
