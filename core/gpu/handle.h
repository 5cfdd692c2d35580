#pragma once

#include "core/support/error.h"

#include <utility>
#include <vulkan/vulkan_core.h>

namespace dxlens::gpu {

/// Success, or an error such as "Vulkan could not `action`: the device was lost".
Error check(VkResult result, std::string_view action);

/// Owns an object of a device. It must not outlive the device.
template <class Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Handle handle, Destroy destroy) : device_(device), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (destroy_)
            destroy_(device_, handle_, nullptr);
    }

    Handle get() const { return handle_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

/// Calls a function of the form of vkCreateSampler.
template <class Info, class Handle>
Expected<Owned<Handle>> create(VkDevice device, const Info& info,
                               VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                               typename Owned<Handle>::Destroy destroy, std::string_view action) {
    Handle handle = VK_NULL_HANDLE;
    DXLENS_TRY(check(make(device, &info, nullptr, &handle), action));
    return Owned<Handle>(device, handle, destroy);
}

/// Vulkan counts in 32 bits.
template <class Range>
uint32_t countOf(const Range& range) {
    return static_cast<uint32_t>(std::size(range));
}

}  // namespace dxlens::gpu
