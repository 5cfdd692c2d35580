#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

// Vulkan's bit instructions take only 32-bit operands, so other widths are widened or split.
namespace dxlens::spirv {
namespace {

using dxil::DxOp;

constexpr uint32_t kNotFound = ~0U;

/// The low word first.
Ids wordsOf(Emitter& code, Id value) {
    return code.widthOf(value) == 64 ? code.splitWords(value) : Ids{code.resize(value, 32)};
}

Id reverseBits(Emitter& code, Id value) {
    Ids words = wordsOf(code, value);
    for (Id& word : words)
        word = code.apply(spv::OpBitReverse, {word});
    if (words.size() == 2)
        return code.joinWords(words[1], words[0]);
    return code.widthOf(value) == 32 ? words[0] : code.resize(code.over(words[0], 1U << 16), 16);
}

Id countBits(Emitter& code, Id value) {
    Id count = code.u32(0);
    for (const Id word : wordsOf(code, value))
        count = code.add(count, code.apply(spv::OpBitCount, {word}));
    return count;
}

Id lowestBit(Emitter& code, Id value) {
    const Ids words = wordsOf(code, value);
    const Id low = code.glsl(GLSLstd450FindILsb, {words[0]});
    if (words.size() == 1)
        return low;
    // Or'ing adds 32 to a position and leaves kNotFound as it is.
    const Id high = code.apply(spv::OpBitwiseOr, {code.glsl(GLSLstd450FindILsb, {words[1]}), code.u32(32)});
    return code.glsl(GLSLstd450UMin, {low, high});
}

/// DXIL counts from the top.
Id highestBit(Emitter& code, Id value) {
    const Ids words = wordsOf(code, value);
    Id position = code.glsl(GLSLstd450FindUMsb, {words[0]});
    if (words.size() == 2) {
        const Id high = code.apply(spv::OpBitwiseOr, {code.glsl(GLSLstd450FindUMsb, {words[1]}), code.u32(32)});
        position = code.glsl(GLSLstd450SMax, {position, high});
    }
    const Id fromTop = code.apply(spv::OpISub, {code.u32(code.widthOf(value) - 1), position});
    return code.select(code.equals(position, kNotFound), position, fromTop);
}

Id withoutSignBits(Emitter& code, Id value) {
    const Id sign = code.apply(spv::OpShiftRightArithmetic, {value, code.u32(code.widthOf(value) - 1)});
    return code.apply(spv::OpBitwiseXor, {value, sign});
}

/// The offset and count of a field. D3D takes both modulo 32 and cuts the field off at the top.
Ids fieldOf(Emitter& code, Id width, Id offset) {
    const Id start = code.masked(offset, 31);
    const Id room = code.apply(spv::OpISub, {code.u32(32), start});
    return {start, code.glsl(GLSLstd450UMin, {code.masked(width, 31), room})};
}

Id maskedAbsoluteDifferences(Emitter& code, Id reference, Id source, Id sum) {
    for (uint32_t index = 0; index < 4; ++index) {
        const Id wanted = code.byteOf(reference, index, false);
        const Id difference = code.apply(spv::OpISub, {wanted, code.byteOf(source, index, false)});
        const Id distance = code.glsl(GLSLstd450SAbs, {difference});
        sum = code.add(sum, code.select(code.isNonZero(wanted), distance, wanted));
    }
    return sum;
}

Id dotOfBytes(Emitter& code, Id sum, Id left, Id right, bool isSigned) {
    for (uint32_t index = 0; index < 4; ++index) {
        const Ids bytes = {code.byteOf(left, index, isSigned), code.byteOf(right, index, isSigned)};
        sum = code.add(sum, code.apply(spv::OpIMul, bytes));
    }
    return sum;
}

Id reduce(Emitter& code, Words lanes, bool isAnd) {
    const spv::Op op = code.isBool(code.typeOf(lanes.front())) ? (isAnd ? spv::OpLogicalAnd : spv::OpLogicalOr)
                                                               : (isAnd ? spv::OpBitwiseAnd : spv::OpBitwiseOr);
    Id result = lanes.front();
    for (const Id lane : lanes.drop_front())
        result = code.apply(op, {result, lane});
    return result;
}

}  // namespace

Ids emitBitOperation(Context& context, const Call& call) {
    Emitter& code = context.code;
    switch (call.op) {
    case DxOp::Bfrev: return {reverseBits(code, call[Role::A])};
    case DxOp::Countbits: return {countBits(code, call[Role::A])};
    case DxOp::FirstbitLo: return {lowestBit(code, call[Role::A])};
    case DxOp::FirstbitHi: return {highestBit(code, call[Role::A])};
    case DxOp::FirstbitSHi: return {highestBit(code, withoutSignBits(code, call[Role::A]))};
    case DxOp::Ibfe:
    case DxOp::Ubfe: {
        const Ids field = fieldOf(code, call[Role::Width], call[Role::BitOffset]);
        const spv::Op op = call.op == DxOp::Ibfe ? spv::OpBitFieldSExtract : spv::OpBitFieldUExtract;
        return {code.apply(op, {call[Role::A], field[0], field[1]})};
    }
    case DxOp::Bfi: {
        const Ids field = fieldOf(code, call[Role::Width], call[Role::BitOffset]);
        return {code.apply(spv::OpBitFieldInsert, {call[Role::B], call[Role::A], field[0], field[1]})};
    }
    case DxOp::Msad: return {maskedAbsoluteDifferences(code, call[Role::A], call[Role::B], call[Role::C])};
    case DxOp::Dot4AddI8Packed:
    case DxOp::Dot4AddU8Packed:
        return {
            dotOfBytes(code, call[Role::Accumulator], call[Role::A], call[Role::B], call.op == DxOp::Dot4AddI8Packed)};
    case DxOp::VectorReduceAnd:
    case DxOp::VectorReduceOr: return {reduce(code, call.argument(Role::A).scalars, call.op == DxOp::VectorReduceAnd)};
    default: return refuseOperation(call);
    }
}

}  // namespace dxlens::spirv
