#pragma once

#include "core/support/json.h"

#include <nlohmann/json.hpp>
#include <optional>

// For writing values that may be absent.
namespace dxlens {

template <class Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

void addUnlessEmpty(Json& json, const char* key, const auto& value) {
    if (!value.empty())
        json[key] = value;
}

}  // namespace dxlens
