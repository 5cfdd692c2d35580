#pragma once

#include "core/support/error.h"
#include "core/support/json.h"

namespace dxlens::scenario {

/// Parses JSON in time proportional to its size, and stops at the first place that is past a limit on nesting or keys.
Expected<Json> parseDocument(std::string_view json);

}  // namespace dxlens::scenario
