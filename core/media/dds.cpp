#include "core/media/images.h"

#include <bit>
#include <map>

namespace dxlens::media {
namespace {

using scenario::Dimension;

constexpr uint32_t kHasFourCc = 0x4;
constexpr uint32_t kHasAlpha = 0x3;
constexpr uint32_t kIsSigned = 0x80000;
constexpr uint32_t kIsCube = 0x200;
constexpr uint32_t kAllFaces = 0xFC00;
constexpr uint32_t kIsVolume = 0x200000;

std::string formatOfFourCc(Bytes code) {
    static const std::map<std::string_view, std::string_view> kNamed = {
        {"DXT1", "BC1_UNORM"}, {"DXT2", "BC2_UNORM"}, {"DXT3", "BC2_UNORM"}, {"DXT4", "BC3_UNORM"},
        {"DXT5", "BC3_UNORM"}, {"ATI1", "BC4_UNORM"}, {"BC4U", "BC4_UNORM"}, {"BC4S", "BC4_SNORM"},
        {"ATI2", "BC5_UNORM"}, {"BC5U", "BC5_UNORM"}, {"BC5S", "BC5_SNORM"}};
    // From Direct3D 9's numbers to DXGI's.
    static const std::map<uint32_t, uint32_t> kNumbered = {{36, 11},  {110, 13}, {111, 54}, {112, 34},
                                                           {113, 10}, {114, 41}, {115, 16}, {116, 2}};
    if (const auto named = kNamed.find(asText(code)); named != kNamed.end())
        return std::string(named->second);
    const auto numbered = kNumbered.find(ByteReader(code).u32());
    return numbered == kNumbered.end() ? "" : DxgiFormat::nameOfNumber(numbered->second);
}

/// Luminance becomes red, as in Microsoft's own loader.
std::string formatOfMasks(ByteReader& reader, uint32_t flags) {
    const uint32_t bits = reader.u32();
    std::map<uint32_t, char> masks;
    for (const char letter : {'R', 'G', 'B', 'A'})
        if (const uint32_t mask = reader.u32(); mask != 0 && (letter != 'A' || (flags & (kHasAlpha | kIsSigned)) != 0))
            masks.emplace(mask, letter == 'A' && masks.size() == 1 ? 'G' : letter);
    std::string layout;
    uint32_t used = 0;
    for (const auto [mask, letter] : masks) {
        if (std::cmp_not_equal(std::countr_zero(mask), used))
            return "";
        layout += text("{}{}", letter, std::popcount(mask));
        used += std::popcount(mask);
    }
    if (used == 0 || used > bits)
        return "";
    return text("{}{}_{}", layout, used < bits ? text("X{}", bits - used) : "",
                (flags & kIsSigned) != 0 ? "SNORM" : "UNORM");
}

/// The header that follows the code "DX10".
std::string readExtension(ByteReader& reader, scenario::Texture& shape) {
    constexpr uint32_t kLine = 2;
    constexpr uint32_t kVolume = 4;
    constexpr uint32_t kCubeFlag = 4;
    const uint32_t number = reader.u32();
    const uint32_t dimension = reader.u32();
    const bool isCube = (reader.u32() & kCubeFlag) != 0;
    const uint32_t count = std::clamp(reader.u32(), 1U, 1U << 20);
    reader.u32();
    const bool isArray = count > 1;
    shape.dimension = dimension == kVolume ? Dimension::D3
                      : dimension == kLine ? (isArray ? Dimension::D1Array : Dimension::D1)
                      : isCube             ? (isArray ? Dimension::CubeArray : Dimension::Cube)
                                           : (isArray ? Dimension::D2Array : Dimension::D2);
    if (dimension == kLine)
        shape.size[1] = 1;
    if (dimension != kVolume)
        shape.size[2] = shape.dimension >= Dimension::Cube ? 6 * count : count;
    return DxgiFormat::nameOfNumber(number);
}

}  // namespace

Expected<StoredImage> readDds(Bytes file) {
    constexpr size_t kPixelFlagsAt = 80;
    constexpr size_t kCapsAt = 112;
    constexpr size_t kHeaderBytes = 128;
    ByteReader reader(file, 12);
    scenario::Texture shape;
    shape.size[1] = reader.u32();
    shape.size[0] = reader.u32();
    reader.u32();
    shape.size[2] = reader.u32();
    shape.mips = std::max(reader.u32(), 1U);
    reader.seek(kPixelFlagsAt);
    const uint32_t flags = reader.u32();
    const Bytes code = reader.take(4);
    std::string format = (flags & kHasFourCc) != 0 ? formatOfFourCc(code) : formatOfMasks(reader, flags);
    reader.seek(kCapsAt);
    const uint32_t caps = reader.u32();
    reader.take(kHeaderBytes - kCapsAt - 4);
    if ((flags & kHasFourCc) != 0 && asText(code) == "DX10") {
        format = readExtension(reader, shape);
    } else {
        if ((caps & kIsCube) != 0 && (caps & kAllFaces) != kAllFaces)
            return failure("its cube lacks faces, and D3D12 needs all six; export it again");
        shape.dimension = (caps & kIsVolume) != 0 ? Dimension::D3
                          : (caps & kIsCube) != 0 ? Dimension::Cube
                                                  : Dimension::D2;
        shape.size[2] = shape.dimension == Dimension::D3 ? shape.size[2] : shape.dimension == Dimension::Cube ? 6 : 1;
    }
    if (reader.overran())
        return failure("the DDS ends within its header; export it again");
    if (format.empty())
        return failure(
            "dxlens does not read its format, as for all video and stencil formats; convert it with texconv");
    if (shape.dimension >= Dimension::Cube && shape.size[0] != shape.size[1])
        return failure("its cube is not square; export it again");
    DXLENS_ASSIGN(StoredImage image, StoredImage::of(shape, format));
    if (reader.remaining() < image.byteCount())
        return failure("the DDS has {} bytes of texels, and its header calls for {}; export it again",
                       reader.remaining(), image.byteCount());
    const Bytes texels = reader.take(image.byteCount());
    image.bytes.assign(texels.begin(), texels.end());
    return image;
}

}  // namespace dxlens::media
