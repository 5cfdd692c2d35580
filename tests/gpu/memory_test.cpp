#include "core/gpu/memory.h"

#include "tests/gpu/validated.h"

#include <vma/vk_mem_alloc.h>

namespace dxlens::gpu {
namespace {

TEST(DeviceMemory, HoldsMoreBuffersThanVulkanPromisesAllocations) {
    constexpr uint32_t kPromised = 4096;
    const std::unique_ptr<Device> device = test::openValidatedDevice();
    std::vector<Buffer> buffers;
    for (uint32_t index = 0; index <= kPromised; ++index)
        buffers.push_back(test::valueOf(createBuffer(*device, 4, kAddressedStorage, bytesOfItems(std::vector{index}))));
    VmaTotalStatistics all;
    vmaCalculateStatistics(device->allocator(), &all);
    EXPECT_LT(all.total.statistics.blockCount, 8U);
    for (const uint32_t index : {0U, 1U, kPromised})
        EXPECT_TRUE(
            std::ranges::equal(test::valueOf(readBuffer(*device, buffers[index])), bytesOfItems(std::vector{index})));
}

TEST(DeviceMemory, ThatIsUsedAgainStartsAsZeros) {
    const std::unique_ptr<Device> device = test::openValidatedDevice();
    const ImageShape shape{.extent = {4, 4, 1}, .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    const ByteBuffer ones(64, 0xFF);
    const ByteBuffer start(4, 7);
    ByteBuffer padded = start;
    padded.resize(ones.size());

    test::valueOf(createBuffer(*device, ones.size(), kAddressedStorage, ones));
    const Buffer buffer = test::valueOf(createBuffer(*device, ones.size(), kAddressedStorage, start));
    EXPECT_EQ(test::valueOf(readBuffer(*device, buffer)), padded);
    test::valueOf(createImage(*device, shape, ones));
    EXPECT_EQ(test::valueOf(readImage(*device, test::valueOf(createImage(*device, shape, start)))), padded);
}

}  // namespace
}  // namespace dxlens::gpu
