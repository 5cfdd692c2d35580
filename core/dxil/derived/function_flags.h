#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

struct FunctionFlags {
    uint64_t flags = 0;
    std::vector<size_t> atomic64Resources;  ///< positions in Shader::resources; may repeat
};

/// The shader flags that one function's own code and signatures ask for, with the quirks of the shader's validator
/// version. `entry` is the function's entry point, or null. ResourcesMayNotAlias only says that it uses a UAV.
FunctionFlags flagsOfFunction(const Shader& shader, ir::FunctionId function, const EntryPoint* entry);

/// What a barrier asks of the shader around it. All false for other calls.
struct BarrierNeeds {
    bool group = false;
    bool node = false;
    bool reordering = false;
    bool shaderModel68 = false;  ///< no older barrier can stand in for it
};
BarrierNeeds barrierNeeds(const ir::Module& module, ir::ValueId call);

inline constexpr uint32_t kGroupSharedAddressSpace = 3;

}  // namespace dxlens::dxil
