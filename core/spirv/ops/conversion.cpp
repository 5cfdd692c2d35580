#include "core/spirv/instructions.h"
#include "core/spirv/ops/ops.h"

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

enum class PackMode : uint8_t { Truncate, ClampUnsigned, ClampSigned };

Id packBytes(Emitter& code, PackMode mode, Words values) {
    Id packed = code.u32(0);
    for (uint32_t index = 0; index < 4; ++index) {
        Id value = code.resize(values[index], 32, true);
        if (mode == PackMode::ClampUnsigned)
            value = code.glsl(GLSLstd450SClamp, {value, code.u32(0), code.u32(255)});
        else if (mode == PackMode::ClampSigned)
            value = code.glsl(GLSLstd450SClamp, {value, code.u32(-128), code.u32(127)});
        packed = code.apply(spv::OpBitFieldInsert, {packed, value, code.u32(8 * index), code.u32(8)});
    }
    return packed;
}

Ids unpackBytes(Emitter& code, Id packed, Id type, bool isSigned) {
    Ids values;
    for (uint32_t index = 0; index < 4; ++index)
        values.push_back(code.fromWord(code.byteOf(packed, index, isSigned), type));
    return values;
}

}  // namespace

Ids emitConversion(Context& context, const Call& call) {
    Emitter& code = context.code;
    switch (call.op) {
    case DxOp::MakeDouble: return {code.bitcast(code.vector({call[Role::A], call[Role::B]}), call.resultType())};
    case DxOp::SplitDouble: return code.splitWords(call[Role::A]);
    case DxOp::LegacyF32ToF16: return {code.packHalf(call[Role::A])};
    case DxOp::LegacyF16ToF32: return {code.unpackHalf(call[Role::A])};
    case DxOp::LegacyDoubleToFloat: return {code.resize(call[Role::A], 32)};
    case DxOp::LegacyDoubleToSInt32:
    case DxOp::LegacyDoubleToUInt32:
        return {floatToInteger(code, call[Role::A], call.resultType(), call.op == DxOp::LegacyDoubleToSInt32)};
    case DxOp::Pack4x8:
        return {packBytes(code, static_cast<PackMode>(call.constant(Role::Operation)), call.range(Role::A, 4))};
    case DxOp::Unpack4x8:
        return unpackBytes(code, call[Role::A], call.resultType(), call.constant(Role::Operation) != 0);
    case DxOp::BitcastI16toF16:
    case DxOp::BitcastF16toI16:
    case DxOp::BitcastI32toF32:
    case DxOp::BitcastF32toI32:
    case DxOp::BitcastI64toF64:
    case DxOp::BitcastF64toI64: return {code.bitcast(call[Role::A], call.resultType())};
    default: return refuseOperation(call);
    }
}

}  // namespace dxlens::spirv
