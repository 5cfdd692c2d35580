#include "core/gpu/memory.h"

#include "core/run/messages.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>
#include <vma/vk_mem_alloc.h>

namespace dxlens::gpu {
namespace {

VkDeviceSize paddedSize(VkDeviceSize size, VkBufferUsageFlags usage) {
    return llvm::alignTo(std::max<VkDeviceSize>(size, 1),
                         (usage & VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT) != 0 ? kUniformPadding : 4);
}

Expected<Buffer> allocateBuffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage,
                                VmaAllocationCreateFlags hostAccess = 0) {
    constexpr VkDeviceSize kAlignment = 256;  // of an acceleration structure; no other use of an address needs more
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = paddedSize(size, usage),
                                  .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    const VmaAllocationCreateInfo wish{.flags = hostAccess, .usage = VMA_MEMORY_USAGE_AUTO};
    VkBuffer handle = VK_NULL_HANDLE;
    VmaAllocation memory = nullptr;
    DXLENS_TRY(
        check(vmaCreateBufferWithAlignment(device.allocator(), &info, &wish, kAlignment, &handle, &memory, nullptr),
              "create a buffer"));
    Buffer buffer{Allocation(memory, {device.allocator()}), {device.handle(), handle, vkDestroyBuffer}, size};
    if ((usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0) {
        const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle};
        buffer.address = vkGetBufferDeviceAddress(device.handle(), &query);
    }
    return buffer;
}

using Transfer = std::function<void(VkCommandBuffer, VkBuffer staging)>;

Error upload(const Device& device, Bytes bytes, VkDeviceSize size, const Transfer& transfer) {
    constexpr VmaAllocationCreateFlags kWritten =
        VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT | VMA_ALLOCATION_CREATE_MAPPED_BIT;
    DXLENS_ASSIGN(const Buffer staging, allocateBuffer(device, size, 0, kWritten));
    VmaAllocationInfo memory;
    vmaGetAllocationInfo(device.allocator(), staging.memory.get(), &memory);
    auto* const mapped = static_cast<uint8_t*>(memory.pMappedData);
    std::fill(std::copy_n(bytes.data(), std::min<VkDeviceSize>(bytes.size(), size), mapped), mapped + size, 0);
    DXLENS_TRY(check(vmaFlushAllocation(device.allocator(), staging.memory.get(), 0, size), "write to memory"));
    return device.execute([&](VkCommandBuffer commands) { transfer(commands, staging.handle.get()); });
}

Expected<ByteBuffer> download(const Device& device, VkDeviceSize size, const Transfer& transfer) {
    DXLENS_ASSIGN(const Buffer staging, allocateBuffer(device, size, 0, VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT));
    DXLENS_TRY(device.execute([&](VkCommandBuffer commands) { transfer(commands, staging.handle.get()); }));
    ByteBuffer bytes(size);
    DXLENS_TRY(check(vmaCopyAllocationToMemory(device.allocator(), staging.memory.get(), 0, bytes.data(), size),
                     "read memory"));
    return bytes;
}

VkImageAspectFlags aspectOf(const ImageShape& shape) {
    return shape.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageType imageTypeOf(VkImageViewType type) {
    if (type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY)
        return VK_IMAGE_TYPE_1D;
    return type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

struct PackedMips {
    std::vector<VkBufferImageCopy> regions;
    VkDeviceSize bytes = 0;
};

PackedMips packMips(const ImageShape& shape) {
    PackedMips packed;
    for (uint32_t mip = 0; mip < shape.mips; ++mip) {
        const VkExtent3D extent{std::max(shape.extent.width >> mip, 1U), std::max(shape.extent.height >> mip, 1U),
                                std::max(shape.extent.depth >> mip, 1U)};
        packed.regions.push_back({.bufferOffset = packed.bytes,
                                  .imageSubresource = {aspectOf(shape), mip, 0, shape.layers},
                                  .imageExtent = extent});
        packed.bytes += VkDeviceSize{shape.texelBytes} * extent.width * extent.height * extent.depth * shape.layers;
    }
    return packed;
}

Error requireSupport(const Device& device, const VkImageCreateInfo& info) {
    VkImageFormatProperties most;
    DXLENS_TRY(check(vkGetPhysicalDeviceImageFormatProperties(device.physical(), info.format, info.imageType,
                                                              info.tiling, info.usage, info.flags, &most),
                     "create an image"));
    if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
        info.extent.depth > most.maxExtent.depth || info.arrayLayers > most.maxArrayLayers)
        return run::shortfallFailure(text("the device's largest such image is {} by {} by {}, with {}",
                                          most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth,
                                          counted(most.maxArrayLayers, "layer")));
    if ((most.sampleCounts & info.samples) == 0)
        return run::shortfallFailure(
            text("the device has no such image with {} samples", static_cast<int>(info.samples)));
    return Error::success();
}

Expected<Owned<VkImageView>> createView(const Device& device, const Image& image, VkImageViewType type,
                                        const VkImageSubresourceRange& range, bool isForAtomics = false) {
    // No device can sample a 64-bit format.
    const VkImageViewUsageCreateInfo storageOnly{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                                 .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .pNext = isForAtomics ? &storageOnly : nullptr,
                                     .image = image.handle.get(),
                                     .viewType = type,
                                     .format = isForAtomics ? image.shape.atomicFormat : image.shape.format,
                                     .subresourceRange = range};
    return create(device.handle(), info, vkCreateImageView, vkDestroyImageView, "create an image view");
}

VkImageSubresourceRange wholeOf(const ImageShape& shape) {
    return {aspectOf(shape), 0, shape.mips, 0, shape.layers};
}

}  // namespace

void FreeAllocation::operator()(VmaAllocation allocation) const {
    vmaFreeMemory(allocator, allocation);
}

Expected<Buffer> createBuffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Bytes bytes) {
    DXLENS_ASSIGN(Buffer buffer, allocateBuffer(device, size, usage));
    if (bytes.size() < paddedSize(size, usage)) {
        DXLENS_TRY(device.execute(
            [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, buffer.handle.get(), 0, VK_WHOLE_SIZE, 0); }));
    }
    DXLENS_TRY(writeBuffer(device, buffer, 0, bytes));
    return buffer;
}

