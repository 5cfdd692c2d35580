#pragma once

#include "core/dxil/shader.h"
#include "core/scenario/scenario.h"

namespace dxlens::run {

/// A caveat for each output of a pixel shader that this draw has no target for, on any device.
std::vector<std::string> unexaminedOutputs(const scenario::Draw& draw, const dxil::EntryPoint& pixel);

}  // namespace dxlens::run
