#pragma once

#include "core/gpu/handle.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace dxlens::gpu {

struct InstanceOptions {
    std::vector<std::string> extensions;
    /// If set, the validation layer runs with its synchronization checks and sends its warnings and errors here.
    std::function<void(std::string_view)> onValidationMessage;
};

enum class Drivers : uint8_t { System, SystemAndFallback };

/// A Vulkan instance, with the validation layer if its options ask for it.
class Instance {
public:
    /// The fallback is the lavapipe that `share/dxlens/lavapipe` links to. It is left out if it is not there.
    static Expected<std::unique_ptr<Instance>> create(InstanceOptions options, Drivers drivers);

    explicit Instance(InstanceOptions options) : options_(std::move(options)) {}
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    VkInstance handle() const { return instance_; }
    /// Those with Vulkan 1.3, the best first: discrete, integrated, virtual, then software.
    std::vector<VkPhysicalDevice> physicalDevices() const;

private:
    InstanceOptions options_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

VkPhysicalDeviceProperties propertiesOf(VkPhysicalDevice device);

}  // namespace dxlens::gpu
