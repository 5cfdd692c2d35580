#include "tests/gpu/generated/program.h"

namespace dxlens::test::generated {
namespace {

using dxil::DxOp;
using ir::Op;
using ir::Predicate;
using ir::TypeId;
using ir::ValueId;

/// Each draw of the dice is a statement of its own, since C++ leaves the order of arguments open.
class ExpressionWriter {
public:
    ExpressionWriter(scenario::StandInWriter& writer, Dice& dice, const Variables& variables)
        : writer_(writer), builder_(writer.builder()), module_(writer.module()), dice_(dice), variables_(variables) {}

    ValueId integer() {
        const TypeId type = module_.types.integer(dice_.among({16U, 32U, 32U, 64U}));
        const ValueId left = operand(type);
        const ValueId right = operand(type);
        const Op op = dice_.among({Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::LShr, Op::AShr,
                                   Op::UDiv, Op::URem, Op::SDiv, Op::SRem, Op::ICmp, Op::Call});
        if (op == Op::ICmp)
            return asWord(builder_.compare(
                static_cast<Predicate>(static_cast<uint32_t>(Predicate::Eq) + dice_.below(10)), left, right));
        if (op == Op::Call)
            return asWord(
                writer_.call(dice_.among({DxOp::IMax, DxOp::IMin, DxOp::UMax, DxOp::UMin}), type, {left, right}));
        if (op >= Op::Shl && op <= Op::AShr)
            return asWord(builder_.binary(op, left, masked(right, module_[type].bits - 1)));
        if (op == Op::SDiv || op == Op::SRem)
            return asWord(builder_.binary(
                op, left, builder_.binary(Op::Add, masked(right, 0xFFF), module_.constantInteger(type, 1))));
        // The validator refuses a division by a constant 0, and the result of a computed one is fixed for 32 bits only.
        const bool needsGuard =
            (op == Op::UDiv || op == Op::URem) && (module_[right].isConstant() || module_[type].bits != 32);
        return asWord(builder_.binary(
            op, left, needsGuard ? builder_.binary(Op::Or, right, module_.constantInteger(type, 1)) : right));
    }

    ValueId bits() {
        const TypeId word = writer_.wordType();
        const DxOp op =
            dice_.among({DxOp::Bfrev, DxOp::Countbits, DxOp::FirstbitLo, DxOp::FirstbitHi, DxOp::FirstbitSHi,
                         DxOp::Ibfe, DxOp::Ubfe, DxOp::Bfi, DxOp::IMad, DxOp::UMul, DxOp::IMul, DxOp::UAddc,
                         DxOp::USubb, DxOp::Dot4AddI8Packed, DxOp::Dot4AddU8Packed, DxOp::Msad});
        const size_t count = dxil::parametersOf(dxil::infoOf(op)).size();
        const TypeId type = count == 1 ? module_.types.integer(dice_.among({16U, 32U, 64U})) : word;
        llvm::SmallVector<ValueId> operands;
        while (operands.size() < count)
            operands.push_back(operand(type));
        if (op == DxOp::Msad)  // whether the sum saturates is open
            operands[2] = masked(operands[2], 0xFFFF);
        const ValueId result = writer_.call(op, type, operands);
        return asWord(module_.typeOf(result).isStruct() ? builder_.extractValue(result, dice_.below(2)) : result);
    }

    /// On small multiples of 1/8, which leave no room for rounding in any width.
    ValueId exactFloat() {
        const TypeId type = module_.types.floating(dice_.among({16U, 32U, 32U, 64U}));
        const ValueId left = smallFloat(type);
        const ValueId right = smallFloat(type);
        DxOp op = dice_.among({DxOp::None, DxOp::None, DxOp::FMax, DxOp::FMin, DxOp::FMad, DxOp::FAbs, DxOp::Saturate,
                               DxOp::Frc, DxOp::Round_ne, DxOp::Round_ni, DxOp::Round_pi, DxOp::Round_z, DxOp::Dot2});
        if (module_[type].bits == 64 && op != DxOp::None &&
            dxil::infoOf(op).overloads.find('d') == std::string_view::npos)
            op = DxOp::None;
        const ValueId operands[] = {left, right, left, left};
        const ValueId result =
            op == DxOp::None
                ? builder_.binary(dice_.among({Op::FAdd, Op::FSub, Op::FMul}), left, right)
                : writer_.call(op, type, llvm::ArrayRef(operands, dxil::parametersOf(dxil::infoOf(op)).size()));
        const TypeId single = writer_.floatType();
        const ValueId wide =
            type == single ? result : builder_.cast(module_[type].bits == 16 ? Op::FPExt : Op::FPTrunc, result, single);
        return builder_.cast(Op::FPToSI, writer_.multiply(wide, writer_.real(64)), writer_.wordType());
    }

