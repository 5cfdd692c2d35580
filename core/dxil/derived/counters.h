#pragma once

#include "core/ir/module.h"

#include <map>

namespace dxlens::dxil {

/// The statistics of `dx.counters`, which D3D12's reflection reports as instruction counts. Zeros are left out.
using Counters = std::map<std::string_view, uint32_t>;

Counters countInstructions(const ir::Module& module);

}  // namespace dxlens::dxil
