#include "core/support/json_object.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens {

Error JsonObject::readDocument(std::string_view json, Reader read) {
    // The parser copies values recursively, so deep nesting would overflow the stack.
    constexpr int kMostLevels = 64;
    bool isShallow = true;
    const auto watchDepth = [&](int depth, Json::parse_event_t, Json&) {
        isShallow = isShallow && depth <= kMostLevels;
        return depth <= kMostLevels;
    };
    Json document;
    try {
        document = Json::parse(json, watchDepth, true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        return failure("this is not JSON: {}", llvm::StringRef(error.what()).split("] ").second.str());
    }
    if (!isShallow)
        return failure("the file nests more than {} levels deep; check its brackets", kMostLevels);
    std::string fault;
    JsonObject(document, {}, fault).readWith(read);
    return fault.empty() ? Error::success() : failureFromText(fault);
}

bool JsonObject::hasString(std::string_view key) {
    return has(key) && find(key)->is_string();
}

std::string JsonObject::string(std::string_view key, Need need) {
    const Json* value = find(key, need);
    if (value && value->is_string())
        return value->get<std::string>();
    if (value)
        fail(key, "must be a string");
    return {};
}

std::vector<std::string> JsonObject::strings(std::string_view key, Need need) {
    const Json* list = find(key, need);
    if (list && list->is_array() && std::ranges::all_of(*list, &Json::is_string))
        return list->get<std::vector<std::string>>();
    if (list)
        fail(key, "must be a list of strings in [ ]");
    return {};
}

uint32_t JsonObject::number(std::string_view key, Need need, uint32_t least, uint32_t most) {
    const Json* value = find(key, need);
    if (!value)
        return least;
    const double number = value->is_number() ? value->get<double>() : -1;
    if (number >= least && number <= most && std::trunc(number) == number)
        return static_cast<uint32_t>(number);
    fail(key, text("must be a whole number from {} to {}, without quotes", least, most));
    return least;
}

bool JsonObject::flag(std::string_view key) {
    const Json* value = find(key);
    if (value && !value->is_boolean())
        fail(key, "must be true or false, without quotes");
    return value && *value == true;
}

void JsonObject::object(std::string_view key, Reader read) {
    if (const Json* value = find(key))
        JsonObject(*value, placeOf(key), fault_).readWith(read);
}

void JsonObject::objects(std::string_view key, Reader read, Need need) {
    const Json* list = find(key, need);
    if (list && !list->is_array())
        return fail(key, "must be a list in [ ]");
    for (size_t index = 0; list && index < list->size(); ++index)
        JsonObject((*list)[index], text("{}[{}]", placeOf(key), index), fault_).readWith(read);
}

std::vector<std::string> JsonObject::keys() const {
    std::vector<std::string> names;
    for (const auto& item : object_.items())
        if (item.key() != "comment")
            names.push_back(item.key());
    return names;
}

void JsonObject::fail(std::string_view key, std::string_view problem) {
    if (fault_.empty())
        fault_ = text("{} {}", key.empty() && place_.empty() ? "the file" : placeOf(key), problem);
}

const JsonObject::Json* JsonObject::find(std::string_view key, Need need) {
    if (!llvm::is_contained(knownKeys_, key))
        knownKeys_.emplace_back(key);
    const auto found = object_.find(key);
    if (found != object_.end() && !found->is_null())
        return &*found;
    if (need == kRequired)
        fail(key, "is missing");
    return nullptr;
}

void JsonObject::readWith(Reader read) {
    if (!object_.is_object())
        fail({}, "must be an object in { }");
    if (!fault_.empty())
        return;
    read(*this);
    for (const std::string& key : keys())
        if (!llvm::is_contained(knownKeys_, key))
            fail(key, "is no known key; the keys here are " + llvm::join(knownKeys_, ", "));
}

std::string JsonObject::placeOf(std::string_view key) const {
    return place_.empty() || key.empty() ? place_ + std::string(key) : text("{}.{}", place_, key);
}

}  // namespace dxlens
