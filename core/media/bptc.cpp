#include "core/media/blocks.h"

#include "core/support/half.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

// BC6H and BC7, which share their partitions. The tables hold the figures of the Khronos Data Format Specification.
namespace dxlens::media {
namespace {

/// Two bits for each texel's subset.
constexpr uint32_t kTwoSubsets[] = {
    0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040, 0x54504000,
    0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000, 0x55555500, 0x55000000,
    0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050, 0x15050100, 0x05010000, 0x40505054,
    0x00404050, 0x05010100, 0x14141414, 0x05141450, 0x01155440, 0x00555500, 0x15014054, 0x05414150,
    0x44444444, 0x55005500, 0x11441144, 0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144,
    0x15055054, 0x01055040, 0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400,
    0x00041504, 0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
    0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010, 0x54540404};
constexpr uint32_t kThreeSubsets[] = {
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};
/// A subset's anchor is the texel whose index has one bit less.
constexpr uint8_t kSecondOfTwo[] = {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
                                    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
                                    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15};
constexpr uint8_t kSecondOfThree[] = {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
                                      6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
                                      15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3};
constexpr uint8_t kThirdOfThree[] = {15, 8, 8,  3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,
                                     15, 8, 15, 3,  15, 8,  15, 8,  3,  15, 6,  10, 15, 15, 10, 8,
                                     15, 3, 15, 10, 10, 8,  9,  10, 6,  15, 8,  15, 3,  6,  6,  8,
                                     15, 3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8};

using Endpoint = std::array<int32_t, 4>;
using Weights = std::array<int32_t, 16>;

struct Partition {
    uint32_t subsets = 1;
    uint32_t number = 0;

