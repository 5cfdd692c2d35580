#pragma once

#include "core/viewid/dependence_graph.h"

// The parts of a state and of a chain in the user's terms.
namespace dxlens::viewid {

/// The ID of the element that holds a scalar; nothing for a gap in the grid.
std::optional<uint32_t> elementAt(const dxil::Signature& signature, uint32_t stream, uint32_t scalar);
ScalarSet scalarsOf(const dxil::SignatureElement& element);

/// The signature that holds an input or patch-constant source.
dxil::SignatureKind signatureOf(Source::Kind kind);

/// "TEXCOORD0.xy, NORMAL.z", with no swizzle where all of a row's columns are there; one name for each row.
std::vector<std::string> scalarNames(const dxil::Signature& signature, uint32_t stream, const ScalarSet& scalars);
/// Likewise, after "SV_ViewID".
std::vector<std::string> sourceNames(const dxil::EntryPoint& entry, const Sources& sources);
/// The outputs that depend on a source, likewise.
std::vector<std::string> dependentNames(const dxil::EntryPoint& entry, const State& state, Source source);
std::string joinedOrNothing(const std::vector<std::string>& names);

/// "WEIGHT1.y"; without a row, "WEIGHT0-3.y".
std::string componentName(const dxil::SignatureElement& element, std::optional<uint32_t> row, uint32_t col);
std::string sourceName(const dxil::EntryPoint& entry, Source source);
std::string outputName(const dxil::EntryPoint& entry, const OutputSet& set, uint32_t scalar);

/// "Outputs", "Stream 1", "Patch constants", "Vertex outputs" or "Primitive outputs".
std::string titleOf(const State& state, const OutputSet& set);

/// "read", "data", "control" or "memory".
std::string_view nameOf(Link link);
/// "phi-choice"; empty for None.
std::string_view nameOf(Gap gap);
/// What DXC does not see, as a clause that starts with "DXC".
std::string_view describe(Gap gap);
/// How to write the shader so that DXC does see it, as a sentence.
std::string_view remedyFor(Gap gap);

}  // namespace dxlens::viewid
