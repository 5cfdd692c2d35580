#pragma once

#include "core/raytracing/state_object.h"

namespace dxlens::raytracing {

/// The last step of `buildStateObject`: fills in Export::associations and adds the findings about them. `includers`
/// has, for each library, the collection or pipeline that includes it directly.
void resolveAssociations(StateObject& state, std::span<const Scope> includers);

/// Adds a finding to a state object that is being built.
Finding& addFinding(StateObject& state, Scope scope, std::string rule, std::string subject, std::string message,
                    std::string fix);

}  // namespace dxlens::raytracing