    uint32_t subsetOf(size_t texel) const {
        return subsets == 1 ? 0 : (subsets == 2 ? kTwoSubsets : kThreeSubsets)[number] >> 2 * texel & 3;
    }
    /// In 64ths.
    Weights takeWeights(BlockBits& bits, uint32_t indexBits) const {
        Weights weights{};
        const uint32_t most = (1U << indexBits) - 1;
        for (size_t texel = 0; texel < weights.size(); ++texel) {
            const bool isAnchor = texel == 0 || (subsets == 2 && texel == kSecondOfTwo[number]) ||
                                  (subsets == 3 && (texel == kSecondOfThree[number] || texel == kThirdOfThree[number]));
            weights[texel] = static_cast<int32_t>((64 * bits.take(indexBits - (isAnchor ? 1 : 0)) + most / 2) / most);
        }
        return weights;
    }
};

int32_t between(int32_t from, int32_t to, int32_t weight) {
    return (from * (64 - weight) + to * weight + 32) >> 6;
}

struct Bc7Mode {
    uint8_t subsets, partitionBits, rotationBits, selectionBits, colourBits, alphaBits;
    uint8_t endsForLowBit;  ///< how many endpoints share each added lowest bit; 0 for none
    uint8_t indexBits, secondIndexBits;
};
constexpr Bc7Mode kBc7Modes[] = {{3, 4, 0, 0, 4, 0, 1, 3, 0}, {2, 6, 0, 0, 6, 0, 2, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0},
                                 {2, 6, 0, 0, 7, 0, 1, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                 {1, 0, 0, 0, 7, 7, 1, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 2, 0}};

std::array<Endpoint, 6> takeEndpoints(BlockBits& bits, const Bc7Mode& mode) {
    std::array<Endpoint, 6> ends{};
    const auto bitsOf = [&](size_t channel) -> uint32_t { return channel < 3 ? mode.colourBits : mode.alphaBits; };
    for (size_t channel = 0; channel < 4; ++channel)
        for (Endpoint& end : std::span(ends).first(2 * mode.subsets))
            end[channel] = static_cast<int32_t>(bits.take(bitsOf(channel)));
    const uint32_t added = mode.endsForLowBit != 0 ? 1 : 0;
    uint32_t low = 0;
    for (size_t end = 0; end < size_t{2} * mode.subsets; ++end) {
        if (added != 0 && end % mode.endsForLowBit == 0)
            low = bits.take(1);
        for (size_t channel = 0; channel < 4; ++channel) {
            const uint32_t width = bitsOf(channel) + added;
            const uint32_t high = (ends[end][channel] << added | low) << (8 - width);
            ends[end][channel] = bitsOf(channel) == 0 ? 255 : static_cast<int32_t>(high | high >> width);
        }
    }
    return ends;
}

struct Bc6Mode {
    uint8_t number, subsets, endpointBits;
    std::array<uint8_t, 3> deltaBits;  ///< zeros if every endpoint is whole
    /// The fields in their order. "g2:0-3" is bits 0 to 3 of the green of endpoint 2.
    llvm::StringRef fields;
};
constexpr Bc6Mode kBc6Modes[] = {
    {0,
     2,
     10,
     {5, 5, 5},
     "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 "
     "b3:3"},
    {1,
     2,
     7,
     {6, 6, 6},
     "g2:5 g3:4 g3:5 r0:0-6 b3:0 b3:1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 "
     "b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {2,
     2,
     11,
     {5, 4, 4},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 "
     "b3:3"},
    {6,
     2,
     11,
     {4, 5, 4},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 "
     "r3:0-3 g2:4 b3:3"},
    {10,
     2,
     11,
     {4, 4, 5},
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1 b3:2 "
     "r3:0-3 b3:4 b3:3"},
    {14,
     2,
     9,
     {5, 5, 5},
     "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 "
     "b3:3"},
    {18,
     2,
     8,
     {6, 5, 5},
     "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3 b3:4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 "
     "r3:0-5"},
    {22,
     2,
     8,
     {5, 6, 5},
     "r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 "
     "b3:2 r3:0-4 b3:3"},
    {26,
     2,
     8,
     {5, 5, 6},
     "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 "
     "b3:2 r3:0-4 b3:3"},
    {30,
     2,
     6,
     {},
     "r0:0-5 g3:4 b3:0 b3:1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 "
     "b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {3, 1, 10, {}, "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},
    {7, 1, 11, {9, 9, 9}, "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10"},
    {11, 1, 12, {8, 8, 8}, "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10"},
    {15, 1, 16, {4, 4, 4}, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10"},
};

/// Where one bit of a block goes.
struct BitPlace {
    uint32_t endpoint, channel, bit;
};

std::vector<BitPlace> placesOf(const Bc6Mode& mode) {
    std::vector<BitPlace> places;
    for (const llvm::StringRef field : llvm::split(mode.fields, ' ')) {
        const auto [from, to] = field.drop_front(3).split('-');
        uint32_t bit = 0;
        uint32_t last = 0;
        llvm::to_integer(from, bit, 10);
        llvm::to_integer(to.empty() ? from : to, last, 10);
        for (bool isDone = false; !isDone; bit = bit < last ? bit + 1 : bit - 1) {
            places.push_back({static_cast<uint32_t>(field[1] - '0'),
                              static_cast<uint32_t>(llvm::StringRef("rgb").find(field[0])), bit});
            isDone = bit == last;
        }
    }
    return places;
}

int32_t widened(int32_t value, uint32_t bits, bool isSigned) {
    const uint32_t sizeBits = isSigned ? bits - 1 : bits;
    const int32_t size = std::abs(value);
    if (bits >= 16 || size == 0)
        return value;
    const int32_t whole = isSigned ? 0x8000 : 0x10000;
    const int32_t wide = size >= (1 << sizeBits) - 1 ? whole - 1 : (size * whole + whole / 2) >> sizeBits;
    return value < 0 ? -wide : wide;
}

}  // namespace

void decodeBc6(BlockBits bits, bool isSigned, std::span<Texel> texels) {
    static const auto kPlaces = llvm::to_vector(llvm::map_range(kBc6Modes, placesOf));
    uint32_t number = bits.take(2);
    number |= number < 2 ? 0 : bits.take(3) << 2;
    const Bc6Mode* mode = std::ranges::find(kBc6Modes, number, &Bc6Mode::number);
    if (mode == std::end(kBc6Modes))
        return;
    std::array<Endpoint, 4> stored{};
    for (const BitPlace& place : kPlaces[mode - kBc6Modes])
        stored[place.endpoint][place.channel] |= static_cast<int32_t>(bits.take(1) << place.bit);
    std::array<Endpoint, 4> ends{};
    for (size_t index = 0; index < 3 * ends.size(); ++index) {
        const size_t channel = index % 3;
        int32_t value = stored[index / 3][channel];
        if (index >= 3 && mode->deltaBits[channel] != 0)
            value = (stored[0][channel] + llvm::SignExtend32(value, mode->deltaBits[channel])) &
                    ((1 << mode->endpointBits) - 1);
        ends[index / 3][channel] =
            widened(isSigned ? llvm::SignExtend32(value, mode->endpointBits) : value, mode->endpointBits, isSigned);
    }
    const Partition partition{mode->subsets, bits.take(mode->subsets == 2 ? 5 : 0)};
    const Weights weights = partition.takeWeights(bits, mode->subsets == 2 ? 3 : 4);
    for (size_t index = 0; index < 3 * texels.size(); ++index) {
        const uint32_t first = 2 * partition.subsetOf(index / 3);
        const int32_t value = between(ends[first][index % 3], ends[first + 1][index % 3], weights[index / 3]);
        texels[index / 3][index % 3] =
            fromHalf((std::abs(value) * 31 >> (isSigned ? 5 : 6)) | (value < 0 ? 0x8000 : 0));
    }
}

void decodeBc7(BlockBits bits, std::span<Texel> texels) {
    const Bc7Mode* mode = kBc7Modes;
    while (mode != std::end(kBc7Modes) && bits.take(1) == 0)
        ++mode;
    if (mode == std::end(kBc7Modes)) {
        std::ranges::fill(texels, Texel{});
        return;
    }
    const Partition partition{mode->subsets, bits.take(mode->partitionBits)};
    const uint32_t rotation = bits.take(mode->rotationBits);
    const bool swapsWeights = bits.take(mode->selectionBits) != 0;
    const std::array<Endpoint, 6> ends = takeEndpoints(bits, *mode);
    Weights colour = partition.takeWeights(bits, mode->indexBits);
    Weights alpha = mode->secondIndexBits != 0 ? partition.takeWeights(bits, mode->secondIndexBits) : colour;
    if (swapsWeights)
        std::swap(colour, alpha);
    for (size_t texel = 0; texel < texels.size(); ++texel) {
        const uint32_t first = 2 * partition.subsetOf(texel);
        for (size_t channel = 0; channel < 4; ++channel)
            texels[texel][channel] =
                between(ends[first][channel], ends[first + 1][channel], (channel < 3 ? colour : alpha)[texel]) / 255.0;
        if (rotation != 0)
            std::swap(texels[texel][3], texels[texel][rotation - 1]);
    }
}

}  // namespace dxlens::media
