#pragma once

#include "core/pipeline/checks.h"
#include "core/raytracing/state_object.h"

// The parts of checkStateObject.
namespace dxlens::pipeline {

/// Root signatures against each other, the resources and the record size. `libraries` are those of `state`.
Findings checkRecords(const raytracing::StateObject& state, Shaders libraries, const Settings& settings,
                      UncheckedList& unchecked);

/// Shader and pipeline configs against each other and the code.
Findings checkConfigs(const raytracing::StateObject& state, UncheckedList& unchecked);

/// The functions that libraries need of each other, and what is in them beside ray-tracing shaders.
Findings checkLibraries(const raytracing::StateObject& state, const Settings& settings, UncheckedList& unchecked);

/// Where the files are all that there is: adds what they lack, and makes errors of the warnings that hoped for more.
void requireWholeStateObject(const raytracing::StateObject& state, Findings& findings);
/// The nodes of all the libraries, as one graph.
Findings checkWorkGraph(std::span<const dxil::Shader* const> libraries, UncheckedList& unchecked);
/// The resources of the nodes, where the state object has one global root signature and no local one.
Findings checkNodeBindings(const raytracing::StateObject& state, Shaders libraries, const Settings& settings,
                           UncheckedList& unchecked);

/// The file that declares something; the first library for what the application declares.
std::string fileOf(const raytracing::StateObject& state, raytracing::Scope scope);

}  // namespace dxlens::pipeline
