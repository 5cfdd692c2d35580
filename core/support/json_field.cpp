#include "core/support/json_field.h"

#include "core/support/files.h"
#include "core/support/near_miss.h"
#include "core/support/paths.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

namespace dxlens {
namespace {

constexpr size_t kMaxIgnoredKeysListed = 100;

}  // namespace

struct JsonField::Log {
    std::string firstError;
    std::string misspelling;  ///< an error about the first key that is a near miss of a known one
    std::vector<IgnoredKey> ignoredKeys;
    std::set<const Json*> visited;
    std::set<const Json*> handedOn;
    std::map<const Json*, std::vector<std::string>> asked;  ///< the keys that each object may have
    std::set<std::string> repeatedKeys;                     ///< their places

    void noteAsRepeated(const std::string& place) {
        if (ignoredKeys.size() < kMaxIgnoredKeysListed)
            ignoredKeys.push_back({place, text("{} is repeated, and only the last counts; merge them", place)});
    }
};

Expected<std::vector<IgnoredKey>> JsonField::readDocument(std::string_view json, const JsonFormat& format,
                                                          llvm::function_ref<void(const JsonField&)> read) {
    Log log;
    DXLENS_ASSIGN(const Json document, parseJson(json, format.limits, &log.repeatedKeys));
    const JsonField file(&document, "", log);
    if (const uint32_t version = format.version == JsonFormat::kForeign ? 0 : file["version"].integer(1);
        version > format.version)
        return failure("version is {}, and this dxlens reads version {}; update it", version, format.version);
    read(file);
    file.findIgnoredKeys(format);
    // A misspelt key that is required is missing as well.
    if (!log.firstError.empty() && !log.misspelling.empty())
        return failure("{}; also, {}", log.firstError, log.misspelling);
    if (!log.firstError.empty() || !log.misspelling.empty())
        return failureFromText(log.firstError + log.misspelling);
    return std::move(log.ignoredKeys);
}

Expected<std::vector<IgnoredKey>> JsonField::readFile(const std::string& path, const JsonFormat& format,
                                                      llvm::function_ref<void(const JsonField&)> read) {
    DXLENS_ASSIGN(const std::string json, readTextFile(path));
    DXLENS_ASSIGN(std::vector<IgnoredKey> ignored, within(path, readDocument(json, format, read)));
    for (IgnoredKey& key : ignored)
        key.sentence = text("{}: {}", path, key.sentence);
    return ignored;
}

JsonField::operator bool() const {
    return value_ && !value_->is_null();
}

bool JsonField::isText() const {
    return value_ && value_->is_string();
}

std::string JsonField::handOn() const {
    log_->handedOn.insert(value_);
    return toLine(*value_);
}

void JsonField::fail(std::string_view problem) const {
    if (log_->firstError.empty())
        log_->firstError = text("{} {}", place_.empty() ? "the file" : place_, problem);
}

bool JsonField::require(bool holds, std::string_view wanted) const {
    if (!holds)
        fail(value_ ? text("must be {}", wanted) : text("is missing; add it as {}", wanted));
    return holds;
}

JsonField JsonField::requiredList() const {
    require(static_cast<bool>(*this), "a list");
    return *this;
}

JsonField JsonField::member(std::string_view key, const Json* value) const {
    return {value, place_.empty() ? std::string(key) : text("{}.{}", place_, key), *log_};
}

JsonField JsonField::item(size_t index) const {
    return {&(*value_)[index], text("{}[{}]", place_, index), *log_};
}

JsonField JsonField::operator[](std::string_view key) const {
    if (!require(value_ && value_->is_object(), "an object"))
        return member(key, nullptr);
    if (std::vector<std::string>& asked = log_->asked[value_]; std::ranges::count(asked, key) == 0)
        asked.emplace_back(key);
    const auto found = value_->find(key);
    const Json* value = found == value_->end() ? nullptr : &*found;
    log_->visited.insert(value);
    return member(key, value);
}

std::vector<JsonField> JsonField::items(size_t most) const {
    if (!*this || value_->empty() || !require(value_->is_array(), "a list"))  // {} is as empty as []
        return {};
    if (value_->size() > most) {
        fail(text("has {} items, and the limit is {}; list fewer", value_->size(), most));
        return {};
    }
    std::vector<JsonField> fields;
    for (size_t index = 0; index < value_->size(); ++index)
        fields.push_back(item(index));
    return fields;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
    std::vector<std::pair<std::string, JsonField>> fields;
    if (*this && !value_->empty() && require(value_->is_object(), "an object")) {
        for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
            log_->visited.insert(&value);
            fields.emplace_back(key, member(key, &value));
        }
    }
    return fields;
}

