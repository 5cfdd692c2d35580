#include "core/scenario/field.h"

#include "core/scenario/spelling.h"
#include "core/support/near_miss.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace dxlens::scenario {
namespace {

constexpr size_t kMaxUnknownKeysListed = 100;

std::optional<Number> numberOf(const Json& value) {
    if (value.is_number_unsigned())
        return value.get<uint64_t>();
    if (value.is_number_integer())
        return value.get<int64_t>();
    if (value.is_number())
        return value.get<double>();
    const std::optional<Number> spelled = value.is_string() ? parseNumber(value.get<std::string>()) : std::nullopt;
    return spelled && !std::isfinite(toDouble(*spelled)) ? spelled : std::nullopt;
}

}  // namespace

Field::operator bool() const {
    return value_ && !value_->is_null();
}

bool Field::isText() const {
    return value_ && value_->is_string();
}

std::string Field::handOn() const {
    log_->handedOn.insert(value_);
    return toLine(*value_);
}

void Field::fail(std::string_view problem) const {
    if (log_->firstError.empty())
        log_->firstError = text("{} {}", place_.empty() ? "the file" : place_, problem);
}

bool Field::require(bool holds, std::string_view wanted) const {
    if (!holds)
        fail(value_ ? text("must be {}", wanted) : text("is missing; add it as {}", wanted));
    return holds;
}

Field Field::member(std::string_view key, const Json* value) const {
    return {value, place_.empty() ? std::string(key) : text("{}.{}", place_, key), *log_};
}

Field Field::item(size_t index) const {
    return {&(*value_)[index], text("{}[{}]", place_, index), *log_};
}

Field Field::operator[](std::string_view key) const {
    if (!require(value_ && value_->is_object(), "an object"))
        return member(key, nullptr);
    if (std::vector<std::string>& asked = log_->asked[value_]; std::ranges::count(asked, key) == 0)
        asked.emplace_back(key);
    const auto found = value_->find(key);
    const Json* value = found == value_->end() ? nullptr : &*found;
    log_->visited.insert(value);
    return member(key, value);
}

std::vector<Field> Field::items(size_t most) const {
    if (!*this || !require(value_->is_array(), "a list"))
        return {};
    if (value_->size() > most) {
        fail(text("has {} items, and the limit is {}; list fewer", value_->size(), most));
        return {};
    }
    std::vector<Field> fields;
    for (size_t index = 0; index < value_->size(); ++index)
        fields.push_back(item(index));
    return fields;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
    std::vector<std::pair<std::string, Field>> fields;
    if (*this && require(value_->is_object(), "an object")) {
        for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
            log_->visited.insert(&value);
            fields.emplace_back(key, member(key, &value));
        }
    }
    return fields;
}

std::string Field::string() const {
    return require(isText(), "text in quotes") ? value_->get<std::string>() : std::string();
}

bool Field::flag(bool absent) const {
    return *this && require(value_->is_boolean(), "true or false") ? value_->get<bool>() : absent;
}

Number Field::number() const {
    const std::optional<Number> number = value_ ? numberOf(*value_) : std::nullopt;
    return require(number.has_value(), "a number") ? *number : Number();
}

std::vector<std::optional<Number>> Field::numbers() const {
    std::vector<std::optional<Number>> numbers;
    if (!require(value_ && value_->is_array(), "a list of numbers"))
        return numbers;
    numbers.reserve(value_->size());
    for (const Json& value : *value_) {
        numbers.push_back(numberOf(value));
        if (!numbers.back() && !value.is_null()) {
            item(numbers.size() - 1).fail("must be a number");
            break;
        }
    }
    return numbers;
}

Values Field::values(ScalarType type) const {
    const std::vector<std::optional<Number>> listedNumbers = numbers();
    Values values = Values::zeros(type, listedNumbers.size());
    for (size_t index = 0; index < listedNumbers.size(); ++index) {
        if (!listedNumbers[index] || !values.set(index, *listedNumbers[index])) {
            item(index).fail(text("must be a number that fits {}", spelling::kTypes[static_cast<size_t>(type)]));
            break;
        }
    }
    return values;
}

uint32_t Field::integer(uint32_t least, uint32_t most) const {
    const double number = value_ && value_->is_number() ? value_->get<double>() : -1;
    const bool fits = number >= least && number <= most && std::trunc(number) == number;
    const std::string wanted = least == most ? text("{}", least) : text("a whole number from {} to {}", least, most);
    return require(fits, wanted) ? static_cast<uint32_t>(number) : least;
}

size_t Field::positionAmong(std::span<const std::string_view> words) const {
    const auto found = isText() ? std::ranges::find(words, value_->get<std::string>()) : words.end();
    if (found != words.end())
        return found - words.begin();
    require(false, listed(std::vector<std::string>(words.begin(), words.end()), "or"));
    return 0;
}

UnknownKeys Field::unknownKeys() const {
    UnknownKeys unknown;
    collectUnknownKeys(unknown);
    return unknown;
}

void Field::collectUnknownKeys(UnknownKeys& unknown) const {
    if (log_->handedOn.contains(value_))
        return;
    if (value_->is_object()) {
        for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
            const Field field = member(key, &value);
            if (log_->visited.contains(&value)) {
                field.collectUnknownKeys(unknown);
                continue;
            }
            if (unknown.places.size() < kMaxUnknownKeysListed)
                unknown.places.push_back(field.place_);
            if (const auto meant = unknown.misspelling.empty() ? nearMiss(key, log_->asked[value_]) : std::nullopt)
                unknown.misspelling = text("{} is no key of a scenario; write `{}`, or `_{}` to have it ignored",
                                           field.place_, *meant, key);
        }
    }
    for (size_t index = 0; value_->is_array() && index < value_->size(); ++index) {
        if ((*value_)[index].is_object())
            item(index).collectUnknownKeys(unknown);
    }
}

Json toJson(Number number) {
    if (!std::isfinite(toDouble(number)))
        return std::isnan(toDouble(number)) ? "nan" : toText(number, ScalarType::F64);
    return std::visit([](auto value) { return Json(value); }, number);
}

}  // namespace dxlens::scenario
