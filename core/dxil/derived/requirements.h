#pragma once

#include "core/container/runtime_data.h"
#include "core/dxil/shader.h"

// What code asks of the device and of its callers, exactly as DXC's validator of the shader's version works it out.
namespace dxlens::dxil {

struct FunctionRequirements {
    const EntryPoint* entry = nullptr;  ///< if the function is one
    uint64_t flags = 0;
    uint32_t shaderModelMinor = 0;
    uint16_t stages = 0xFFFF;  ///< one bit for each Stage that may run it
};

struct Requirements {
    uint64_t flags = 0;  ///< for the metadata; those that record compiler options are the shader's own
    llvm::DenseMap<ir::FunctionId, FunctionRequirements> functions;  ///< the defined ones
    std::vector<size_t> atomic64Resources;                           ///< positions in Shader::resources
};

Requirements requirementsOf(const Shader& shader, std::span<const container::Subobject> subobjects = {});

/// Shader flags as the SFI0 and RDAT parts number them.
uint64_t featuresOf(uint64_t flags);

}  // namespace dxlens::dxil
