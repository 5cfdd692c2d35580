#pragma once

#include "core/raytracing/state_object.h"

namespace dxlens::raytracing {

/// Whether it is one of the operations that DXIL and LLVM declare, and no library defines.
bool isIntrinsic(const ir::Module& module, ir::FunctionId function);

/// What each function of a state object calls and uses, worked out once however many shaders share it.
class CallGraph {
public:
    struct Call {
        ir::FunctionId callee;  ///< in the caller's module, where it may be only a declaration
        FunctionRef definition;
    };
    struct Node {
        std::vector<Call> calls;              ///< one for each function that it calls
        std::vector<std::string> unresolved;  ///< functions that it calls and no library defines
        std::vector<size_t> resources;        ///< positions in Shader::resources, without those of its callees
    };

    /// Needs only the state's libraries and exported functions.
    explicit CallGraph(const StateObject& state);

    /// `function` must be in a library.
    const Node& operator[](FunctionRef function) const { return nodes_[function.library][function.function.index]; }
    /// `root`, then all that it calls, directly or not.
    std::vector<FunctionRef> reachableFrom(FunctionRef root) const;

private:
    std::vector<std::vector<Node>> nodes_;  ///< by library, then by function
};

}  // namespace dxlens::raytracing
