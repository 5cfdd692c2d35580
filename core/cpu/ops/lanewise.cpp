#include "core/cpu/ops/lanewise.h"

#include "core/support/half.h"

#include <cmath>

namespace dxlens::cpu {
namespace {

constexpr Operand kHalfType{.rows = 1, .bits = 16, .isFloat = true};

Operand flushed(StepWriter& writer, const Operand& value) {
    const auto flush = [](float number) {
        return (bitsOf(number) & 0x7F800000) == 0 ? asFloat(bitsOf(number) & 0x80000000) : number;
    };
    return writer.flushesDenormals ? lanewise<float>(writer, Flow::Float, flush, {value}) : value;
}

template <class Float>
Operand roundedToHalf(StepWriter& writer, const Operand& value) {
    const auto round = [](Float number) { return toHalf(number); };
    return writer.compute(Lanewise<std::remove_const_t<decltype(round)>, Float>::run, Flow::Float, kHalfType, {value});
}

template <class Integer>
Operand saturated(StepWriter& writer, const Operand& value) {
    const auto convert = [](auto number) -> Integer {
        using Limits = std::numeric_limits<Integer>;
        using Float = decltype(number);
        return number >= static_cast<Float>(Limits::max())  ? Limits::max()
               : number > static_cast<Float>(Limits::min()) ? static_cast<Integer>(number)
               : number < 0                                 ? Limits::min()
                                                            : 0;
    };
    return onFloats(writer, Flow::Convert, convert, value);
}

}  // namespace

Operand widenedFloat(StepWriter& writer, const Operand& value) {
    if (value.bits != 16)
        return flushed(writer, value);
    return lanewise<uint32_t>(writer, Flow::Float, [](uint32_t bits) { return fromHalf(bits); }, {value});
}

Operand narrowedFloat(StepWriter& writer, const Operand& value, uint8_t bits) {
    if (!value.isFloat)
        return value;
    return bits == 16 ? roundedToHalf<float>(writer, value) : flushed(writer, value);
}

Operand resizedFloat(StepWriter& writer, const Operand& value, uint8_t bits) {
    if (value.bits == 64 && bits == 16)
        return roundedToHalf<double>(writer, value);
    if (bits == 64)
        return onFloats(
            writer, Flow::Float, [](auto number) { return static_cast<double>(number); }, widenedFloat(writer, value));
    const auto toSingle = [](double number) { return static_cast<float>(number); };
    return narrowedFloat(writer,
                         value.bits == 64 ? lanewise<double>(writer, Flow::Float, toSingle, {value})
                                          : widenedFloat(writer, value),
                         bits);
}

Operand integerLike(StepWriter& writer, const Operand& model, uint64_t value) {
    const uint32_t words[] = {static_cast<uint32_t>(value), static_cast<uint32_t>(value >> 32)};
    return writer.constant({.rows = model.rowsEach(), .bits = model.bits}, llvm::ArrayRef(words, model.rowsEach()));
}

Operand widenedInteger(StepWriter& writer, const Operand& value, bool isSigned) {
    if (value.bits >= 32 || !isSigned)
        return value.bits >= 32 ? value : writer.at(value.row, kWordType);
    const auto extend = [](uint32_t word, uint32_t sign) { return (word ^ sign) - sign; };
    return lanewise<uint32_t, uint32_t>(writer, Flow::Integer, extend,
                                        {value, integerLike(writer, kWordType, 1U << (value.bits - 1))});
}

Operand narrowedInteger(StepWriter& writer, const Operand& value, uint8_t bits) {
    if (bits >= 32)
        return bits == value.bits ? value : writer.at(value.row, kWordType);
    Operand result = lanewise<uint32_t, uint32_t>(writer, Flow::Integer, std::bit_and<uint32_t>(),
                                                  {value, integerLike(writer, kWordType, (1U << bits) - 1)});
    result.bits = bits;
    return result;
}

Operand floatToInteger(StepWriter& writer, const Operand& value, uint8_t bits, bool isSigned) {
    if (bits == 64)
        return isSigned ? saturated<int64_t>(writer, value) : saturated<uint64_t>(writer, value);
    if (bits == 32)
        return isSigned ? saturated<int32_t>(writer, value) : saturated<uint32_t>(writer, value);
    const auto clamp = [](int32_t number, int32_t least, int32_t most) { return std::clamp(number, least, most); };
    const Operand least = integerLike(writer, kWordType, isSigned ? llvm::minIntN(bits) : 0);
    const Operand most = integerLike(writer, kWordType, isSigned ? llvm::maxIntN(bits) : llvm::maxUIntN(bits));
    return narrowedInteger(writer,
                           lanewise<int32_t, int32_t, int32_t>(writer, Flow::Integer, clamp,
                                                               {saturated<int32_t>(writer, value), least, most}),
                           bits);
}

Operand writeIndex(StepWriter& writer, const Operand& index) {
    if (index.bits != 64)
        return widenedInteger(writer, index, true);
    const auto narrow = [](int64_t wide) { return std::in_range<int32_t>(wide) ? static_cast<int32_t>(wide) : -1; };
    return lanewise<int64_t>(writer, Flow::Integer, narrow, {index});
}

Operand forEachElement(StepWriter& writer, const Operand& type, llvm::ArrayRef<Operand> operands,
                       llvm::function_ref<Operand(llvm::ArrayRef<Operand>)> scalar) {
    llvm::SmallVector<Operand, 1> results;
    for (uint32_t index = 0; index < type.elementCount(); ++index) {
        llvm::SmallVector<Operand, 4> elements;
        for (const Operand& operand : operands)
            elements.push_back(operand.element(std::min(index, operand.elementCount() - 1)));
        results.push_back(scalar(elements));
    }
    return writer.join(type, results);
}

}  // namespace dxlens::cpu
