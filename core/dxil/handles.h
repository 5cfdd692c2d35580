#pragma once

#include "core/dxil/shader.h"

namespace dxlens::dxil {

/// One place that a resource handle can come from.
struct HandleSource {
    enum class Kind : uint8_t {
        Declared,  ///< one of Shader::resources
        ResourceHeap,
        SamplerHeap,
        Unknown,  ///< an argument, a call's result, or memory that we do not follow
    };
    Kind kind = Kind::Unknown;
    ir::ValueId creation;  ///< the createHandle* call, or the value where the trail ends
    size_t resource = 0;   ///< for Declared, the position in Shader::resources
    /// The index operand of createHandle and createHandleFromBinding (a register number, not an array index) and of
    /// createHandleFromHeap. None for createHandleForLib, whose indices are in `pointer`.
    ir::ValueId index;
    ir::ValueId pointer;  ///< for createHandleForLib: the global, or the element of it, that was loaded
    bool isNonUniform = false;
};

struct HandleInfo {
    llvm::SmallVector<HandleSource, 1> sources;  ///< several if the handle passes through a phi or select
    std::optional<ResourceShape> shape;          ///< from the nearest annotateHandle, else from the declaration
};

/// Follows a value of type `%dx.types.Handle` back through annotations, phis and selects.
HandleInfo resolveHandle(const Shader& shader, ir::ValueId handle);

/// The declared resources that code in these functions creates a handle for or refers to, as ascending positions in
/// Shader::resources.
std::vector<size_t> resourcesUsedBy(const Shader& shader, llvm::ArrayRef<ir::FunctionId> functions);

/// The two words of a `%dx.types.ResourceProperties`, both ways.
ResourceShape decodeProperties(std::array<uint32_t, 2> words);
std::array<uint32_t, 2> encodeProperties(const ResourceShape& shape);

}  // namespace dxlens::dxil
