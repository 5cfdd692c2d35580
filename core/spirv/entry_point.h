#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

/// Adds an entry point to the module: its one function, its interface and its execution modes.
Error addEntryPoint(ModuleState& state, const dxil::Shader& shader, const dxil::EntryPoint& entry);

}  // namespace dxlens::spirv
