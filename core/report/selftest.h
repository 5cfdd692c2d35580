#pragma once

#include "core/run/selftest.h"
#include "core/support/json.h"

// The text is Markdown, for a bug report. It comes in three parts, so that each row can be printed when it is known.
namespace dxlens::report {

/// `build` names the program's version and the system.
std::string selfTestHeading(std::string_view build, const run::DeviceSummary& device);
std::string selfTestRow(const run::Trial& trial);
/// The counts, and the whole of what is known of each trial that did not pass.
std::string selfTestEnding(std::span<const run::Trial> trials);

Json selfTestJson(std::string_view build, Json device, std::span<const run::Trial> trials);

}  // namespace dxlens::report
