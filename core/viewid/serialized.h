#pragma once

#include "core/viewid/state.h"

#include <span>

// The stored form of a state, which records neither the stage nor the ViewID flag.
namespace dxlens::viewid {

/// The words of `dx.viewIdState`. DXC leaves that metadata out if they are all zero, and for validator 1.0.
std::vector<uint32_t> toMetadataWords(const State& state);
Expected<State> fromMetadataWords(std::span<const uint32_t> words, dxil::Stage stage, bool usesViewId);

/// What the shader's own `dx.viewIdState` says; nothing if it has none.
Expected<std::optional<State>> storedState(const dxil::Shader& shader);

}  // namespace dxlens::viewid
