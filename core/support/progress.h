#pragma once

#include <atomic>
#include <cstddef>

namespace dxlens {

/// Shared between long work and whoever watches it.
struct Progress {
    std::atomic<size_t> done = 0;
    std::atomic<size_t> total = 0;  ///< 0 for work that cannot tell, which cannot be cancelled either
    std::atomic<bool> isCancelled = false;
};

}  // namespace dxlens
