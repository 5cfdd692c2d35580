#pragma once

#include "core/support/error.h"
#include "core/support/json.h"

#include <cstdint>
#include <set>

namespace dxlens {

struct JsonLimits {
    size_t nesting = 256;    ///< copying a much deeper value would overflow the stack
    size_t keys = SIZE_MAX;  ///< of one object
    size_t keyBytes = SIZE_MAX;
    /// Of two equal keys, the later one counts. This key of the document, and those below it, must not be repeated.
    std::string_view unrepeatedKey;
};

/// Parses JSON with comments in time proportional to its size, and stops at the first place that is past a limit.
/// `repeatedKeys` gets the places of the keys whose earlier value was dropped, up to 16 MiB of them.
Expected<Json> parseJson(std::string_view json, const JsonLimits& limits = {},
                         std::set<std::string>* repeatedKeys = nullptr);

}  // namespace dxlens
