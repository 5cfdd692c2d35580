#pragma once

#include "core/raytracing/shader_tables.h"

namespace dxlens::raytracing {

/// A "ray-payload" warning for each call whose constants select, at geometry 0 of an instance that contributes 0, a
/// shader with another payload or a record past its table.
std::vector<Finding> checkRayPayloads(const StateObject& state, const ShaderTables& tables);

/// Where the application's tables are not known: only those of the warnings that no other order of the records cures.
std::vector<Finding> checkRayPayloadsInAnyOrder(const StateObject& state);

}  // namespace dxlens::raytracing
