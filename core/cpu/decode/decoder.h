#pragma once

#include "core/cpu/code.h"
#include "core/support/error.h"

namespace dxlens::cpu {
class Launch;
}

namespace dxlens::cpu::decode {

/// It refuses by name what the device cannot run.
Expected<Code> decode(Launch& launch, scenario::StageCode stage, const CompileOptions& options);

}  // namespace dxlens::cpu::decode
