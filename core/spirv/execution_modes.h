#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

/// Adds the modes and capabilities that follow from the entry point's stage and properties.
spv::ExecutionModel describeStage(Context& context);

}  // namespace dxlens::spirv
