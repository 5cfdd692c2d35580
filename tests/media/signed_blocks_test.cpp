#include "core/run/data_files.h"
#include "core/support/files.h"
#include "tests/support/data.h"

#include <cmath>
#include <gmock/gmock.h>

// The values are worked out from the RGTC and BPTC chapters of the Khronos Data Format Specification.
namespace dxlens::run {
namespace {

constexpr uint8_t kBc4Snorm = 81;
constexpr uint8_t kBc5Snorm = 84;
constexpr uint8_t kBc6Signed = 96;

/// The first `count` numbers of a DDS of one block.
std::vector<float> decodedBlock(uint8_t format, const ByteBuffer& block, size_t count) {
    ByteBuffer file = test::valueOf(readFile(test::dataPath("own_data/formats/bc6h.dds")));
    file.resize(148);
    std::ranges::copy(ByteBuffer{4, 0, 0, 0, 4, 0, 0, 0}, &file[12]);
    file[128] = format;
    llvm::append_range(file, block);
    const test::ScratchFolder folder;
    const scenario::Values values =
        test::valueOf(serveInChild({.path = folder.write("block.dds", asText(file))})).texture.data;
    std::vector<float> numbers;
    for (size_t index = 0; index < count; ++index)
        numbers.push_back(static_cast<float>(scenario::toDouble(values.at(index))));
    return numbers;
}

/// Values with their widths, from the block's lowest bit up.
ByteBuffer blockOf(std::initializer_list<std::pair<int, size_t>> fields) {
    ByteBuffer block(16);
    size_t position = 0;
    for (const auto& [value, width] : fields)
        for (size_t bit = 0; bit < width; ++bit, ++position)
            block[position / 8] |= (value >> bit & 1) << position % 8;
    return block;
}

auto areNearly(const std::vector<float>& numbers) {
    return testing::Pointwise(testing::FloatNear(1e-6F), numbers);
}

TEST(SignedBlocks, Bc4AndBc5CompareTheirEndsWithSigns) {
    // Texels 0 to 7 have the codes 0 to 7. Without their signs, the ends of each block would compare the other way.
    const ByteBuffer falling = {127, 0x80, 0x88, 0xC6, 0xFA, 0, 0, 0};
    const ByteBuffer rising = {0xC0, 32, 0x88, 0xC6, 0xFA, 0, 0, 0};
    const std::vector<float> eight = {1, -1, 5.F / 7, 3.F / 7, 1.F / 7, -1.F / 7, -3.F / 7, -5.F / 7};
    const std::vector<float> six = {-64.F / 127, 32.F / 127,  -44.8F / 127, -25.6F / 127,
                                    -6.4F / 127, 12.8F / 127, -1,           1};
    EXPECT_THAT(decodedBlock(kBc4Snorm, falling, 8), areNearly(eight));
    EXPECT_THAT(decodedBlock(kBc4Snorm, rising, 8), areNearly(six));

    ByteBuffer both = falling;
    llvm::append_range(both, rising);
    std::vector<float> pairs;
    for (const auto [red, green] : llvm::zip(eight, six))
        pairs.insert(pairs.end(), {red, green});
    EXPECT_THAT(decodedBlock(kBc5Snorm, both, 16), areNearly(pairs));
}

TEST(SignedBlocks, Bc6hInterpolatesThroughZero) {
    // Mode 3 has two ends of 10 bits. The three texels have the weights 0, 64 and 34.
    const ByteBuffer block =
        blockOf({{3, 5}, {511, 10}, {-256, 10}, {0, 10}, {-512, 10}, {256, 10}, {-1, 10}, {0, 3}, {15, 4}, {8, 4}});
    constexpr float kLeast = 0x1p-24F;
    EXPECT_THAT(decodedBlock(kBc6Signed, block, 12),
                testing::ElementsAreArray<float>({65504, -1567.F / 1024, 0, 1, -65504, 1567.F / 1024, -93 * kLeast, 1,
                                                  -1984 * kLeast, 993 * kLeast, -49 * kLeast, 1}));
}

TEST(SignedBlocks, Bc6hWrapsAnOffsetEndAndReachesMinusInfinity) {
    // Mode 7 has an end of 11 bits, whose highest follows its offset of 9: red is 1023 + 1, and green is -512 - 1.
    const ByteBuffer offset =
        blockOf({{7, 5}, {1023, 10}, {512, 10}, {0, 10}, {1, 9}, {0, 1}, {-1, 9}, {1, 1}, {0, 10}, {0, 3}, {15, 4}});
    EXPECT_THAT(decodedBlock(kBc6Signed, offset, 8),
                testing::ElementsAreArray<float>({65504, -1551.F / 1024, 0, 1, -65504, -1582.F / 1024, 0, 1}));
    // In mode 15, bit 15 of red comes straight after its offset of 4 bits.
    const ByteBuffer lowest = blockOf({{15, 5}, {0, 30}, {0, 4}, {1, 1}});
    EXPECT_THAT(decodedBlock(kBc6Signed, lowest, 1), testing::ElementsAre(-HUGE_VALF));
}

}  // namespace
}  // namespace dxlens::run
