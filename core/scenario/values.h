#pragma once

#include "core/support/bytes.h"

#include <optional>
#include <string>
#include <variant>

namespace dxlens::scenario {

/// Mixed is 32-bit words, each a float or an integer as it is given. A word reads as a float if it is one of moderate
/// size.
enum class ScalarType : uint8_t { F16, F32, F64, I16, U16, I32, U32, I64, U64, U8, Mixed };

uint32_t bytesOf(ScalarType type);
bool isFloat(ScalarType type);

/// Holds every value of every scalar type exactly.
using Number = std::variant<int64_t, uint64_t, double>;

double toDouble(Number number);
/// With the fewest digits that tell it from the other values of its type.
std::string toText(Number number, ScalarType type);
/// Takes what `toText` gives.
std::optional<Number> parseNumber(std::string_view characters);

/// Numbers of one type, as they lie in a device's memory.
struct Values {
    ScalarType type = ScalarType::F32;
    ByteBuffer bytes;

    static Values zeros(ScalarType type, size_t count) { return {type, ByteBuffer(count * bytesOf(type))}; }

    size_t size() const { return bytes.size() / bytesOf(type); }
    bool isZero() const;
    Number at(size_t index) const;
    /// A mixed word is read as the type that `set` would give to `model`.
    Number atLike(size_t index, Number model) const;
    std::string textAt(size_t index) const { return toText(at(index), type); }
    /// A float is rounded. An integer that is out of range or has a fraction gives false, and changes nothing.
    bool set(size_t index, Number number);
    friend bool operator==(const Values&, const Values&) = default;
};

}  // namespace dxlens::scenario
