#include "core/scenario/json_numbers.h"

#include "core/scenario/spelling.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace dxlens::scenario {
namespace {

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

Number numberIn(const JsonField& field) {
    const std::optional<Number> number = field.value() ? numberOf(*field.value()) : std::nullopt;
    return field.require(number.has_value(), "a number") ? *number : Number();
}

std::vector<std::optional<Number>> numbersIn(const JsonField& field) {
    std::vector<std::optional<Number>> numbers;
    if (!field.require(field.value() && field.value()->is_array(), "a list of numbers"))
        return numbers;
    numbers.reserve(field.value()->size());
    for (const Json& value : *field.value()) {
        numbers.push_back(numberOf(value));
        if (!numbers.back() && !value.is_null()) {
            field.item(numbers.size() - 1).fail("must be a number");
            break;
        }
    }
    return numbers;
}

Values valuesIn(const JsonField& field, ScalarType type) {
    const std::vector<std::optional<Number>> listedNumbers = numbersIn(field);
    Values values = Values::zeros(type, listedNumbers.size());
    for (size_t index = 0; index < listedNumbers.size(); ++index) {
        if (!listedNumbers[index] || !values.set(index, *listedNumbers[index])) {
            field.item(index).fail(text("must be a number that fits {}", spelling::kTypes[static_cast<size_t>(type)]));
            break;
        }
    }
    return values;
}

Json toJson(Number number) {
    if (!std::isfinite(toDouble(number)))
        return std::isnan(toDouble(number)) ? "nan" : toText(number, ScalarType::F64);
    return std::visit([](auto value) { return Json(value); }, number);
}

}  // namespace dxlens::scenario
