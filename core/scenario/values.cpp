#include "core/scenario/values.h"

#include "core/support/half.h"
#include "core/support/text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <llvm/Support/MathExtras.h>

namespace dxlens::scenario {
namespace {

bool isSigned(ScalarType type) {
    return type == ScalarType::I16 || type == ScalarType::I32 || type == ScalarType::I64;
}

uint64_t floatBits(double value, ScalarType type) {
    if (type == ScalarType::F64)
        return std::bit_cast<uint64_t>(value);
    if (type == ScalarType::F32)
        return std::bit_cast<uint32_t>(static_cast<float>(value));
    return toHalf(value);
}

std::optional<uint64_t> integerBits(Number number, ScalarType type) {
    constexpr double kExactIntegers = 0x1p53;
    if (const auto* real = std::get_if<double>(&number)) {
        if (std::trunc(*real) != *real || std::abs(*real) > kExactIntegers)
            return std::nullopt;
        number = static_cast<int64_t>(*real);
    }
    const unsigned width = 8 * bytesOf(type);
    const uint64_t bits = std::visit([](auto value) { return static_cast<uint64_t>(value); }, number);
    const bool fits = toDouble(number) < 0 ? isSigned(type) && llvm::isIntN(width, static_cast<int64_t>(bits))
                                           : llvm::isUIntN(isSigned(type) ? width - 1 : width, bits);
    return fits ? std::optional(bits) : std::nullopt;
}

ScalarType mixedTypeOf(Number number) {
    return std::holds_alternative<double>(number) ? ScalarType::F32
           : toDouble(number) < 0                 ? ScalarType::I32
                                                  : ScalarType::U32;
}

Number mixedNumber(uint32_t bits) {
    const float real = std::bit_cast<float>(bits);
    return std::abs(real) > 1e-12F && std::abs(real) < 1e12F ? Number(double{real}) : Number(uint64_t{bits});
}

Number numberAt(Bytes bytes, size_t index, ScalarType type) {
    const uint32_t width = bytesOf(type);
    uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + index * width, width);
    switch (type) {
    case ScalarType::F16: return double{fromHalf(static_cast<uint32_t>(bits))};
    case ScalarType::F32: return double{std::bit_cast<float>(static_cast<uint32_t>(bits))};
    case ScalarType::F64: return std::bit_cast<double>(bits);
    case ScalarType::Mixed: return mixedNumber(bits);
    default: return isSigned(type) ? Number(llvm::SignExtend64(bits, 8 * width)) : Number(bits);
    }
}

template <class T>
std::optional<Number> parseAs(std::string_view characters) {
    T value{};
    const char* end = std::to_address(characters.end());
    const auto [stop, error] = std::from_chars(std::to_address(characters.begin()), end, value);
    return error == std::errc() && stop == end ? std::optional<Number>(value) : std::nullopt;
}

}  // namespace

uint32_t bytesOf(ScalarType type) {
    constexpr uint32_t kBytes[] = {2, 4, 8, 2, 2, 4, 4, 8, 8, 1, 4};
    return kBytes[static_cast<size_t>(type)];
}

bool isFloat(ScalarType type) {
    return type <= ScalarType::F64;
}

double toDouble(Number number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::string toText(Number number, ScalarType type) {
    if (std::holds_alternative<double>(number) && (type < ScalarType::F64 || type == ScalarType::Mixed))
        return type == ScalarType::Mixed ? text("{:#}", static_cast<float>(toDouble(number)))
                                         : text("{}", static_cast<float>(toDouble(number)));
    return std::visit([](auto value) { return text("{}", value); }, number);
}

std::optional<Number> parseNumber(std::string_view characters) {
    if (const std::optional<Number> natural = parseAs<uint64_t>(characters))
        return natural;
    if (const std::optional<Number> integer = parseAs<int64_t>(characters); integer && toDouble(*integer) != 0)
        return integer;
    return parseAs<double>(characters);
}

bool Values::isZero() const {
    return std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; });
}

Number Values::at(size_t index) const {
    return numberAt(bytes, index, type);
}

Number Values::atLike(size_t index, Number model) const {
    return numberAt(bytes, index, type == ScalarType::Mixed ? mixedTypeOf(model) : type);
}

bool Values::set(size_t index, Number number) {
    const ScalarType scalar = type == ScalarType::Mixed ? mixedTypeOf(number) : type;
    const std::optional<uint64_t> bits =
        isFloat(scalar) ? floatBits(toDouble(number), scalar) : integerBits(number, scalar);
    if (bits)
        std::memcpy(bytes.data() + index * bytesOf(type), &*bits, bytesOf(type));
    return bits.has_value();
}

}  // namespace dxlens::scenario
