#pragma once

#include "core/project/batch.h"

// The results of `check`.
namespace dxlens::report {

/// In the style of a compiler's diagnostics, which editors and CI logs can follow; then what was not checked, and a
/// line of totals.
std::string findingsText(const project::BatchResult& result);
/// One line of JSON.
std::string findingsJson(const project::BatchResult& result);

/// Every rule, as a table.
std::string rulesText();

}  // namespace dxlens::report
