#pragma once

#include "core/support/explanation.h"

#include <span>

namespace dxlens::report {

using Row = std::vector<std::string>;

/// Rows with their columns aligned, each line indented and ended.
std::string table(std::span<const Row> rows, size_t indent = 2);

/// The title, the facts as a table, then the reasons wrapped to 100 columns.
std::string toText(const Explanation& explanation);

}  // namespace dxlens::report
