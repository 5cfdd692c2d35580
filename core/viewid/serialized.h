#pragma once

#include "core/viewid/state.h"

#include <span>

// The two stored forms of a state. Neither records the stage or the ViewID flag.
namespace dxlens::viewid {

/// The words of `dx.viewIdState`. DXC leaves that metadata out if they are all zero, and for validator 1.0.
std::vector<uint32_t> toMetadataWords(const State& state);
Expected<State> fromMetadataWords(std::span<const uint32_t> words, dxil::Stage stage, bool usesViewId);

/// What the shader's own `dx.viewIdState` says; nothing if it has none.
Expected<std::optional<State>> storedState(const dxil::Shader& shader);

/// The words at the end of a PSV0 part: all masks, then all tables, with every count rounded up to whole rows.
std::vector<uint32_t> toPsvWords(const State& state);
/// PSV0 stores no counts beside the words, so they come from `shape`, such as an `emptyState` of the shader.
/// A bit of a scalar that `shape` lacks is an error.
Expected<State> fromPsvWords(std::span<const uint32_t> words, const State& shape);

}  // namespace dxlens::viewid
