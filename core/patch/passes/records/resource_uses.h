#pragma once

#include "core/patch/passes/records/plan.h"

namespace dxlens::patch {

/// How one function uses one locally bound resource.
struct ResourceUses {
    const LocalBinding* local = nullptr;
    std::vector<ir::ValueId> loading;    ///< the address arithmetic on its global, and the loads
    std::vector<ir::ValueId> creations;  ///< createHandleForLib
    /// These two are filled in only for constants and root descriptors, whose every access must change.
    std::vector<ir::ValueId> forwarding;  ///< annotations, phis and selects of its handles
    std::vector<ir::ValueId> accesses;
};

/// In the order that the function first uses them. Fails on a use that cannot be rewritten.
Expected<std::vector<ResourceUses>> findUses(const ir::Module& module, ir::FunctionId function,
                                             std::span<const LocalBinding> bindings);

}  // namespace dxlens::patch
