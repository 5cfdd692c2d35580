#pragma once

#include "core/gpu/features.h"
#include "core/gpu/instance.h"
#include "core/run/phase.h"

#include <span>

struct VmaAllocator_T;

namespace dxlens::gpu {

class Device;
using PipelineStages = std::span<const VkPipelineShaderStageCreateInfo>;

struct DeviceOptions {
    InstanceOptions instance;
    /// A number or part of a name, as `dxlens devices` lists them. Empty takes the best device.
    std::string choice;
    std::vector<std::string> extensions;
    /// If set, a queue family must pass it. glfwGetPhysicalDevicePresentationSupport fits.
    std::function<bool(VkInstance, VkPhysicalDevice, uint32_t queueFamily)> acceptsQueue;
    std::function<void(run::Phase)> onPhase;
    /// With this the device compiles only: it submits nothing, and a run ends by handing its pipeline over.
    std::function<Error(const Device&, VkPipeline, PipelineStages)> onPipeline;
    bool keepsAssembly = false;
};

/// A Vulkan 1.3 device with its instance, one graphics and compute queue, and all of its `Features` enabled.
class Device {
public:
    /// Prefers a real GPU, and loads the fallback driver only without one.
    static Expected<std::unique_ptr<Device>> open(const DeviceOptions& options = {});

    Device(std::unique_ptr<Instance> instance, VkPhysicalDevice physical, uint32_t queueFamily);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    VkInstance instance() const { return instance_->handle(); }
    VkPhysicalDevice physical() const { return physical_; }
    VkDevice handle() const { return device_; }
    VmaAllocator_T* allocator() const { return allocator_; }
    VkQueue queue() const { return queue_; }
    uint32_t queueFamily() const { return queueFamily_; }
    const Features& features() const { return features_; }
    const VkPhysicalDeviceLimits& limits() const { return features_.properties.properties.limits; }
    std::string name() const { return features_.properties.properties.deviceName; }
    /// 0 if the queue has no timestamps.
    uint32_t timestampBits() const;

    void enter(run::Phase phase) const;
    bool compilesOnly() const { return static_cast<bool>(options_.onPipeline); }
    /// For every pipeline, so that a device that compiles only can describe it.
    VkPipelineCreateFlags pipelineFlags() const;
    Error handOver(VkPipeline pipeline, PipelineStages stages) const;

    /// Records commands, submits them and waits. Their writes are then visible to the host and to later commands.
    Error execute(const std::function<void(VkCommandBuffer)>& record) const;

private:
    Error start(const DeviceOptions& options);

    std::unique_ptr<Instance> instance_;
    VkPhysicalDevice physical_;
    uint32_t queueFamily_;
    Features features_;
    DeviceOptions options_;
    VkDevice device_ = VK_NULL_HANDLE;
    VmaAllocator_T* allocator_ = nullptr;
    VkQueue queue_ = VK_NULL_HANDLE;
};

/// Makes every earlier write visible to every later command and to the host.
void fullBarrier(VkCommandBuffer commands);

}  // namespace dxlens::gpu

/// A function of a device extension, which the loader does not export.
#define DXLENS_VK(device, function) reinterpret_cast<PFN_##function>(vkGetDeviceProcAddr((device).handle(), #function))
