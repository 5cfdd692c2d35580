#include "core/media/dxgi_format.h"

#include "core/media/blocks.h"
#include "core/support/half.h"

#include <bit>
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::media {
namespace {

using Kind = DxgiFormat::Kind;

constexpr llvm::StringRef kKindNames[] = {"UNORM", "UNORM_SRGB", "SNORM",     "UINT",    "SINT",
                                          "FLOAT", "UF16",       "SHAREDEXP", "TYPELESS"};
constexpr llvm::StringRef kLetters = "RGBA";

/// Formats with consecutive numbers, which differ in their kind.
struct Family {
    uint32_t first;
    llvm::StringRef layout;
    llvm::StringRef kinds;
};
constexpr llvm::StringRef kWide = "TYPELESS FLOAT UINT SINT";
constexpr llvm::StringRef kHalf = "TYPELESS FLOAT UNORM UINT SNORM SINT";
constexpr llvm::StringRef kByte = "TYPELESS UNORM UINT SNORM SINT";
constexpr llvm::StringRef kColour = "TYPELESS UNORM UNORM_SRGB";
constexpr Family kFamilies[] = {
    {1, "R32G32B32A32", kWide},
    {5, "R32G32B32", kWide},
    {9, "R16G16B16A16", kHalf},
    {15, "R32G32", kWide},
    {23, "R10G10B10A2", "TYPELESS UNORM UINT"},
    {26, "R11G11B10", "FLOAT"},
    {27, "R8G8B8A8", "TYPELESS UNORM UNORM_SRGB UINT SNORM SINT"},
    {33, "R16G16", kHalf},
    {39, "R32", "TYPELESS FLOAT FLOAT UINT SINT"},
    {48, "R8G8", kByte},
    {53, "R16", "TYPELESS FLOAT UNORM UNORM UINT SNORM SINT"},
    {60, "R8", kByte},
    {65, "A8", "UNORM"},
    {67, "R9G9B9E5", "SHAREDEXP"},
    {70, "BC1", kColour},
    {73, "BC2", kColour},
    {76, "BC3", kColour},
    {79, "BC4", "TYPELESS UNORM SNORM"},
    {82, "BC5", "TYPELESS UNORM SNORM"},
    {85, "B5G6R5", "UNORM"},
    {86, "B5G5R5A1", "UNORM"},
    {87, "B8G8R8A8", "UNORM"},
    {88, "B8G8R8X8", "UNORM"},
    {90, "B8G8R8A8", "TYPELESS UNORM_SRGB"},
    {92, "B8G8R8X8", "TYPELESS UNORM_SRGB"},
    {94, "BC6H", "TYPELESS UF16 SF16"},
    {97, "BC7", kColour},
    {115, "B4G4R4A4", "UNORM"},
};

bool readLayout(llvm::StringRef layout, DxgiFormat& format) {
    if (layout.consume_front("BC")) {
        const bool isHdr = layout.consume_back("H");
        const bool isReal = format.kind == Kind::Float || format.kind == Kind::UnsignedFloat;
        if (layout.getAsInteger(10, format.compression) || format.compression - 1 >= 7 ||
            isHdr != (format.compression == 6))
            return false;
        const bool isPlanes = format.compression == 4 || format.compression == 5;
        return format.kind == Kind::Typeless ||
               (isHdr ? isReal : format.kind == Kind::Unorm || format.kind == (isPlanes ? Kind::Snorm : Kind::Srgb));
    }
    uint32_t total = 0;
    while (!layout.empty() && format.channels.size() < 4) {
        DxgiFormat::Channel& channel = format.channels.emplace_back(DxgiFormat::Channel{layout.front()});
        layout = layout.drop_front();
        if (!llvm::StringRef("RGBAXE").contains(channel.letter) || layout.consumeInteger(10, channel.bits) ||
            channel.bits - 1 >= 32 ||
            (format.kind == Kind::Float && !llvm::is_contained({10U, 11U, 16U, 32U}, channel.bits)))
            return false;
        total += channel.bits;
    }
    return layout.empty() && total != 0 && total % 8 == 0 && format.kind != Kind::UnsignedFloat;
}

double valueOf(uint32_t word, uint32_t bits, Kind kind) {
    switch (kind) {
    case Kind::Unorm:
    case Kind::Srgb: return word / static_cast<double>(llvm::maxUIntN(bits));
    case Kind::Snorm: return std::max(llvm::SignExtend32(word, bits) / static_cast<double>(llvm::maxIntN(bits)), -1.0);
    case Kind::Sint: return llvm::SignExtend32(word, bits);
    // Floats of 10 and 11 bits are halves without the sign and the lowest bits.
    case Kind::Float:
        return bits == 32 ? std::bit_cast<float>(word) : fromHalf(bits == 16 ? word : word << (15 - bits));
    default: return word;
    }
}

}  // namespace

Expected<DxgiFormat> DxgiFormat::named(std::string_view name) {
    const std::string upper = llvm::StringRef(name).upper();
    llvm::StringRef rest = upper;
    rest.consume_front("DXGI_FORMAT_");
    const auto [layout, kind] = rest.split('_');
    const auto* known = llvm::find(kKindNames, kind == "SF16" ? llvm::StringRef("FLOAT") : kind);
    DxgiFormat format{rest.str(), static_cast<Kind>(known - kKindNames)};
    if (known == std::end(kKindNames) || !readLayout(layout, format))
        return failure("'{}' is no format that dxlens reads; name one such as R8G8B8A8_UNORM_SRGB or BC7_UNORM", name);
    return format;
}

std::string DxgiFormat::nameOfNumber(uint32_t number) {
    for (const Family& family : kFamilies) {
        const auto kinds = llvm::to_vector(llvm::split(family.kinds, ' '));
        if (number - family.first < kinds.size())
            return (family.layout + "_" + kinds[number - family.first]).str();
    }
    return "";
}

uint32_t DxgiFormat::unitBytes() const {
    uint32_t bits = compression == 0 ? 0 : compression == 1 || compression == 4 ? 64 : 128;
    for (const Channel& channel : channels)
        bits += channel.bits;
    return bits / 8;
}

scenario::Format DxgiFormat::wideFormat() const {
    using enum scenario::Format;
    const bool isRed = compression == 4 || (channels.size() == 1 && channels[0].letter == 'R');
    if (kind == Kind::Uint || kind == Kind::Sint)
        return kind == Kind::Uint ? (isRed ? R32U : Rgba32U) : isRed ? R32I : Rgba32I;
    if (isRed || compression == 5 || channels.size() == 2)
        return isRed ? R32F : Rg32F;
    const bool isBytes = llvm::all_of(channels, [](const Channel& channel) { return channel.bits == 8; });
    return kind == Kind::Unorm && isBytes ? Rgba8Unorm : Rgba32F;
}

void DxgiFormat::decode(Bytes unit, std::span<Texel> texels) const {
    std::ranges::fill(texels, Texel{0, 0, 0, 1});
    if (compression != 0)
        decodeBlock(compression, kind == Kind::Snorm || kind == Kind::Float, unit, texels);
    BlockBits bits(unit);
    for (const Channel& channel : channels) {
        const uint32_t word = bits.take(channel.bits);
        if (const size_t index = kLetters.find(channel.letter); index != llvm::StringRef::npos)
            texels[0][index] = valueOf(word, channel.bits, kind);
        for (size_t index = 0; channel.letter == 'E' && index < 3; ++index)
            texels[0][index] = std::ldexp(texels[0][index], static_cast<int>(word % 32) - 24);
    }
    for (size_t index = 0; kind == Kind::Srgb && index < 3 * texels.size(); ++index) {
        double& value = texels[index / 3][index % 3];
        value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
}

}  // namespace dxlens::media
