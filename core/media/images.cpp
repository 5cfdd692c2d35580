#include "core/media/images.h"

#include "core/scenario/limits.h"

#include <bit>
#include <cmath>
#include <llvm/Support/MathExtras.h>

namespace dxlens::media {
namespace {

using scenario::Extent;
using scenario::Texture;

Error checkMemory(Texture shape, const DxgiFormat& format) {
    shape.format = format.wideFormat();
    if (shape.byteCount() > scenario::kMemoryLimit.bytes)
        return failure("its {} by {} texels take more than {} once they are decoded; use a smaller image",
                       shape.size[0], shape.size[1], scenario::kMemoryLimit.label);
    return Error::success();
}

void decodeSlice(const DxgiFormat& format, ByteReader& reader, Extent size, size_t firstTexel, Texture& texture) {
    const uint32_t side = format.unitSide();
    const uint32_t unitBytes = format.unitBytes();
    const uint32_t channels = channelsOf(texture.format);
    const bool isBytes = texture.format == scenario::Format::Rgba8Unorm;
    std::vector<Texel> unit(size_t{side} * side);
    for (uint32_t top = 0; top < size[1]; top += side) {
        for (uint32_t left = 0; left < size[0]; left += side) {
            format.decode(reader.take(unitBytes), unit);
            for (uint32_t index = 0; index < unit.size(); ++index) {
                const size_t x = left + index % side;
                const size_t y = top + index / side;
                for (uint32_t channel = 0; x < size[0] && y < size[1] && channel < channels; ++channel)
                    texture.data.set((firstTexel + y * size[0] + x) * channels + channel,
                                     isBytes ? std::round(255 * unit[index][channel]) : unit[index][channel]);
            }
        }
    }
}

}  // namespace

Expected<StoredImage> StoredImage::of(const Texture& shape, std::string_view format) {
    const auto [width, height, depth] = shape.size;
    if (std::ranges::min(shape.size) == 0 || std::ranges::max(shape.size) > scenario::kMaxSide)
        return failure("it is {} by {} by {}, and each side must be 1 to {}; use a smaller image", width, height, depth,
                       scenario::kMaxSide);
    const uint32_t mostMips =
        std::bit_width(std::max({width, height, shape.dimension == scenario::Dimension::D3 ? depth : 1}));
    if (shape.mips > mostMips)
        return failure("it claims {} mips, and its size allows {}; export it again", shape.mips, mostMips);
    StoredImage image{shape};
    DXLENS_ASSIGN(image.format, DxgiFormat::named(format));
    DXLENS_TRY(checkMemory(shape, image.format));
    return image;
}

uint64_t StoredImage::byteCount() const {
    uint64_t units = 0;
    for (uint32_t mip = 0; mip < shape.mips; ++mip) {
        const auto [width, height, depth] = shape.sizeOfMip(mip);
        units +=
            uint64_t{llvm::divideCeil(width, format.unitSide())} * llvm::divideCeil(height, format.unitSide()) * depth;
    }
    return units * format.unitBytes();
}

Error StoredImage::reinterpret(std::string_view name) {
    DXLENS_ASSIGN(DxgiFormat other, DxgiFormat::named(name));
    if (other.unitBytes() != format.unitBytes() || other.unitSide() != format.unitSide())
        return failure("it holds {}, whose bytes cannot be read as {}; leave `format` out, or name one of that size",
                       format.name, other.name);
    format = std::move(other);
    return checkMemory(shape, format);
}

Expected<Texture> textureOf(const StoredImage& image) {
    if (image.format.kind == DxgiFormat::Kind::Typeless)
        return failure("it holds {}; give the texture a `format` that says how to read that", image.format.name);
    Texture texture = image.shape;
    texture.format = image.format.wideFormat();
    texture.data = scenario::Values::zeros(scalarOf(texture.format), texture.valueCount());
    const bool isVolume = texture.dimension == scenario::Dimension::D3;
    ByteReader reader(image.bytes);
    // A texture has mip after mip, each with all its layers.
    for (uint32_t layer = 0; layer < (isVolume ? 1 : texture.size[2]); ++layer) {
        size_t firstOfMip = 0;
        for (uint32_t mip = 0; mip < texture.mips; ++mip) {
            const Extent size = texture.sizeOfMip(mip);
            const size_t texelsInSlice = size_t{size[0]} * size[1];
            for (uint32_t slice = layer; slice < (isVolume ? size[2] : layer + 1); ++slice)
                decodeSlice(image.format, reader, size, firstOfMip + slice * texelsInSlice, texture);
            firstOfMip += texelsInSlice * size[2];
        }
    }
    return texture;
}

}  // namespace dxlens::media
