#pragma once

#include "core/support/error.h"
#include "core/support/platform/platform.h"

namespace dxlens::gpu {

/// Comes before the first call of any Vulkan function, which would crash without the loader.
inline Error checkLoader() {
    if (platform::hasVulkanLoader())
        return Error::success();
    return failure("this needs a graphics driver with Vulkan 1.3, and vulkan-1.dll is missing or older. Install the "
                   "current driver from the maker of your graphics card. Until then, the commands that draw no window "
                   "still work, and so does `dxlens run --device cpu`");
}

}  // namespace dxlens::gpu
