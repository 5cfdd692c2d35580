#pragma once

#include "core/dxil/enums.h"

#include <string>

namespace dxlens::dxil {

/// "wave operations"; "bit 50" for one that DXIL does not define.
std::string nameOf(ShaderFlag flag);

}  // namespace dxlens::dxil
