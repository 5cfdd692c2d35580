#pragma once

#include "core/raytracing/state_object.h"

#include <map>

namespace dxlens::raytracing {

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

    explicit CallGraph(const StateObject& state) : state_(state) {}

    const Node& operator[](FunctionRef function);
    /// `root`, then all that it calls, directly or not.
    std::vector<FunctionRef> reachableFrom(FunctionRef root);

private:
    const StateObject& state_;
    std::map<FunctionRef, Node> nodes_;
};

}  // namespace dxlens::raytracing
