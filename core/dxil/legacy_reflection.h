#pragma once

#include "core/dxil/constant_buffers.h"

// The RDEF part, which holds the reflection data of shader model 4 and 5.
namespace dxlens::dxil {

/// Gives the declared resources their names, and the UAVs among them their counters.
void nameLegacyResources(const container::Container& container, std::vector<Resource>& resources);

/// The variables of the constant buffer of this name; none if the part is absent or damaged.
std::vector<BufferMember> legacyVariablesOf(const container::Container& container, std::string_view buffer);

}  // namespace dxlens::dxil
