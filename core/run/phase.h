#pragma once

#include <cstdint>

namespace dxlens::run {

/// What `dxlens-runner` is busy with, in order. It tells its parent each one, for the message if it crashes or hangs.
enum class Phase : uint8_t {
    Starting,
    Decoding,
    Patching,
    Opening,
    Uploading,
    Translating,
    Compiling,
    Describing,
    Running,
    Closing
};

}  // namespace dxlens::run
