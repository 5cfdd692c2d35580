#include "core/gpu/handle.h"

namespace dxlens::gpu {
namespace {

std::string describe(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the computer is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the device is out of memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost; a shader may have run for too long or used an address outside its resources";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver failed to start";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no driver is installed";
    case VK_ERROR_LAYER_NOT_PRESENT: return "the validation layer was not found; name its folder in VK_ADD_LAYER_PATH";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "the driver lacks an extension";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "the driver lacks a feature";
    case VK_ERROR_FORMAT_NOT_SUPPORTED: return "the device lacks the format";
    default: return text("the driver returned error {}", static_cast<int>(result));
    }
}

}  // namespace

Error check(VkResult result, std::string_view action) {
    if (result >= VK_SUCCESS)
        return Error::success();
    return failure("Vulkan could not {}: {}", action, describe(result));
}

}  // namespace dxlens::gpu