std::vector<std::string> JsonField::strings() const {
    std::vector<std::string> texts;
    for (const JsonField& field : items())
        texts.push_back(field.string());
    return texts;
}

std::string JsonField::path(const std::string& folder) const {
    return pathFrom(folder, stringOr(""));
}

std::string JsonField::string() const {
    return require(isText(), "text in quotes") ? value_->get<std::string>() : std::string();
}

bool JsonField::flag(bool absent) const {
    return *this && require(value_->is_boolean(), "true or false") ? value_->get<bool>() : absent;
}

double JsonField::realOr(double absent) const {
    return *this && require(value_->is_number(), "a number") ? value_->get<double>() : absent;
}

uint32_t JsonField::integer(uint32_t least, uint32_t most) const {
    const double number = value_ && value_->is_number() ? value_->get<double>() : -1;
    const bool fits = number >= least && number <= most && std::trunc(number) == number;
    const std::string wanted = least == most ? text("{}", least) : text("a whole number from {} to {}", least, most);
    return require(fits, wanted) ? static_cast<uint32_t>(number) : least;
}

size_t JsonField::positionAmong(std::span<const std::string_view> words) const {
    const auto found = isText() ? std::ranges::find(words, value_->get<std::string>()) : words.end();
    if (found != words.end())
        return found - words.begin();
    require(false, listed(std::vector<std::string>(words.begin(), words.end()), "or"));
    return 0;
}

void JsonField::findIgnoredKeys(const JsonFormat& format) const {
    if (log_->repeatedKeys.contains(place_))
        log_->noteAsRepeated(place_);
    if (log_->handedOn.contains(value_)) {
        // The other reader gets the value without its repeats.
        for (const std::string& place : log_->repeatedKeys)
            if (place.starts_with(place_ + '.') && !place.ends_with(".comment"))
                log_->noteAsRepeated(place);
        return;
    }
    if (value_->is_object()) {
        for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
            if (log_->visited.contains(&value))
                member(key, &value).findIgnoredKeys(format);
            else if (key != "comment")
                member(key, &value).noteAsUnknown(key, value_, format);
        }
    }
    for (size_t index = 0; value_->is_array() && index < value_->size(); ++index) {
        if ((*value_)[index].is_object())
            item(index).findIgnoredKeys(format);
    }
}

void JsonField::noteAsUnknown(const std::string& key, const Json* owner, const JsonFormat& format) const {
    const bool hasRoom = log_->ignoredKeys.size() < kMaxIgnoredKeysListed;
    if (!log_->misspelling.empty() || (!hasRoom && !format.decidesVerdict))
        return;
    const std::optional<std::string> meant = nearMiss(key, log_->asked[owner]);
    const std::string fact = text("{} is no key of {}", place_, format.name);
    if (meant && format.decidesVerdict)
        log_->misspelling = text("{}; write `{}`, or `_{}` to have it ignored", fact, *meant, key);
    else if (hasRoom)
        log_->ignoredKeys.push_back(
            {place_, text("{}, and is ignored{}", fact, meant ? text("; write `{}`", *meant) : "")});
}

}  // namespace dxlens
