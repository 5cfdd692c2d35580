#pragma once

#include "core/dxil/shader.h"

namespace dxlens::inspect {

/// For a variable in group memory: the most lanes among the first 32 of a group that one access sends to different
/// words of one bank. 0 where no index is a sum of multiples of the thread's number.
uint32_t worstBankConflict(const dxil::Shader& shader, ir::ValueId variable);

}  // namespace dxlens::inspect
