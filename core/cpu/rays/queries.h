#pragma once

#include "core/cpu/launch.h"
#include "core/cpu/rays/search.h"

namespace dxlens::cpu {

/// For the shaders of every stage. `worlds` must outlive the launch's waves.
void enableRayQueries(Launch& launch, const rays::Worlds& worlds);

namespace rays {

/// The search of the query that a call names. If there is none, the run fails, and this is null.
const Search* searchOfQuery(Wave& wave, const Call& call, uint32_t lane);

}  // namespace rays
}  // namespace dxlens::cpu
