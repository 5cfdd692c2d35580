#pragma once

#include "core/viewid/state.h"

namespace dxlens::viewid {

/// The state as DXC's analysis pass dumps it.
std::string dumpText(const State& state);

}  // namespace dxlens::viewid
