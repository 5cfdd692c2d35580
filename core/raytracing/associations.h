#pragma once

#include "core/raytracing/state_object.h"

namespace dxlens::raytracing {

/// The last step of `buildStateObject`: fills in Export::associations and adds the findings about them. `includers`
/// has, for each library, the collection or pipeline that includes it directly.
void resolveAssociations(StateObject& state, std::span<const Scope> includers);

/// Adds an error to a state object that is being built.
void addFinding(StateObject& state, Scope scope, std::string rule, std::string subject, std::string message,
                std::string fix);
/// Adds only a warning, since a library that we were not shown may define the name. `mention` starts its message.
void addUnresolvedName(StateObject& state, Scope scope, const std::string& name, std::string_view mention);

}  // namespace dxlens::raytracing