Error writeBuffer(const Device& device, const Buffer& buffer, VkDeviceSize offset, Bytes bytes) {
    if (bytes.empty())
        return Error::success();
    return upload(device, bytes, bytes.size(), [&](VkCommandBuffer commands, VkBuffer staging) {
        const VkBufferCopy region{.dstOffset = offset, .size = bytes.size()};
        vkCmdCopyBuffer(commands, staging, buffer.handle.get(), 1, &region);
    });
}

Expected<ByteBuffer> readBuffer(const Device& device, const Buffer& buffer) {
    if (buffer.size == 0)
        return ByteBuffer();
    return download(device, buffer.size, [&](VkCommandBuffer commands, VkBuffer staging) {
        const VkBufferCopy region{.size = buffer.size};
        vkCmdCopyBuffer(commands, buffer.handle.get(), staging, 1, &region);
    });
}

VkFormatFeatureFlags2 featuresOf(const Device& device, VkFormat format) {
    VkFormatProperties3 features{.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 properties{.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &features};
    vkGetPhysicalDeviceFormatProperties2(device.physical(), format, &properties);
    return features.optimalTilingFeatures;
}

Expected<Image> createImage(const Device& device, const ImageShape& shape, Bytes texels) {
    const bool isCube = shape.viewType == VK_IMAGE_VIEW_TYPE_CUBE || shape.viewType == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    const bool hasAtomicView = shape.atomicFormat != VK_FORMAT_UNDEFINED;
    VkImageCreateFlags flags = 0;
    if (isCube)
        flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (hasAtomicView)
        flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .flags = flags,
                                 .imageType = imageTypeOf(shape.viewType),
                                 .format = shape.format,
                                 .extent = shape.extent,
                                 .mipLevels = shape.mips,
                                 .arrayLayers = shape.layers,
                                 .samples = shape.samples,
                                 .usage =
                                     shape.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    DXLENS_TRY(requireSupport(device, info));
    const VmaAllocationCreateInfo wish{.usage = VMA_MEMORY_USAGE_AUTO};
    VkImage handle = VK_NULL_HANDLE;
    VmaAllocation memory = nullptr;
    DXLENS_TRY(check(vmaCreateImage(device.allocator(), &info, &wish, &handle, &memory, nullptr), "create an image"));
    Image image{.memory = Allocation(memory, {device.allocator()}),
                .handle = {device.handle(), handle, vkDestroyImage},
                .shape = shape};
    DXLENS_ASSIGN(image.view, createView(device, image, shape.viewType, wholeOf(shape)));
    if (hasAtomicView) {
        DXLENS_ASSIGN(image.atomicView, createView(device, image, shape.viewType, wholeOf(shape), true));
    }
    DXLENS_TRY(writeImage(device, image, texels));
    return image;
}

Error writeImage(const Device& device, const Image& image, Bytes texels) {
    const ImageShape& shape = image.shape;
    const VkImageSubresourceRange whole = wholeOf(shape);
    const auto enterGeneralLayout = [&](VkCommandBuffer commands) {
        const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                           .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                           .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                           .image = image.handle.get(),
                                           .subresourceRange = whole};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &barrier);
    };
    if (texels.empty() && aspectOf(shape) == VK_IMAGE_ASPECT_COLOR_BIT) {
        return device.execute([&](VkCommandBuffer commands) {
            enterGeneralLayout(commands);
            const VkClearColorValue zero{};
            vkCmdClearColorImage(commands, image.handle.get(), VK_IMAGE_LAYOUT_GENERAL, &zero, 1, &whole);
        });
    }
    const PackedMips packed = packMips(shape);
    return upload(device, texels, packed.bytes, [&](VkCommandBuffer commands, VkBuffer staging) {
        enterGeneralLayout(commands);
        vkCmdCopyBufferToImage(commands, staging, image.handle.get(), VK_IMAGE_LAYOUT_GENERAL, countOf(packed.regions),
                               packed.regions.data());
    });
}

Expected<ByteBuffer> readImage(const Device& device, const Image& image) {
    const PackedMips packed = packMips(image.shape);
    return download(device, packed.bytes, [&](VkCommandBuffer commands, VkBuffer staging) {
        vkCmdCopyImageToBuffer(commands, image.handle.get(), VK_IMAGE_LAYOUT_GENERAL, staging, countOf(packed.regions),
                               packed.regions.data());
    });
}

Expected<Owned<VkImageView>> createLayerView(const Device& device, const Image& image, uint32_t first, uint32_t count) {
    return createView(device, image, VK_IMAGE_VIEW_TYPE_2D_ARRAY, {aspectOf(image.shape), 0, 1, first, count});
}

}  // namespace dxlens::gpu
