#pragma once

#include "core/cpu/device.h"

namespace dxlens::debug {

/// Whether an invocation's results could not change if the rest of its stage were left out.
bool canRunAlone(const run::Program& program, dxil::Stage stage, scenario::Extent at);

}  // namespace dxlens::debug
