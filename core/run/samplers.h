#pragma once

#include "core/rootsig/root_signature.h"
#include "core/scenario/scenario.h"

namespace dxlens::run {

/// A scenario's sampler in D3D12's terms.
inline rootsig::StaticSampler stateOf(const scenario::Sampler& sampler) {
    using rootsig::StaticSampler;
    constexpr uint32_t kWrap = 1;
    constexpr uint32_t kClamp = 3;
    const uint32_t address = sampler.wraps ? kWrap : kClamp;
    const uint32_t reduction = sampler.compare ? 1 : 0;
    return {.filter = (sampler.isLinear ? StaticSampler::kLinear : 0) | reduction << StaticSampler::kReductionShift,
            .addressU = address,
            .addressV = address,
            .addressW = address,
            .comparison = static_cast<uint32_t>(sampler.compare.value_or(scenario::Compare::Never)) + 1};
}

}  // namespace dxlens::run
