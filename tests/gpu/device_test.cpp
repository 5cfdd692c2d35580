#include "core/gpu/memory.h"
#include "core/image/png.h"
#include "core/support/files.h"
#include "tests/gpu/validated.h"

#include <gmock/gmock.h>
#include <numeric>

namespace dxlens::gpu {
namespace {

using test::errorOf;
using test::valueOf;
using testing::HasSubstr;

TEST(Device, IsChosenByNumberOrByPartOfItsName) {
    const std::string name = valueOf(Device::open())->name();
    EXPECT_EQ(valueOf(Device::open({.choice = "0"}))->name(), name);
    EXPECT_EQ(valueOf(Device::open({.choice = name.substr(0, 5)}))->name(), name);
    EXPECT_THAT(errorOf(Device::open({.choice = "abacus"})), HasSubstr("no Vulkan 1.3 device matches 'abacus'"));
}

TEST(Device, ValidationSeesAMissingBarrier) {
    std::string messages;
    const auto device = valueOf(
        Device::open({.instance = {.onValidationMessage = [&](std::string_view message) { messages += message; }}}));
    const Buffer buffer = valueOf(createBuffer(*device, 16, 0));
    EXPECT_EQ(messages, "");
    EXPECT_EQ(errorOf(device->execute([&](VkCommandBuffer commands) {
                  vkCmdFillBuffer(commands, buffer.handle.get(), 0, 16, 1);
                  vkCmdFillBuffer(commands, buffer.handle.get(), 0, 16, 2);
              })),
              "");
    EXPECT_THAT(messages, HasSubstr("WRITE_AFTER_WRITE"));
}

TEST(Memory, BuffersAndMipsComeBackAsTheyWent) {
    const auto device = test::openValidatedDevice();
    const Buffer buffer = valueOf(createBuffer(*device, 6, kAddressedStorage, ByteBuffer{1, 2, 3}));
    EXPECT_EQ(valueOf(readBuffer(*device, buffer)), (ByteBuffer{1, 2, 3, 0, 0, 0}));

    ByteBuffer texels(size_t{4} * 2 * (8 + 2 + 1));
    std::iota(texels.begin(), texels.end(), 0);
    const ImageShape shape{.extent = {4, 2, 1}, .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .layers = 2, .mips = 3};
    EXPECT_EQ(valueOf(readImage(*device, valueOf(createImage(*device, shape, texels)))), texels);
    EXPECT_THAT(errorOf(createImage(*device, {.extent = {1U << 20, 1, 1}})), HasSubstr("largest such image"));
}

TEST(Png, HasItsSizeInTheHeader) {
    const test::ScratchFolder folder;
    ASSERT_EQ(errorOf(image::writePng(folder.path("a.png"), 3, 2, ByteBuffer(24, 200))), "");
    const ByteBuffer file = valueOf(readFile(folder.path("a.png")));
    EXPECT_EQ(asText(file).substr(1, 3), "PNG");
    EXPECT_THAT(Bytes(file).subspan(16, 8), testing::ElementsAre(0, 0, 0, 3, 0, 0, 0, 2));
}

}  // namespace
}  // namespace dxlens::gpu
