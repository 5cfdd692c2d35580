#pragma once

#include "core/ir/printer.h"
#include "core/viewid/analysis.h"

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
std::string sourceName(const dxil::EntryPoint& entry, Source source);
std::string outputName(const dxil::EntryPoint& entry, const OutputSet& set, uint32_t scalar);

/// "Outputs", "Stream 1", "Patch constants", "Vertex outputs" or "Primitive outputs".
std::string titleOf(const State& state, const OutputSet& set);

/// "data", "control" or "memory".
std::string_view nameOf(Link link);
/// "phi-choice"; empty for None.
std::string_view nameOf(Gap gap);
/// What DXC does not see, as a clause that starts with "DXC".
std::string_view describe(Gap gap);
/// How to write the shader so that DXC does see it, as a sentence.
std::string_view remedyFor(Gap gap);

/// An instruction on one short line, with DXIL ops and semantics by name: "%3 = LoadInput NORMAL.y".
std::string briefText(const dxil::Shader& shader, const dxil::EntryPoint& entry, const ir::Printer& printer,
                      ir::ValueId instruction);

}  // namespace dxlens::viewid
