#pragma once

#include "core/dxil/shader.h"

#include <map>

namespace dxlens::pipeline {

/// A value that the code takes from a constant buffer. The rest of a loaded row does not count.
struct ConstantRead {
    ir::ValueId instruction;
    std::optional<uint64_t> offset;  ///< in bytes; none if it is computed
    uint32_t size = 0;
};

/// Stands for a buffer whose handle cannot be followed back to its declaration.
inline constexpr size_t kUntracedBuffer = ~size_t{0};

/// By function and position in Shader::resources, or kUntracedBuffer.
using ConstantReads = std::map<std::pair<ir::FunctionId, size_t>, std::vector<ConstantRead>>;

ConstantReads findConstantReads(const dxil::Shader& shader);

}  // namespace dxlens::pipeline
