#pragma once

#include "core/dxil/shader.h"

#include <span>

namespace dxlens::run {

/// How one thread's work can reach another's, and so make the results depend on the order in which threads run.
enum class SideEffects : uint8_t {
    None,
    Stores,   ///< to a UAV, where two threads may write one place
    Atomics,  ///< counters among them
};

SideEffects sideEffectsOf(std::span<const dxil::ShaderPtr> shaders);

}  // namespace dxlens::run
