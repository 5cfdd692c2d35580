#pragma once

#include "core/report/json.h"
#include "core/report/run_verdict.h"

namespace dxlens::report {

/// "0.41 ms", or "no timestamps".
std::string timeOf(const scenario::RunResult& result);
/// "512 by 512, 2 layers", or "8 values".
std::string sizeOf(const scenario::Output& output);
/// "hit record 2 (Box): closesthit".
std::string describe(const scenario::RecordVisit& visit, const scenario::Trace& trace);

Json runJson(const RunReport& report, const scenario::Scenario& scenario);
std::string runText(const RunReport& report, const scenario::Scenario& scenario);

Json deviceJson(const scenario::DeviceSummary& device, size_t number);
std::string deviceText(const scenario::DeviceSummary& device, size_t number);

}  // namespace dxlens::report
