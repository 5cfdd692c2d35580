#pragma once

#include "core/gpu/device.h"
#include "tests/support/data.h"

namespace dxlens::test {

/// The best device, under the validation layer with its synchronization checks. Any message fails the running test.
inline std::unique_ptr<gpu::Device> openValidatedDevice() {
    return valueOf(gpu::Device::open(
        {.instance = {.onValidationMessage = [](std::string_view message) { ADD_FAILURE() << message; }}}));
}

}  // namespace dxlens::test
