#pragma once

#include "core/dxil/source_line.h"
#include "core/ir/printer.h"
#include "core/viewid/analysis.h"

namespace dxlens::viewid {

/// A step of a chain, ready to be shown.
struct TraceStep : Step {
    std::string text;  ///< one short line, with DXIL ops and semantics by name: "%3 = LoadInput NORMAL.y"
    dxil::SourceLine source;
};

std::vector<TraceStep> traceOf(const dxil::Shader& shader, const ir::Printer& printer, const dxil::SourceMap& sources,
                               const Chain& chain);

}  // namespace dxlens::viewid
