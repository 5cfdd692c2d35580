#pragma once

#include "core/cpu/numbers.h"
#include "core/cpu/ops/ops.h"

#include <utility>

// Turns a function of scalars into a step. There are kernels for 32 and 64 bits only: narrower values are widened
// before, and narrowed after.
namespace dxlens::cpu {

template <class Scalar>
Scalar scalarIn(const uint32_t* row, uint32_t lanes, size_t lane) {
    if constexpr (sizeof(Scalar) == 8)
        return std::bit_cast<Scalar>(uint64_t{row[lanes + lane]} << 32 | row[lane]);
    else
        return std::bit_cast<Scalar>(row[lane]);
}

template <class Function, class... Inputs>
struct Lanewise {
    using Result = std::invoke_result_t<Function, Inputs...>;
    static constexpr bool kIsWide = sizeof(Result) == 8;
    static constexpr Operand kType{.rows = kIsWide ? 2 : 1,
                                   .bits = std::is_same_v<Result, bool> ? 1 : 8 * sizeof(Result),
                                   .isFloat = std::is_floating_point_v<Result>};

    template <class... Rows>
    static void onRows(uint32_t* __restrict result, uint32_t lanes, Rows... rows) {
        // Saying that lanes come in fours spares the vectorized loop its remainder.
        for (size_t lane = 0; lane < (lanes & ~(kMinLanes - 1)); ++lane) {
            const Result value = Function()(scalarIn<Inputs>(rows, lanes, lane)...);
            if constexpr (kIsWide) {
                result[lane] = static_cast<uint32_t>(std::bit_cast<uint64_t>(value));
                result[lanes + lane] = static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 32);
            } else if constexpr (std::is_same_v<Result, bool>) {
                result[lane] = value ? 1 : 0;
            } else {
                result[lane] = std::bit_cast<uint32_t>(value);
            }
        }
    }

    static void run(Wave& wave, const Step& step) {
        [&]<size_t... Positions>(std::index_sequence<Positions...>) {
            onRows(wave.words(step.result), wave.laneCount(), std::as_const(wave).words(step.inputs[Positions])...);
        }(std::index_sequence_for<Inputs...>());
    }
};

/// `function` must capture nothing.
template <class... Inputs, class Function>
Operand lanewise(StepWriter& writer, Flow flow, Function /*function*/, llvm::ArrayRef<Operand> inputs) {
    using Made = Lanewise<Function, Inputs...>;
    return writer.compute(Made::run, flow, Made::kType, inputs);
}

/// A half becomes a float, and a float loses its denormals if the shader asks for that.
Operand widenedFloat(StepWriter& writer, const Operand& value);
/// The reverse, for a result that should have `bits`. Any but a float passes.
Operand narrowedFloat(StepWriter& writer, const Operand& value, uint8_t bits);
/// To at least 32 bits.
Operand widenedInteger(StepWriter& writer, const Operand& value, bool isSigned);
Operand narrowedInteger(StepWriter& writer, const Operand& value, uint8_t bits);
Operand integerLike(StepWriter& writer, const Operand& model, uint64_t value);

template <class Scalar, class>
using Repeated = Scalar;

/// `function` takes floats or doubles.
template <class Function, class... Operands>
Operand onFloats(StepWriter& writer, Flow flow, Function function, const Operand& first, const Operands&... rest) {
    if (first.bits == 64)
        return lanewise<double, Repeated<double, Operands>...>(writer, flow, function, {first, rest...});
    return narrowedFloat(writer,
                         lanewise<float, Repeated<float, Operands>...>(
                             writer, flow, function, {widenedFloat(writer, first), widenedFloat(writer, rest)...}),
                         first.bits);
}

/// `function` takes integers of 32 or 64 bits, with the sign of `Word`.
template <class Word, class Function, class... Operands>
Operand onIntegers(StepWriter& writer, Flow flow, Function function, const Operand& first, const Operands&... rest) {
    constexpr bool kIsSigned = std::is_signed_v<Word>;
    using Wide = std::conditional_t<kIsSigned, int64_t, uint64_t>;
    if (first.bits == 64)
        return lanewise<Wide, Repeated<Wide, Operands>...>(writer, flow, function, {first, rest...});
    const Operand result = lanewise<Word, Repeated<Word, Operands>...>(
        writer, flow, function, {widenedInteger(writer, first, kIsSigned), widenedInteger(writer, rest, kIsSigned)...});
    return result.bits == 1 ? result : narrowedInteger(writer, result, first.bits);
}

/// Saturates, and turns NaN into 0.
Operand floatToInteger(StepWriter& writer, const Operand& value, uint8_t bits, bool isSigned);
Operand resizedFloat(StepWriter& writer, const Operand& value, uint8_t bits);

/// `scalar(operands)` for each element of a vector. An operand that is a scalar serves them all.
Operand forEachElement(StepWriter& writer, const Operand& type, llvm::ArrayRef<Operand> operands,
                       llvm::function_ref<Operand(llvm::ArrayRef<Operand>)> scalar);

}  // namespace dxlens::cpu
