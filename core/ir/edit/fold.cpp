#include "core/ir/edit/simplify.h"

#include "core/ir/float_format.h"
#include "core/ir/integers.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

namespace dxlens::ir {
namespace {

using llvm::APFloat;
using llvm::APInt;

constexpr auto kNearest = APFloat::rmNearestTiesToEven;

/// A float predicate's number is a mask of the outcomes that satisfy it.
bool compareFloats(Predicate predicate, const APFloat& left, const APFloat& right) {
    const APFloat::cmpResult order = left.compare(right);
    const unsigned outcome = order == APFloat::cmpEqual ? 1 : order == APFloat::cmpGreaterThan ? 2 : 4;
    return (static_cast<unsigned>(predicate) & outcome) != 0;
}

class Folder {
public:
    Folder(Module& module, ValueId id) : module_(module), id_(id), value_(module[id]), type_(module.typeOf(id)) {}

    ValueId fold() {
        if (isBinary(value_.op))
            return isFloatBinary(value_.op) ? floatBinary() : integerBinary();
        if (isCast(value_.op))
            return type_.isScalar() ? cast() : ValueId{};
        switch (value_.op) {
        case Op::ICmp:
        case Op::FCmp: return comparison();
        case Op::Select:
            if (const std::optional<APInt> condition = integer(0))
                return value_.operands[condition->isZero() ? 2 : 1];
            return value_.operands[1] == value_.operands[2] ? value_.operands[1] : ValueId{};
        case Op::Phi: return phi();
        case Op::Load: return load();
        case Op::ExtractElement: return partOf(value_.operands[0], module_.integerOf(value_.operands[1]));
        default: return {};
        }
    }

private:
    std::optional<APInt> integer(size_t position) const {
        const ValueId operand = value_.operands[position];
        const std::optional<uint64_t> bits = module_.integerOf(operand);
        return bits ? std::optional(APInt(module_.typeOf(operand).bits, *bits)) : std::nullopt;
    }

    /// GPUs may flush denormals and change a NaN's bits, so neither counts as known.
    static bool isPlain(const APFloat& number) { return !number.isNaN() && !number.isDenormal(); }

    std::optional<APFloat> floating(size_t position) const {
        const Value& operand = module_[value_.operands[position]];
        if (operand.kind != ValueKind::Float)
            return std::nullopt;
        const APFloat number(formatOf(module_[operand.type]), APInt(module_[operand.type].bits, operand.bits));
        return isPlain(number) ? std::optional(number) : std::nullopt;
    }

    ValueId constant(const APInt& number) { return module_.constantInteger(value_.type, number.getZExtValue()); }
    ValueId constant(const APFloat& number) {
        return isPlain(number) ? module_.constantFloatBits(value_.type, number.bitcastToAPInt().getZExtValue())
                               : ValueId{};
    }

    /// `result` is a reference, as the operation that gives `status` changes it.
    ValueId exact(APFloat::opStatus status, const APFloat& result) {
        return status == APFloat::opOK && result.isFinite() ? constant(result) : ValueId{};
    }

    ValueId integerBinary() {
        const std::optional<APInt> left = integer(0);
        const std::optional<APInt> right = integer(1);
        if (left && right) {
            const std::optional<APInt> result = integerResult(value_.op, *left, *right);
            return result ? constant(*result) : ValueId{};
        }
        const Op op = value_.op;
        const bool commutes = op == Op::Add || op == Op::Mul || op >= Op::And;
        if (!right && !(left && commutes))
            return {};
        const APInt& known = right ? *right : *left;
        const ValueId other = value_.operands[right ? 0 : 1];
        if ((known.isZero() && (op == Op::Mul || op == Op::And)) || (known.isAllOnes() && op == Op::Or))
            return constant(known);
        if (op == Op::And)
            return known.isAllOnes() ? other : ValueId{};
        if (op == Op::Mul || op == Op::UDiv || op == Op::SDiv)
            return known.isOne() ? other : ValueId{};
        return known.isZero() && op != Op::URem && op != Op::SRem ? other : ValueId{};
    }

