#include "app/window/renderer.h"

#include <imgui_impl_vulkan.h>

namespace dxlens::window {

Renderer::Renderer(const gpu::Device& device, VkFormat format, uint32_t imageCount)
    : device_(&device), format_(format) {
    constexpr uint32_t kMostTextures = 256;
    ImGui_ImplVulkan_InitInfo info = {};
    info.ApiVersion = VK_API_VERSION_1_3;
    info.Instance = device.instance();
    info.PhysicalDevice = device.physical();
    info.Device = device.handle();
    info.QueueFamily = device.queueFamily();
    info.Queue = device.queue();
    info.DescriptorPoolSize = kMostTextures;
    info.MinImageCount = 2;
    info.ImageCount = imageCount;
    info.UseDynamicRendering = true;
#if IMGUI_VERSION_NUM >= 19280
    auto& pipeline = info.PipelineInfoMain;
#else  // the Windows build's
    auto& pipeline = info;
#endif
    pipeline.PipelineRenderingCreateInfo = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                            .colorAttachmentCount = 1,
                                            .pColorAttachmentFormats = &format_};
    ImGui_ImplVulkan_Init(&info);
}

Renderer::~Renderer() {
    vkDeviceWaitIdle(device_->handle());
    ImGui_ImplVulkan_Shutdown();
}

void Renderer::record(VkCommandBuffer commands, VkImageView target, VkImageLayout layout, VkExtent2D extent) {
    const VkRenderingAttachmentInfo attachment = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                  .imageView = target,
                                                  .imageLayout = layout,
                                                  .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                  .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                  .clearValue = {{{0, 0, 0, 1}}}};
    const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                       .renderArea = {.extent = extent},
                                       .layerCount = 1,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &attachment};
    vkCmdBeginRendering(commands, &rendering);
    ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
    vkCmdEndRendering(commands);
}

}  // namespace dxlens::window
