#pragma once

#include "core/dxil/calls.h"
#include "core/dxil/shader.h"

#include <map>

namespace dxlens::pipeline {

/// Stands for a buffer whose handle cannot be followed back to its declaration.
inline constexpr size_t kUntracedBuffer = ~size_t{0};

/// By function and position in Shader::resources, or kUntracedBuffer.
using ConstantReads = std::map<std::pair<ir::FunctionId, size_t>, std::vector<dxil::ConstantRead>>;

ConstantReads findConstantReads(const dxil::Shader& shader);

}  // namespace dxlens::pipeline
