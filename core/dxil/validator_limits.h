#pragma once

#include "core/dxil/shader.h"

// DXC's validator accepts some code only as long as it cannot see a constant in it. A pass that folds must ask.
namespace dxlens::dxil {

/// What an instruction's constant index reaches past the end of: "element 2 of an array of 2". Else nothing.
std::optional<std::string> constantOverrun(const Shader& shader, ir::ValueId instruction);

/// Whether removing blocks has left `after` with a loop that nothing leaves, or without any store to a system value
/// or patch constant that `before` stores.
bool lostRequiredCode(const Shader& before, const Shader& after);

}  // namespace dxlens::dxil
