#pragma once

#include "core/dxil/finding.h"
#include "core/viewid/trace.h"

namespace dxlens::pipeline {

/// A finding with all that helps to track it down.
struct Diagnostic : Finding {
    uint32_t messageId = 0;  ///< the D3D12_MESSAGE_ID that the debug layer reports; 0 if there is none
    dxil::SourceLine source;
    std::vector<viewid::TraceStep> trace;  ///< behind a dependency that DXC misses
};

}  // namespace dxlens::pipeline
