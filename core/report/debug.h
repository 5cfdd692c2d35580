#pragma once

#include "core/debug/reasons.h"
#include "core/support/json.h"

namespace dxlens::report {

/// What `dxlens debug` found.
struct DebugReport {
    const debug::Session& session;
    std::vector<debug::Cursor> stops;
    std::vector<debug::Reason> reasons;
    bool isCompared = false;
    bool isComparedToEnd = true;  ///< else a recording was cut short
    std::optional<debug::Divergence> divergence;
    std::vector<std::string> notes;
};

Json debugJson(const DebugReport& report);
std::string debugText(const DebugReport& report);

}  // namespace dxlens::report
