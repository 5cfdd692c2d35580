#pragma once

#include "core/measure/ranking.h"
#include "core/support/json.h"

namespace dxlens::report {

/// The figures of the shader as it is, with "before" and "change" where it is compared.
Json costJson(const measure::Measurement& measured);

/// Before and after in columns, then where the cost lies. It lists the costliest lines, or all.
std::string costText(const measure::Measurement& measured, bool listsAllLines);

/// A row for each shader that was measured or removed.
std::string costTable(std::span<const measure::Summary> summaries, std::span<const size_t> figures, bool compares);

}  // namespace dxlens::report