    ValueId floatBinary() {
        std::optional<APFloat> left = floating(0);
        const std::optional<APFloat> right = floating(1);
        if (left && right) {
            switch (value_.op) {
            case Op::FAdd: return exact(left->add(*right, kNearest), *left);
            case Op::FSub: return exact(left->subtract(*right, kNearest), *left);
            case Op::FMul: return exact(left->multiply(*right, kNearest), *left);
            // A GPU may multiply by an approximate reciprocal, so even 6 / 3 need not be 2.
            case Op::FDiv: return right->isExactlyValue(1.0) ? constant(*left) : ValueId{};
            default: return {};
            }
        }
        const bool commutes = value_.op == Op::FAdd || value_.op == Op::FMul;
        if (!value_.has(kFast) || value_.op == Op::FRem || (!right && !(left && commutes)))
            return {};
        const APFloat& known = right ? *right : *left;
        const bool isNeutral =
            value_.op == Op::FAdd || value_.op == Op::FSub ? known.isZero() : known.isExactlyValue(1.0);
        return isNeutral ? value_.operands[right ? 0 : 1] : ValueId{};
    }

    ValueId cast() {
        const Value& source = module_[value_.operands[0]];
        if (value_.op == Op::BitCast && (source.kind == ValueKind::Integer || source.kind == ValueKind::Float))
            return type_.isFloat() ? module_.constantFloatBits(value_.type, source.bits)
                                   : module_.constantInteger(value_.type, source.bits);
        if (const std::optional<APInt> number = integer(0)) {
            if (type_.isInteger())
                return constant(value_.op == Op::SExt ? number->sext(type_.bits) : number->zextOrTrunc(type_.bits));
            APFloat converted(formatOf(type_));
            return exact(converted.convertFromAPInt(*number, value_.op == Op::SIToFP, kNearest), converted);
        }
        std::optional<APFloat> number = floating(0);
        if (!number)
            return {};
        bool flag = false;
        if (type_.isFloat())
            return exact(number->convert(formatOf(type_), kNearest, &flag), *number);
        llvm::APSInt whole(type_.bits, value_.op == Op::FPToUI);
        const bool overflows = number->convertToInteger(whole, APFloat::rmTowardZero, &flag) == APFloat::opInvalidOp;
        return overflows ? ValueId{} : constant(whole);
    }

    ValueId comparison() {
        if (const auto left = integer(0), right = integer(1); left && right)
            return module_.constantBool(compareIntegers(value_.predicate, *left, *right));
        if (const auto left = floating(0), right = floating(1); left && right)
            return module_.constantBool(compareFloats(value_.predicate, *left, *right));
        return {};
    }

    ValueId phi() const {
        ValueId only;
        for (const ValueId incoming : value_.operands) {
            if (incoming != id_ && only && incoming != only)
                return {};
            only = incoming == id_ ? only : incoming;
        }
        return only;
    }

    ValueId partOf(ValueId aggregate, std::optional<uint64_t> index) {
        if (!aggregate || !index || !module_.typeOf(aggregate).part(*index))
            return {};
        const Value& whole = module_[aggregate];
        if (whole.kind == ValueKind::Null)
            return module_.zero(module_[whole.type].part(*index));
        return whole.kind == ValueKind::Aggregate ? whole.operands[*index] : ValueId{};
    }

    /// From a constant table, at constant indices.
    ValueId load() {
        const Value& pointer = module_[value_.operands[0]];
        if (pointer.op != Op::GetElementPtr || pointer.operands.size() < 2 ||
            module_.integerOf(pointer.operands[1]) != 0)
            return {};
        const Value& table = module_[pointer.operands[0]];
        if (table.kind != ValueKind::Global || table.operands.empty() ||
            !module_.global(pointer.operands[0]).isConstant)
            return {};
        ValueId part = table.operands.front();
        for (const ValueId index : llvm::ArrayRef(pointer.operands).drop_front(2))
            part = partOf(part, module_.integerOf(index));
        return part;
    }

    Module& module_;
    ValueId id_;
    const Value& value_;
    const Type& type_;
};

}  // namespace

ValueId foldInstruction(Module& module, ValueId instruction) {
    return Folder(module, instruction).fold();
}

}  // namespace dxlens::ir