    /// On any float but a denormal, NaNs and infinities included.
    ValueId special() {
        const ValueId left = anyFloat();
        const ValueId right = anyFloat();
        const TypeId single = writer_.floatType();
        const auto bitsOf = [&](ValueId number) {
            const ValueId isPlain = builder_.compare(Predicate::ONe, number, writer_.real(0));
            return builder_.select(isPlain, builder_.cast(Op::BitCast, number, writer_.wordType()), writer_.u32(7));
        };
        switch (dice_.below(7)) {
        case 0: return asWord(builder_.compare(static_cast<Predicate>(1 + dice_.below(14)), left, right));
        case 1:
            return asWord(
                writer_.call(dice_.among({DxOp::IsNaN, DxOp::IsInf, DxOp::IsFinite, DxOp::IsNormal}), single, {left}));
        case 2: return builder_.cast(dice_.among({Op::FPToSI, Op::FPToUI}), left, writer_.wordType());
        case 3: return bitsOf(writer_.call(dice_.among({DxOp::FMin, DxOp::FMax}), single, {left, right}));
        case 4:
            return bitsOf(writer_.call(dice_.among({DxOp::Saturate, DxOp::Round_ne, DxOp::Round_ni, DxOp::Round_z}),
                                       single, {left}));
        case 5: return bitsOf(writer_.call(DxOp::LegacyF16ToF32, {}, {operand(writer_.wordType())}));
        default:
            return builder_.select(writer_.call(DxOp::IsNaN, single, {left}), writer_.u32(7),
                                   writer_.call(DxOp::LegacyF32ToF16, {}, {left}));
        }
    }

private:
    ValueId variable() { return variables_[dice_.below(kVariables)]; }
    ValueId masked(ValueId value, uint64_t mask) {
        return builder_.binary(Op::And, value, module_.constantInteger(module_[value].type, mask));
    }

    ValueId operand(TypeId type) {
        const uint32_t bits = module_[type].bits;
        if (dice_.below(5) == 0)
            return module_.constantInteger(
                type,
                llvm::maxUIntN(bits) & dice_.among<uint64_t>({0, 1, 31, 32, ~0ULL, 1ULL << (bits - 1), dice_.word()}));
        const ValueId word = variable();
        if (bits <= 32)
            return bits == 32 ? word : builder_.cast(Op::Trunc, word, type);
        const ValueId high =
            builder_.binary(Op::Shl, builder_.cast(Op::ZExt, variable(), type), module_.constantInteger(type, 32));
        return builder_.binary(Op::Xor, high, builder_.cast(dice_.among({Op::ZExt, Op::SExt}), word, type));
    }

    ValueId asWord(ValueId value) {
        const uint32_t bits = module_.typeOf(value).bits;
        if (bits <= 32)
            return bits == 32 ? value : builder_.cast(dice_.among({Op::ZExt, Op::SExt}), value, writer_.wordType());
        const ValueId high = builder_.binary(Op::LShr, value, module_.constantInteger(module_[value].type, 32));
        return builder_.cast(Op::Trunc, builder_.binary(Op::Add, value, high), writer_.wordType());
    }

    ValueId smallFloat(TypeId type) {
        const ValueId steps = builder_.binary(Op::Sub, masked(variable(), 63), writer_.u32(32));
        return builder_.binary(Op::FMul, builder_.cast(Op::SIToFP, steps, type), module_.constantFloat(type, 0.125));
    }

    /// A NaN is quiet.
    ValueId anyFloat() {
        const uint32_t set = dice_.among({0x00C00000U, 0x40400000U, 0x7FC00000U, 0x7F800000U});
        const ValueId word = set == 0x7F800000U ? masked(variable(), 0x80400000) : variable();
        return builder_.cast(Op::BitCast, builder_.binary(Op::Or, word, writer_.u32(set)), writer_.floatType());
    }

    scenario::StandInWriter& writer_;
    ir::Builder& builder_;
    ir::Module& module_;
    Dice& dice_;
    const Variables& variables_;
};

}  // namespace

ValueId writeExpression(scenario::StandInWriter& writer, Statement::Kind kind, Dice& dice, const Variables& variables) {
    ExpressionWriter expressions(writer, dice, variables);
    switch (kind) {
    case Statement::Kind::Bits: return expressions.bits();
    case Statement::Kind::Float: return expressions.exactFloat();
    case Statement::Kind::Special: return expressions.special();
    default: return expressions.integer();
    }
}

}  // namespace dxlens::test::generated
