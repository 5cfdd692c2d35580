#pragma once

#include "core/support/json.h"

#include <nlohmann/json.hpp>

// For the parts of a report that a large library repeats thousands of times. nlohmann's braces make a temporary array
// of each key and value, and an ordered object copies all its values, however deep, each time that it grows.
namespace dxlens::report {

struct JsonField {
    std::string_view key;
    mutable Json value;  ///< mutable, so that it can be moved out of an initializer list
    bool isPresent = true;
};

/// The keys must differ.
inline Json jsonObject(std::initializer_list<JsonField> fields) {
    Json::object_t object;
    object.reserve(fields.size());
    for (const JsonField& field : fields)
        if (field.isPresent)
            object.emplace_back(field.key, std::move(field.value));
    return object;
}

template <class Items, class ToJson>
Json jsonArray(const Items& items, const ToJson& toJson) {
    Json::array_t array;
    array.reserve(items.size());
    for (const auto& item : items)
        array.emplace_back(toJson(item));
    return array;
}

}  // namespace dxlens::report
