#pragma once

#include "app/window/renderer.h"

#include <imgui_impl_vulkan.h>
#include <optional>

struct GLFWwindow;

namespace dxlens::window {

/// Shows ImGui's frames in a window.
class Swapchain {
public:
    static Expected<std::unique_ptr<Swapchain>> create(const gpu::Device& device, GLFWwindow* window);

    Swapchain(const gpu::Device& device, GLFWwindow* window, VkSurfaceKHR surface);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    /// False if the window changed under the frame, which should then be drawn again.
    Expected<bool> present();

private:
    void resize(int width, int height);
    Error draw(const ImGui_ImplVulkanH_Frame& frame, VkSemaphore acquired);

    const gpu::Device* device_;
    GLFWwindow* window_;
    ImGui_ImplVulkanH_Window images_;
    std::optional<Renderer> renderer_;
    bool isOutdated_ = false;
};

}  // namespace dxlens::window
