#include "core/ir/integers.h"

namespace dxlens::ir {

using llvm::APInt;

std::optional<APInt> integerResult(Op op, const APInt& left, const APInt& right) {
    const bool dividesBadly = right.isZero() || ((op == Op::SDiv || op == Op::SRem) && right.isAllOnes());
    if (op >= Op::UDiv && op <= Op::SRem && dividesBadly)
        return std::nullopt;
    if (op >= Op::Shl && op <= Op::AShr && right.uge(left.getBitWidth()))
        return std::nullopt;
    switch (op) {
    case Op::Add: return left + right;
    case Op::Sub: return left - right;
    case Op::Mul: return left * right;
    case Op::UDiv: return left.udiv(right);
    case Op::SDiv: return left.sdiv(right);
    case Op::URem: return left.urem(right);
    case Op::SRem: return left.srem(right);
    case Op::Shl: return left.shl(right);
    case Op::LShr: return left.lshr(right);
    case Op::AShr: return left.ashr(right);
    case Op::And: return left & right;
    case Op::Or: return left | right;
    default: return left ^ right;
    }
}

bool compareIntegers(Predicate predicate, const APInt& left, const APInt& right) {
    switch (predicate) {
    case Predicate::Eq: return left == right;
    case Predicate::Ne: return left != right;
    case Predicate::UGt: return left.ugt(right);
    case Predicate::UGe: return left.uge(right);
    case Predicate::ULt: return left.ult(right);
    case Predicate::ULe: return left.ule(right);
    case Predicate::SGt: return left.sgt(right);
    case Predicate::SGe: return left.sge(right);
    case Predicate::SLt: return left.slt(right);
    default: return left.sle(right);
    }
}

}  // namespace dxlens::ir
