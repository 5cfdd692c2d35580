// LLVM's own operations on numbers, with D3D's answers where LLVM leaves them undefined.
#include "core/cpu/ops/lanewise.h"

#include <cmath>

namespace dxlens::cpu {
namespace {

using ir::Op;
using ir::Predicate;

/// Shifts take only the low bits of their count.
Operand shiftCount(StepWriter& writer, const Operand& count) {
    if (count.constant && count.bits < 64)
        return integerLike(writer, count, *count.constant & (count.bits - 1));
    return onIntegers<uint32_t>(writer, Flow::Integer, std::bit_and<>(), count,
                                integerLike(writer, count, count.bits - 1));
}

Operand writeBinary(StepWriter& writer, Op op, const Operand& left, const Operand& right) {
    const auto floats = [&](auto function) { return onFloats(writer, Flow::Float, function, left, right); };
    const auto words = [&](auto function, Flow flow = Flow::Integer) {
        return onIntegers<uint32_t>(writer, flow, function, left, right);
    };
    const auto bits = [&](auto function, Flow flow) {
        if (left.bits == 64)
            return words(function, flow);
        using Made = Lanewise<decltype(function), uint32_t, uint32_t>;
        return writer.compute(Made::run, flow, left, {left, right});
    };
    const auto signedWords = [&](auto function) {
        return onIntegers<int32_t>(writer, Flow::Integer, function, left, right);
    };
    switch (op) {
    case Op::FAdd: return floats(std::plus<>());
    case Op::FSub: return floats(std::minus<>());
    case Op::FMul: return floats(std::multiplies<>());
    case Op::FDiv: return floats(std::divides<>());
    case Op::FRem: return floats([](auto a, auto b) { return std::fmod(a, b); });
    case Op::Add: return words(std::plus<>());
    case Op::Sub: return words(std::minus<>());
    case Op::Mul: return words(std::multiplies<>());
    case Op::And: return bits(std::bit_and<>(), Flow::And);
    case Op::Or: return bits(std::bit_or<>(), Flow::Or);
    case Op::Xor: return bits(std::bit_xor<>(), Flow::Integer);
    case Op::UDiv: return words([](auto a, auto b) { return b == 0 ? ~b : a / b; });
    case Op::URem: return words([](auto a, auto b) { return b == 0 ? ~b : a % b; });
    case Op::SDiv:
        return signedWords([]<class Integer>(Integer a, Integer b) {
            const auto negated = static_cast<Integer>(0 - static_cast<std::make_unsigned_t<Integer>>(a));
            return b == 0 ? ~b : b == -1 ? negated : a / b;
        });
    case Op::SRem: return signedWords([](auto a, auto b) { return b == 0 ? ~b : b == -1 ? ~b : a % b; });
    case Op::Shl:
        return onIntegers<uint32_t>(
            writer, Flow::Integer, [](auto a, auto b) { return a << b; }, left, shiftCount(writer, right));
    case Op::LShr:
        return onIntegers<uint32_t>(
            writer, Flow::Integer, [](auto a, auto b) { return a >> b; }, left, shiftCount(writer, right));
    default:
        return onIntegers<int32_t>(
            writer, Flow::Integer, [](auto a, auto b) { return a >> b; }, left, shiftCount(writer, right));
    }
}

Operand writeComparison(StepWriter& writer, Predicate predicate, const Operand& left, const Operand& right) {
    const auto floats = [&](auto function) {
        // Widening twice would hide from the sanitizer that a value is compared with itself.
        const Operand wide = left.bits == 16 ? widenedFloat(writer, left) : left;
        return onFloats(writer, Flow::Compare, function, wide,
                        left.row == right.row ? wide
                        : right.bits == 16    ? widenedFloat(writer, right)
                                              : right);
    };
    const auto words = [&](auto function) {
        return onIntegers<uint32_t>(writer, Flow::Integer, function, left, right);
    };
    const auto signedWords = [&](auto function) {
        return onIntegers<int32_t>(writer, Flow::Integer, function, left, right);
    };
    const auto swapped = [&](Predicate other) { return writeComparison(writer, other, right, left); };
    switch (predicate) {
    case Predicate::False:
    case Predicate::True: return integerLike(writer, {.bits = 1}, predicate == Predicate::True ? 1 : 0);
    case Predicate::OEq: return floats(std::equal_to<>());
    case Predicate::OLt: return floats(std::less<>());
    case Predicate::OLe: return floats(std::less_equal<>());
    case Predicate::OGt: return swapped(Predicate::OLt);
    case Predicate::OGe: return swapped(Predicate::OLe);
    case Predicate::ONe: return floats([](auto a, auto b) { return std::islessgreater(a, b); });
    case Predicate::Ord:
        return onFloats(writer, Flow::Integer, [](auto a, auto b) { return !std::isunordered(a, b); }, left, right);
    case Predicate::Uno:
        return onFloats(writer, Flow::Integer, [](auto a, auto b) { return std::isunordered(a, b); }, left, right);
    case Predicate::FUEq: return floats([](auto a, auto b) { return !std::islessgreater(a, b); });
    case Predicate::FULt: return floats([](auto a, auto b) { return !(a >= b); });
    case Predicate::FULe: return floats([](auto a, auto b) { return !(a > b); });
    case Predicate::FUGt: return swapped(Predicate::FULt);
    case Predicate::FUGe: return swapped(Predicate::FULe);
    case Predicate::FUNe: return floats(std::not_equal_to<>());
    case Predicate::Eq: return words(std::equal_to<>());
    case Predicate::Ne: return words(std::not_equal_to<>());
    case Predicate::ULt: return words(std::less<>());
    case Predicate::ULe: return words(std::less_equal<>());
    case Predicate::UGt: return swapped(Predicate::ULt);
    case Predicate::UGe: return swapped(Predicate::ULe);
    case Predicate::SLt: return signedWords(std::less<>());
    case Predicate::SLe: return signedWords(std::less_equal<>());
    case Predicate::SGt: return swapped(Predicate::SLt);
    case Predicate::SGe: break;
    }
    return swapped(Predicate::SLe);
}

template <class Word>
Operand extended(StepWriter& writer, const Operand& value, uint8_t bits) {
    using Wide = std::conditional_t<std::is_signed_v<Word>, int64_t, uint64_t>;
    const Operand word = widenedInteger(writer, value, std::is_signed_v<Word>);
    if (bits == 64)
        return lanewise<Word>(writer, Flow::Integer, [](Word narrow) { return Wide{narrow}; }, {word});
    return narrowedInteger(writer, word, bits);
}

template <class Word>
Operand integerToFloat(StepWriter& writer, const Operand& value, uint8_t bits) {
    using Wide = std::conditional_t<std::is_signed_v<Word>, int64_t, uint64_t>;
    const auto convert = [&](auto function) {
        const Operand word = widenedInteger(writer, value, std::is_signed_v<Word>);
        return value.bits == 64 ? lanewise<Wide>(writer, Flow::Integer, function, {word})
                                : lanewise<Word>(writer, Flow::Integer, function, {word});
    };
    if (bits == 64)
        return convert([](auto integer) { return static_cast<double>(integer); });
    const Operand single = convert([](auto integer) { return static_cast<float>(integer); });
    return bits == 16 ? narrowedFloat(writer, single, bits) : single;
}

Operand writeCast(StepWriter& writer, Op op, const Operand& value, uint8_t bits) {
    switch (op) {
    case Op::Trunc: return narrowedInteger(writer, value, bits);
    case Op::ZExt: return extended<uint32_t>(writer, value, bits);
    case Op::SExt: return extended<int32_t>(writer, value, bits);
    case Op::FPToUI:
    case Op::FPToSI: return floatToInteger(writer, value, bits, op == Op::FPToSI);
    case Op::UIToFP: return integerToFloat<uint32_t>(writer, value, bits);
    case Op::SIToFP: return integerToFloat<int32_t>(writer, value, bits);
    default: return resizedFloat(writer, value, bits);
    }
}

/// Between vectors whose elements differ in width.
Operand writeRegrouping(StepWriter& writer, const Operand& value, const Operand& type) {
    const uint8_t unit = std::min<uint8_t>({value.bits, type.bits, 32});
    llvm::SmallVector<Operand> units;
    for (Row row = value.row; row < value.row + value.rows; ++row) {
        for (uint32_t shift = 0; shift < std::min<uint32_t>(value.bits, 32); shift += unit) {
            const Operand word =
                writeBinary(writer, Op::LShr, writer.at(row, kWordType), integerLike(writer, kWordType, shift));
            units.push_back(writer.at(narrowedInteger(writer, word, unit).row, kWordType));
        }
    }
    llvm::SmallVector<Operand> rows;
    for (size_t index = 0; index < units.size(); ++index) {
        const uint32_t shift = index * unit % std::min<uint32_t>(type.bits, 32);
        if (shift == 0)
            rows.push_back(units[index]);
        else
            rows.back() =
                writeBinary(writer, Op::Or, rows.back(),
                            writeBinary(writer, Op::Shl, units[index], integerLike(writer, kWordType, shift)));
    }
    return writer.join(type, rows);
}

/// Row by row, so that it serves pointers, handles and structs too.
Operand writeSelection(StepWriter& writer, const Operand& type, llvm::ArrayRef<Operand> operands) {
    const auto choose = [](uint32_t condition, uint32_t first, uint32_t second) {
        return condition != 0 ? first : second;
    };
    llvm::SmallVector<Operand, 2> rows;
    for (uint32_t row = 0; row < type.rows; ++row) {
        const Operand condition = operands[0].element(operands[0].rows == 1 ? 0 : row / type.rowsEach());
        rows.push_back(lanewise<uint32_t, uint32_t, uint32_t>(
            writer, Flow::Select, choose,
            {condition, writer.at(operands[1].row + row, kWordType), writer.at(operands[2].row + row, kWordType)}));
    }
    Operand result = writer.join(type, rows);
    result.shape = std::max(operands[1].shape, operands[2].shape);
    return result;
}

}  // namespace

Operand writeComputation(StepWriter& writer, const ir::Value& instruction, const Operand& type,
                         llvm::ArrayRef<Operand> operands) {
    const Op op = instruction.op;
    if (op == Op::Select)
        return writeSelection(writer, type, operands);
    if (op == Op::BitCast || op == Op::AddrSpaceCast)
        return operands[0].bits == type.bits ? writer.at(operands[0].row, type)
                                             : writeRegrouping(writer, operands[0], type);
    return forEachElement(writer, type, operands, [&](llvm::ArrayRef<Operand> scalars) {
        if (isCast(op))
            return writeCast(writer, op, scalars[0], type.bits);
        return isBinary(op) ? writeBinary(writer, op, scalars[0], scalars[1])
                            : writeComparison(writer, instruction.predicate, scalars[0], scalars[1]);
    });
}

}  // namespace dxlens::cpu
