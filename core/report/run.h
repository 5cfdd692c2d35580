#pragma once

#include "core/run/verdict.h"
#include "core/support/json.h"

namespace dxlens::report {

/// "0.41 ms", or "no timestamps".
std::string timeOf(const run::RunResult& result);
/// "512 by 512, 2 layers", or "8 values".
std::string sizeOf(const run::Output& output);
/// "hit record 2 (Box): closesthit".
std::string describe(const run::RecordVisit& visit, const scenario::Trace& trace);

Json runJson(const run::RunReport& report, const scenario::Scenario& scenario);
std::string runText(const run::RunReport& report, const scenario::Scenario& scenario);

Json deviceJson(const run::DeviceSummary& device, size_t number);
std::string deviceText(const run::DeviceSummary& device, size_t number);

/// "3 times, first in the compute shader at 13,0,0".
std::string occurrencesOf(const run::Fault& fault);

}  // namespace dxlens::report
