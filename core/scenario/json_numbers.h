#pragma once

#include "core/scenario/values.h"
#include "core/support/json_field.h"

// A scenario's numbers in JSON. One that is not finite is the text "nan", "inf" or "-inf".
namespace dxlens::scenario {

Number numberIn(const JsonField& field);
/// A list of numbers and nulls.
std::vector<std::optional<Number>> numbersIn(const JsonField& field);
Values valuesIn(const JsonField& field, ScalarType type);

Json toJson(Number number);

}  // namespace dxlens::scenario
