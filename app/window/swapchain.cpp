#include "app/window/swapchain.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <array>

namespace dxlens::window {
namespace {

constexpr uint32_t kLeastImages = 2;

void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

Expected<std::unique_ptr<Swapchain>> Swapchain::create(const gpu::Device& device, GLFWwindow* window) {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    DXLENS_TRY(gpu::check(glfwCreateWindowSurface(device.instance(), window, nullptr, &surface), "draw in the window"));
    return std::make_unique<Swapchain>(device, window, surface);
}

Swapchain::Swapchain(const gpu::Device& device, GLFWwindow* window, VkSurfaceKHR surface)
    : device_(&device), window_(window) {
    constexpr std::array kFormats = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM};
    images_.UseDynamicRendering = true;
    images_.Surface = surface;
    images_.SurfaceFormat = ImGui_ImplVulkanH_SelectSurfaceFormat(device.physical(), surface, kFormats.data(),
                                                                  kFormats.size(), VK_COLORSPACE_SRGB_NONLINEAR_KHR);
    images_.PresentMode = VK_PRESENT_MODE_FIFO_KHR;
    renderer_.emplace(device, images_.SurfaceFormat.format, kLeastImages);
}

Swapchain::~Swapchain() {
    ImGui_ImplVulkanH_DestroyWindow(device_->instance(), device_->handle(), &images_, nullptr);
    renderer_.reset();
    vkDestroySurfaceKHR(device_->instance(), images_.Surface, nullptr);
}

void Swapchain::resize(int width, int height) {
#if IMGUI_VERSION_NUM >= 19280
    ImGui_ImplVulkanH_CreateOrResizeWindow(device_->instance(), device_->physical(), device_->handle(), &images_,
                                           device_->queueFamily(), nullptr, width, height, kLeastImages, 0);
#else  // the Windows build's
    ImGui_ImplVulkanH_CreateOrResizeWindow(device_->instance(), device_->physical(), device_->handle(), &images_,
                                           device_->queueFamily(), nullptr, width, height, kLeastImages);
#endif
    images_.SemaphoreIndex = 0;
    isOutdated_ = false;
}

Expected<bool> Swapchain::present() {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    if (width == 0 || height == 0)
        return true;  // minimized
    if (isOutdated_ || width != images_.Width || height != images_.Height)
        resize(width, height);

    const ImGui_ImplVulkanH_FrameSemaphores& semaphores =
        images_.FrameSemaphores[static_cast<int>(images_.SemaphoreIndex)];
    const VkResult acquired =
        vkAcquireNextImageKHR(device_->handle(), images_.Swapchain, UINT64_MAX, semaphores.ImageAcquiredSemaphore,
                              VK_NULL_HANDLE, &images_.FrameIndex);
    isOutdated_ = acquired == VK_ERROR_OUT_OF_DATE_KHR;
    if (isOutdated_)
        return false;
    if (acquired != VK_SUBOPTIMAL_KHR)
        DXLENS_TRY(gpu::check(acquired, "get the window's next image"));
    images_.SemaphoreIndex = (images_.SemaphoreIndex + 1) % images_.SemaphoreCount;

    const ImGui_ImplVulkanH_Frame& frame = images_.Frames[static_cast<int>(images_.FrameIndex)];
    DXLENS_TRY(draw(frame, semaphores.ImageAcquiredSemaphore));
    const VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .swapchainCount = 1,
                                   .pSwapchains = &images_.Swapchain,
                                   .pImageIndices = &images_.FrameIndex};
    const VkResult presented = vkQueuePresentKHR(device_->queue(), &info);
    isOutdated_ = presented == VK_ERROR_OUT_OF_DATE_KHR;
    if (!isOutdated_ && presented != VK_SUBOPTIMAL_KHR)
        DXLENS_TRY(gpu::check(presented, "show the frame"));
    return !isOutdated_;
}

Error Swapchain::draw(const ImGui_ImplVulkanH_Frame& frame, VkSemaphore acquired) {
    constexpr VkImageLayout kDrawLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    DXLENS_TRY(gpu::check(vkResetCommandPool(device_->handle(), frame.CommandPool, 0), "start a frame"));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    DXLENS_TRY(gpu::check(vkBeginCommandBuffer(frame.CommandBuffer, &begin), "start a frame"));
    changeLayout(frame.CommandBuffer, frame.Backbuffer, VK_IMAGE_LAYOUT_UNDEFINED, kDrawLayout);
    Renderer::record(frame.CommandBuffer, frame.BackbufferView, kDrawLayout,
                     {static_cast<uint32_t>(images_.Width), static_cast<uint32_t>(images_.Height)});
    changeLayout(frame.CommandBuffer, frame.Backbuffer, kDrawLayout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    DXLENS_TRY(gpu::check(vkEndCommandBuffer(frame.CommandBuffer), "record a frame"));

    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &acquired,
                                 .pWaitDstStageMask = &stage,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &frame.CommandBuffer};
    DXLENS_TRY(gpu::check(vkQueueSubmit(device_->queue(), 1, &submit, VK_NULL_HANDLE), "draw a frame"));
    // Frames are rare and small, so waiting costs little, and nothing is ever in flight twice.
    return gpu::check(vkQueueWaitIdle(device_->queue()), "finish a frame");
}

}  // namespace dxlens::window
