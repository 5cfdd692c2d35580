#pragma once

#include "core/pipeline/batch.h"

// The results of `check`.
namespace dxlens::report {

/// In the style of a compiler's diagnostics, which editors and CI logs can follow, and a line of totals.
std::string findingsText(const pipeline::BatchResult& result);
/// One line of JSON.
std::string findingsJson(const pipeline::BatchResult& result);
/// A SARIF 2.1.0 log, with the files that could not be used as notifications.
std::string findingsSarif(const pipeline::BatchResult& result);

/// Every rule, as a table.
std::string rulesText();

}  // namespace dxlens::report
