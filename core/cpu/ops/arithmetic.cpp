// The `dx.op` calls that compute, as DXIL.rst and D3D11.3's chapter 22 define them.
#include "core/cpu/ops/lanewise.h"
#include "core/support/half.h"

#include <cmath>
#include <llvm/Support/MathExtras.h>

namespace dxlens::cpu {
namespace {

using dxil::DxOp;
using Scalars = llvm::ArrayRef<Operand>;

/// Without a call into the C library, so that it vectorizes.
template <class Float>
Float nearest(Float number) {
    constexpr Float kWhole = 1 / std::numeric_limits<Float>::epsilon();
    return std::abs(number) < kWhole ? std::copysign(std::abs(number) + kWhole - kWhole, number) : number;
}

template <class Float>
Float roundedDown(Float number) {
    const Float whole = nearest(number);
    return whole > number ? whole - 1 : whole;
}

std::optional<Operand> writeFloatOp(StepWriter& writer, DxOp op, Scalars in) {
    const auto unary = [&](auto function) {
        return narrowedFloat(writer, lanewise<float>(writer, Flow::Float, function, {widenedFloat(writer, in[0])}),
                             in[0].bits);
    };
    const auto test = [&](auto function) { return onFloats(writer, Flow::Integer, function, in[0]); };
    switch (op) {
    case DxOp::FAbs: return onFloats(writer, Flow::Float, [](auto a) { return std::abs(a); }, in[0]);
    case DxOp::Saturate: return onFloats(writer, Flow::Float, [](auto a) { return a > 0 ? a < 1 ? a : 1 : 0; }, in[0]);
    case DxOp::IsNaN: return test([](auto a) { return std::isnan(a); });
    case DxOp::IsInf: return test([](auto a) { return std::isinf(a); });
    case DxOp::IsFinite: return test([](auto a) { return std::isfinite(a); });
    case DxOp::IsNormal:
        return in[0].bits == 16 ? test([](auto a) { return std::isfinite(a) && std::abs(a) >= 0x1p-14F; })
                                : test([](auto a) { return std::isnormal(a); });
    case DxOp::Cos: return unary([](float a) { return std::cos(a); });
    case DxOp::Sin: return unary([](float a) { return std::sin(a); });
    case DxOp::Tan: return unary([](float a) { return std::tan(a); });
    case DxOp::Acos: return unary([](float a) { return std::acos(a); });
    case DxOp::Asin: return unary([](float a) { return std::asin(a); });
    case DxOp::Atan: return unary([](float a) { return std::atan(a); });
    case DxOp::Hcos: return unary([](float a) { return std::cosh(a); });
    case DxOp::Hsin: return unary([](float a) { return std::sinh(a); });
    case DxOp::Htan: return unary([](float a) { return std::tanh(a); });
    case DxOp::Exp: return unary([](float a) { return std::exp2(a); });
    case DxOp::Log: return unary([](float a) { return std::log2(a); });
    case DxOp::Sqrt: return unary([](float a) { return std::sqrt(a); });
    case DxOp::Rsqrt: return unary([](float a) { return 1 / std::sqrt(a); });
    case DxOp::Round_ne: return unary([](float a) { return nearest(a); });
    case DxOp::Round_ni: return unary([](float a) { return roundedDown(a); });
    case DxOp::Round_pi: return unary([](float a) { return -roundedDown(-a); });
    case DxOp::Round_z: return unary([](float a) { return std::copysign(roundedDown(std::abs(a)), a); });
    case DxOp::Frc:  // the difference can round up to 1, which is out of range
        return in[0].bits == 16 ? unary([](float a) { return std::min(a - roundedDown(a), 1 - 0x1p-11F); })
                                : unary([](float a) { return std::min(a - roundedDown(a), 1 - 0x1p-24F); });
    case DxOp::FMax:
        return onFloats(
            writer, Flow::Float, [](auto a, auto b) { return a > b || std::isnan(b) ? a : b; }, in[0], in[1]);
    case DxOp::FMin:
        return onFloats(
            writer, Flow::Float, [](auto a, auto b) { return a < b || std::isnan(b) ? a : b; }, in[0], in[1]);
    case DxOp::FMad:
        return onFloats(writer, Flow::Float, [](auto a, auto b, auto c) { return a * b + c; }, in[0], in[1], in[2]);
    case DxOp::Fma:
        return onFloats(
            writer, Flow::Float, [](auto a, auto b, auto c) { return std::fma(a, b, c); }, in[0], in[1], in[2]);
    default: return std::nullopt;
    }
}

/// `function` takes the bits at the top of 64, and their number.
template <class Function>
Operand onBits(StepWriter& writer, const Operand& value, Function /*function*/) {
    const Operand width = integerLike(writer, kWordType, value.bits);
    const auto aligned = [](auto word, uint32_t bits) { return Function()(uint64_t{word} << (64 - bits), bits); };
    return value.bits == 64 ? lanewise<uint64_t, uint32_t>(writer, Flow::Integer, aligned, {value, width})
                            : lanewise<uint32_t, uint32_t>(writer, Flow::Integer, aligned, {value, width});
}

/// A field that passes bit 31 ends there.
template <class Word>
Word extractField(uint32_t width, uint32_t offset, Word value) {
    const uint32_t first = offset % 32;
    const uint32_t count = std::min(width % 32, 32 - first);
    return count == 0 ? 0 : static_cast<Word>(static_cast<uint32_t>(value) << (32 - first - count)) >> (32 - count);
}

uint32_t insertField(uint32_t width, uint32_t offset, uint32_t value, uint32_t into) {
    const uint32_t mask = ((1U << (width % 32)) - 1) << (offset % 32);
    return (value << (offset % 32) & mask) | (into & ~mask);
}

/// A reference byte of 0 is left out, and the sum saturates.
uint32_t sumOfDifferences(uint32_t reference, uint32_t source, uint32_t sum) {
    for (; reference != 0; reference >>= 8, source >>= 8)
        if (const int byte = static_cast<uint8_t>(reference); byte != 0)
            sum = llvm::SaturatingAdd<uint32_t>(sum, std::abs(byte - static_cast<uint8_t>(source)));
    return sum;
}

template <class Byte>
uint32_t dotOfBytes(uint32_t sum, uint32_t left, uint32_t right) {
    for (uint32_t shift = 0; shift < 32; shift += 8)
        sum += static_cast<Byte>(left >> shift) * static_cast<Byte>(right >> shift);
    return sum;
}

template <auto Function>
Operand onThreeWords(StepWriter& writer, Scalars in) {
    const auto call = [](uint32_t a, uint32_t b, uint32_t c) { return Function(a, b, c); };
    return lanewise<uint32_t, uint32_t, uint32_t>(writer, Flow::Integer, call, in);
}

std::optional<Operand> writeIntegerOp(StepWriter& writer, DxOp op, Scalars in) {
    const auto greater = [](auto a, auto b) { return std::max(a, b); };
    const auto lesser = [](auto a, auto b) { return std::min(a, b); };
    switch (op) {
    case DxOp::IMax: return onIntegers<int32_t>(writer, Flow::Pick, greater, in[0], in[1]);
    case DxOp::IMin: return onIntegers<int32_t>(writer, Flow::Pick, lesser, in[0], in[1]);
    case DxOp::UMax: return onIntegers<uint32_t>(writer, Flow::Pick, greater, in[0], in[1]);
    case DxOp::UMin: return onIntegers<uint32_t>(writer, Flow::Pick, lesser, in[0], in[1]);
    case DxOp::IMad:
    case DxOp::UMad:
        return onIntegers<uint32_t>(
            writer, Flow::Integer, [](auto a, auto b, auto c) { return a * b + c; }, in[0], in[1], in[2]);
    case DxOp::Bfrev: return onBits(writer, in[0], [](uint64_t top, uint32_t) { return llvm::reverseBits(top); });
    case DxOp::Countbits: return onBits(writer, in[0], [](uint64_t top, uint32_t) { return std::popcount(top); });
    case DxOp::FirstbitLo:
        return onBits(writer, in[0],
                      [](uint64_t top, uint32_t bits) { return top == 0 ? -1 : std::countr_zero(top >> (64 - bits)); });
    case DxOp::FirstbitHi:
        return onBits(writer, in[0], [](uint64_t top, uint32_t) { return top == 0 ? -1 : std::countl_zero(top); });
    case DxOp::FirstbitSHi:
        return onBits(writer, in[0], [](uint64_t top, uint32_t bits) {
            const int alike = std::max(std::countl_zero(top), std::countl_one(top));
            return std::cmp_less(alike, bits) ? alike : -1;
        });
    case DxOp::Ubfe: return onThreeWords<extractField<uint32_t>>(writer, in);
    case DxOp::Ibfe: return onThreeWords<extractField<int32_t>>(writer, in);
    case DxOp::Bfi:
        return lanewise<uint32_t, uint32_t, uint32_t, uint32_t>(
            writer, Flow::Integer, [](auto... words) { return insertField(words...); }, in);
    case DxOp::Msad: return onThreeWords<sumOfDifferences>(writer, in);
    case DxOp::Dot4AddI8Packed: return onThreeWords<dotOfBytes<int8_t>>(writer, in);
    case DxOp::Dot4AddU8Packed: return onThreeWords<dotOfBytes<uint8_t>>(writer, in);
    default: return std::nullopt;
    }
}

std::optional<Operand> writeConversion(StepWriter& writer, DxOp op, Scalars in) {
    switch (op) {
    case DxOp::BitcastI16toF16:
    case DxOp::BitcastF16toI16:
    case DxOp::BitcastI32toF32:
    case DxOp::BitcastF32toI32:
    case DxOp::BitcastI64toF64:
    case DxOp::BitcastF64toI64: return in[0];
    case DxOp::MakeDouble:
        return lanewise<uint32_t, uint32_t>(
            writer, Flow::Integer, [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }, in);
    case DxOp::LegacyF32ToF16:
        return lanewise<float>(writer, Flow::Convert, [](float number) { return toHalfTowardsZero(number); }, in);
    case DxOp::LegacyF16ToF32:
        return widenedFloat(writer, writer.at(in[0].row, {.rows = 1, .bits = 16, .isFloat = true}));
    case DxOp::LegacyDoubleToFloat: return resizedFloat(writer, in[0], 32);
    case DxOp::LegacyDoubleToSInt32:
    case DxOp::LegacyDoubleToUInt32: return floatToInteger(writer, in[0], 32, op == DxOp::LegacyDoubleToSInt32);
    default: return std::nullopt;
    }
}

Operand writeDot(StepWriter& writer, Scalars left, Scalars right, std::optional<Operand> sum = {}) {
    for (const auto [a, b] : llvm::zip(left, right))
        sum = sum ? writeFloatOp(writer, DxOp::FMad, {a, b, *sum})
                  : onFloats(writer, Flow::Float, std::multiplies<>(), a, b);
    return *sum;
}

llvm::SmallVector<Operand> elementsOf(const Operand& vector) {
    llvm::SmallVector<Operand> elements;
    for (uint32_t index = 0; index < vector.elementCount(); ++index)
        elements.push_back(vector.element(index));
    return elements;
}

Operand writePacking(StepWriter& writer, Scalars in) {
    const auto packByte = [](uint32_t packed, int32_t value, uint32_t mode) {
        const int32_t byte = mode == 1 ? std::clamp(value, 0, 255) : mode == 2 ? std::clamp(value, -128, 127) : value;
        return packed >> 8 | static_cast<uint32_t>(byte) << 24;
    };
    Operand packed = integerLike(writer, kWordType, 0);
    for (const Operand& value : in.drop_front())
        packed = lanewise<uint32_t, int32_t, uint32_t>(writer, Flow::Integer, packByte,
                                                       {packed, widenedInteger(writer, value, true), in[0]});
    return packed;
}

Operand writeUnpacking(StepWriter& writer, const Operand& type, Scalars in) {
    const auto unpackByte = [](uint32_t isSigned, uint32_t packed, uint32_t shift) {
        const auto byte = static_cast<uint8_t>(packed >> shift);
        return isSigned != 0 ? int32_t{static_cast<int8_t>(byte)} : int32_t{byte};
    };
    llvm::SmallVector<Operand> bytes;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        const Operand byte = lanewise<uint32_t, uint32_t, uint32_t>(
            writer, Flow::Integer, unpackByte, {in[0], in[1], integerLike(writer, kWordType, shift)});
        bytes.push_back(narrowedInteger(writer, byte, type.bits));
    }
    return writer.join(type, bytes);
}

/// Those whose result is not one element for each of the operands'.
std::optional<Operand> writeWholeOp(StepWriter& writer, DxOp op, const Operand& type, Scalars in) {
    const auto pair = [&](auto first, auto second) {
        return writer.join(type, {lanewise<uint32_t, uint32_t>(writer, Flow::Integer, first, in),
                                  lanewise<uint32_t, uint32_t>(writer, Flow::Integer, second, in)});
    };
    switch (op) {
    case DxOp::IMul:
        return pair([](uint32_t a,
                       uint32_t b) { return llvm::Hi_32(int64_t{static_cast<int32_t>(a)} * static_cast<int32_t>(b)); },
                    std::multiplies<>());
    case DxOp::UMul:
        return pair([](uint32_t a, uint32_t b) { return llvm::Hi_32(uint64_t{a} * b); }, std::multiplies<>());
    case DxOp::UDiv:
        return pair([](uint32_t a, uint32_t b) { return b == 0 ? ~0U : a / b; },
                    [](uint32_t a, uint32_t b) { return b == 0 ? ~0U : a % b; });
    case DxOp::UAddc: return pair(std::plus<>(), [](uint32_t a, uint32_t b) { return a + b < a; });
    case DxOp::USubb: return pair(std::minus<>(), std::less<>());
    case DxOp::SplitDouble: return writer.at(in[0].row, type);
    case DxOp::Dot2:
    case DxOp::Dot3:
    case DxOp::Dot4: return writeDot(writer, in.take_front(in.size() / 2), in.take_back(in.size() / 2));
    case DxOp::FDot: return writeDot(writer, elementsOf(in[0]), elementsOf(in[1]));
    case DxOp::Dot2AddHalf:
        return writeDot(writer, {widenedFloat(writer, in[1]), widenedFloat(writer, in[2])},
                        {widenedFloat(writer, in[3]), widenedFloat(writer, in[4])}, in[0]);
    case DxOp::Pack4x8: return writePacking(writer, in);
    case DxOp::Unpack4x8: return writeUnpacking(writer, type, in);
    case DxOp::VectorReduceAnd:
    case DxOp::VectorReduceOr: {
        const ir::Value combine{.op = op == DxOp::VectorReduceAnd ? ir::Op::And : ir::Op::Or};
        Operand result = in[0].element(0);
        for (uint32_t index = 1; index < in[0].elementCount(); ++index)
            result = writeComputation(writer, combine, type, {result, in[0].element(index)});
        return result;
    }
    default: return std::nullopt;
    }
}

}  // namespace

std::optional<Operand> writeArithmetic(StepWriter& writer, const Call& call) {
    const Scalars operands = Scalars(call.operands).drop_front();
    if (const std::optional<Operand> whole = writeWholeOp(writer, call.op(), call.result, operands))
        return whole;
    bool isKnown = true;
    const Operand result = forEachElement(writer, call.result, operands, [&](Scalars scalars) {
        for (const auto write : {writeFloatOp, writeIntegerOp, writeConversion})
            if (const std::optional<Operand> scalar = write(writer, call.op(), scalars))
                return writer.at(scalar->row, call.result.element(0));
        isKnown = false;
        return scalars[0];
    });
    return isKnown ? std::optional(result) : std::nullopt;
}

}  // namespace dxlens::cpu
