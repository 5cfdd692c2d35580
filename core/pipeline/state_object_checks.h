#pragma once

#include "core/pipeline/checks.h"
#include "core/raytracing/state_object.h"

// The two halves of checkStateObject.
namespace dxlens::pipeline {

/// Root signatures against each other, the resources and the record size. `libraries` are those of `state`.
Findings checkRecords(const raytracing::StateObject& state, Shaders libraries);

/// Shader and pipeline configs against each other and the code.
Findings checkConfigs(const raytracing::StateObject& state);

/// The file that declares something; the first library for what the application declares.
std::string fileOf(const raytracing::StateObject& state, raytracing::Scope scope);

}  // namespace dxlens::pipeline
