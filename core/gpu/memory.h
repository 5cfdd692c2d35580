#pragma once

#include "core/gpu/device.h"
#include "core/support/bytes.h"

struct VmaAllocation_T;

// Buffers and images live in the device's own memory, and their contents travel through staging buffers.
namespace dxlens::gpu {

struct FreeAllocation {
    VmaAllocator_T* allocator = nullptr;
    void operator()(VmaAllocation_T* allocation) const;
};
/// A part of a block. A scenario may have more resources than the 4,096 blocks that Vulkan promises.
using Allocation = std::unique_ptr<VmaAllocation_T, FreeAllocation>;

struct Buffer {
    Allocation memory;
    Owned<VkBuffer> handle;
    VkDeviceSize size = 0;
    VkDeviceAddress address = 0;  ///< if its usage asks for one
};

inline constexpr VkBufferUsageFlags kAddressedStorage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

/// A uniform buffer has zeros up to a multiple of this. No device checks its bounds more coarsely, or aligns it more.
inline constexpr VkDeviceSize kUniformPadding = 256;

template <class Item>
Bytes bytesOfItems(const std::vector<Item>& items) {
    return {reinterpret_cast<const uint8_t*>(items.data()), items.size() * sizeof(Item)};
}

/// The contents are `bytes`, then zeros up to `size`.
Expected<Buffer> createBuffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Bytes bytes = {});
Error writeBuffer(const Device& device, const Buffer& buffer, VkDeviceSize offset, Bytes bytes);
Expected<ByteBuffer> readBuffer(const Device& device, const Buffer& buffer);

struct ImageShape {
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    uint32_t texelBytes = 4;
    VkExtent3D extent = {1, 1, 1};
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    VkImageViewType viewType = VK_IMAGE_VIEW_TYPE_2D;
    uint32_t layers = 1;
    uint32_t mips = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkFormat atomicFormat = VK_FORMAT_UNDEFINED;  ///< if atomics need a view in another format
};

/// It stays in VK_IMAGE_LAYOUT_GENERAL.
struct Image {
    Allocation memory;
    Owned<VkImage> handle;
    Owned<VkImageView> view;  ///< of all of it
    Owned<VkImageView> atomicView;
    ImageShape shape;
};

/// What the device can do with an image of this format.
VkFormatFeatureFlags2 featuresOf(const Device& device, VkFormat format);

/// Texels are tightly packed: x fastest, then y, then depth or layer, then mip. Missing ones are zero.
Expected<Image> createImage(const Device& device, const ImageShape& shape, Bytes texels = {});
Error writeImage(const Device& device, const Image& image, Bytes texels);
Expected<ByteBuffer> readImage(const Device& device, const Image& image);
/// Some layers of the first mip, to render to.
Expected<Owned<VkImageView>> createLayerView(const Device& device, const Image& image, uint32_t first, uint32_t count);

}  // namespace dxlens::gpu
