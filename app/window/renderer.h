#pragma once

#include "core/gpu/device.h"

namespace dxlens::window {

/// ImGui's Vulkan back end, for the current ImGui context.
class Renderer {
public:
    /// `imageCount` is how many frames may be in flight.
    Renderer(const gpu::Device& device, VkFormat format, uint32_t imageCount);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Draws ImGui's last frame into an image that is in `layout`.
    static void record(VkCommandBuffer commands, VkImageView target, VkImageLayout layout, VkExtent2D extent);

private:
    const gpu::Device* device_;
    VkFormat format_;
};

}  // namespace dxlens::window
