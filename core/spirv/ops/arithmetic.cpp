#include "core/spirv/instructions.h"
#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

/// The operations that GLSL.std.450 has with the same operands and meaning.
GLSLstd450 twinOf(DxOp op) {
    switch (op) {
    case DxOp::FAbs: return GLSLstd450FAbs;
    case DxOp::Cos: return GLSLstd450Cos;
    case DxOp::Sin: return GLSLstd450Sin;
    case DxOp::Tan: return GLSLstd450Tan;
    case DxOp::Acos: return GLSLstd450Acos;
    case DxOp::Asin: return GLSLstd450Asin;
    case DxOp::Atan: return GLSLstd450Atan;
    case DxOp::Hcos: return GLSLstd450Cosh;
    case DxOp::Hsin: return GLSLstd450Sinh;
    case DxOp::Htan: return GLSLstd450Tanh;
    case DxOp::Exp: return GLSLstd450Exp2;
    case DxOp::Log: return GLSLstd450Log2;
    case DxOp::Sqrt: return GLSLstd450Sqrt;
    case DxOp::Rsqrt: return GLSLstd450InverseSqrt;
    case DxOp::Round_ne: return GLSLstd450RoundEven;
    case DxOp::Round_ni: return GLSLstd450Floor;
    case DxOp::Round_pi: return GLSLstd450Ceil;
    case DxOp::Round_z: return GLSLstd450Trunc;
    case DxOp::FMax: return GLSLstd450NMax;
    case DxOp::FMin: return GLSLstd450NMin;
    case DxOp::IMax: return GLSLstd450SMax;
    case DxOp::IMin: return GLSLstd450SMin;
    case DxOp::UMax: return GLSLstd450UMax;
    case DxOp::UMin: return GLSLstd450UMin;
    case DxOp::Fma: return GLSLstd450Fma;
    default: return GLSLstd450Bad;
    }
}

/// By the bits, which no optimization of the driver's can assume away.
Id classify(Emitter& code, DxOp op, Id value) {
    const uint32_t bits = code.widthOf(value);
    const uint64_t magnitudeMask = llvm::maskTrailingOnes<uint64_t>(bits - 1);
    const uint64_t fractionMask = llvm::maskTrailingOnes<uint64_t>(bits == 16 ? 10 : bits == 32 ? 23 : 52);
    const Id magnitude = code.masked(code.toBits(value), magnitudeMask);
    const Id infinity = code.like(magnitude, magnitudeMask & ~fractionMask);
    switch (op) {
    case DxOp::IsNaN: return code.isBelow(infinity, magnitude);
    case DxOp::IsInf: return code.test(spv::OpIEqual, {magnitude, infinity});
    case DxOp::IsFinite: return code.isBelow(magnitude, infinity);
    default: {
        const Id isFinite = code.isBelow(magnitude, infinity);
        const Id largestDenormal = code.like(magnitude, fractionMask);
        return code.test(spv::OpLogicalAnd, {isFinite, code.isBelow(largestDenormal, magnitude)});
    }
    }
}

/// The fraction of a tiny negative number rounds to 1, and D3D promises less.
Id fraction(Emitter& code, Id value) {
    const Id result = code.glsl(GLSLstd450Fract, {value});
    const uint32_t bits = code.widthOf(value);
    const Id belowOne = code.like(value, bits == 16 ? 0x3BFF : bits == 32 ? 0x3F7FFFFF : 0x3FEFFFFFFFFFFFFF);
    return code.select(code.test(spv::OpFOrdGreaterThan, {result, belowOne}), belowOne, result);
}

Id dot(Emitter& code, Words left, Words right, Id sum = 0) {
    for (const auto [a, b] : llvm::zip(left, right)) {
        const Id product = code.apply(spv::OpFMul, {a, b});
        sum = sum ? code.apply(spv::OpFAdd, {sum, product}) : product;
    }
    return sum;
}

/// The high word, then the low one.
Ids multiplyWide(Emitter& code, Id left, Id right, bool isSigned) {
    const Id product = code.apply(spv::OpIMul, {code.resize(left, 64, isSigned), code.resize(right, 64, isSigned)});
    const Ids words = code.splitWords(product);
    return {words[1], words[0]};
}

}  // namespace

Ids emitArithmetic(Context& context, const Call& call) {
    Emitter& code = context.code;
    if (const GLSLstd450 twin = twinOf(call.op); twin != GLSLstd450Bad)
        return {code.glsl(twin, call.range(Role::A, call.arguments.size()))};
    switch (call.op) {
    case DxOp::Frc: return {fraction(code, call[Role::A])};
    case DxOp::Saturate:
        return {code.glsl(GLSLstd450NClamp,
                          {call[Role::A], code.like(call[Role::A], 0), code.floatConstant(call.resultType(), 1)})};
    case DxOp::IsNaN:
    case DxOp::IsInf:
    case DxOp::IsFinite:
    case DxOp::IsNormal: return {classify(code, call.op, call[Role::A])};
    case DxOp::IMul:
    case DxOp::UMul: return multiplyWide(code, call[Role::A], call[Role::B], call.op == DxOp::IMul);
    case DxOp::UDiv:
        return {divide(code, spv::OpUDiv, call[Role::A], call[Role::B]),
                divide(code, spv::OpUMod, call[Role::A], call[Role::B])};
    case DxOp::UAddc: {
        const Id sum = code.add(call[Role::A], call[Role::B]);
        return {sum, code.isBelow(sum, call[Role::A])};
    }
    case DxOp::USubb:
        return {code.apply(spv::OpISub, {call[Role::A], call[Role::B]}), code.isBelow(call[Role::A], call[Role::B])};
    case DxOp::FMad: return {dot(code, {call[Role::A]}, {call[Role::B]}, call[Role::C])};
    case DxOp::IMad:
    case DxOp::UMad: return {code.add(code.apply(spv::OpIMul, {call[Role::A], call[Role::B]}), call[Role::C])};
    case DxOp::Dot2:
    case DxOp::Dot3:
    case DxOp::Dot4: {
        const size_t count = call.indexOf(Role::B) - call.indexOf(Role::A);
        return {dot(code, call.range(Role::A, count), call.range(Role::B, count))};
    }
    case DxOp::FDot: return {dot(code, call.argument(Role::A).scalars, call.argument(Role::B).scalars)};
    case DxOp::Dot2AddHalf: {
        Ids left = call.range(Role::A, 2);
        Ids right = call.range(Role::B, 2);
        for (Id& value : llvm::concat<Id>(left, right))
            value = code.resize(value, 32);
        return {dot(code, left, right, call[Role::Accumulator])};
    }
    default: return emitBitOperation(context, call);
    }
}

}  // namespace dxlens::spirv
