#include "core/ir/type_rules.h"

#include "core/ir/builder.h"

#include <algorithm>
#include <llvm/ADT/DenseSet.h>

namespace dxlens::ir {
namespace {

class TypeRules {
public:
    TypeRules(const Module& module, const Value& value) : module_(module), value_(value), result_(module[value.type]) {}

    bool hold() const {
        if (!isTerminator(value_.op) && value_.op != Op::Phi && !value_.targets.empty())
            return false;
        if (isBinary(value_.op))
            return has(2) && id(0) == value_.type && id(1) == value_.type &&
                   scalar(value_.type).kind == (isFloatBinary(value_.op) ? TypeKind::Float : TypeKind::Integer);
        if (isCast(value_.op))
            return has(1) && castHolds();
        return isTerminator(value_.op) ? result_.isVoid() && terminatorHolds() : otherHolds();
    }

private:
    bool has(size_t count) const { return value_.operands.size() == count; }
    TypeId id(size_t operand) const { return module_[value_.operands[operand]].type; }
    const Type& type(size_t operand) const { return module_[id(operand)]; }
    const Type& scalar(TypeId type) const { return module_.types.scalarOf(type); }
    static uint64_t lanes(const Type& type) { return type.isVector() ? type.count : 0; }
    bool pointsTo(size_t operand, TypeId pointee) const {
        return type(operand).isPointer() && type(operand).element == pointee && module_[pointee].isData();
    }

    bool castHolds() const {
        const Type& from = scalar(id(0));
        const Type& to = scalar(value_.type);
        if (value_.op == Op::BitCast && from.isScalar() && to.isScalar())
            return from.bits * std::max<uint64_t>(lanes(type(0)), 1) == to.bits * std::max<uint64_t>(lanes(result_), 1);
        if (lanes(type(0)) != lanes(result_))
            return false;
        switch (value_.op) {
        case Op::Trunc: return from.isInteger() && to.isInteger() && from.bits > to.bits;
        case Op::ZExt:
        case Op::SExt: return from.isInteger() && to.isInteger() && from.bits < to.bits;
        case Op::FPToUI:
        case Op::FPToSI: return from.isFloat() && to.isInteger();
        case Op::UIToFP:
        case Op::SIToFP: return from.isInteger() && to.isFloat();
        case Op::FPTrunc: return from.isFloat() && to.isFloat() && from.bits > to.bits;
        case Op::FPExt: return from.isFloat() && to.isFloat() && from.bits < to.bits;
        case Op::PtrToInt: return from.isPointer() && to.isInteger();
        case Op::IntToPtr: return from.isInteger() && to.isPointer();
        default:
            return from.isPointer() && to.isPointer() &&
                   (from.addressSpace == to.addressSpace) == (value_.op == Op::BitCast);
        }
    }

    bool terminatorHolds() const {
        const size_t targetCount = value_.targets.size();
        switch (value_.op) {
        case Op::Ret: {
            const TypeId wanted = module_[module_[module_[value_.block].function].type].element;
            return targetCount == 0 && (module_[wanted].isVoid() ? has(0) : has(1) && id(0) == wanted);
        }
        case Op::Br: return has(0) ? targetCount == 1 : has(1) && targetCount == 2 && type(0).isInteger(1);
        case Op::Switch: return targetCount > 0 && has(targetCount) && type(0).isInteger() && casesHold();
        default: return has(0) && targetCount == 0;
        }
    }

    bool casesHold() const {
        llvm::SmallDenseSet<ValueId, 8> seen;
        return std::ranges::all_of(llvm::ArrayRef(value_.operands).drop_front(), [&](ValueId label) {
            return module_.integerOf(label) && module_[label].type == id(0) && seen.insert(label).second;
        });
    }

    bool comparisonHolds() const {
        if (!has(2) || id(0) != id(1) || !scalar(value_.type).isInteger(1) || lanes(result_) != lanes(type(0)))
            return false;
        if (value_.op == Op::FCmp)
            return value_.predicate <= Predicate::True && scalar(id(0)).isFloat();
        return value_.predicate >= Predicate::Eq && (scalar(id(0)).isInteger() || type(0).isPointer());
    }

    bool callHolds() const {
        if (!value_.callee)
            return false;
        const Type& callee = module_[module_[value_.callee].type];
        return callee.element == value_.type &&
               std::ranges::equal(callee.members, value_.operands, {}, {},
                                  [&](ValueId argument) { return module_[argument].type; });
    }

    bool shuffleHolds() const {
        if (!has(3) || !type(0).isVector() || id(0) != id(1) || !result_.isVector() ||
            result_.element != type(0).element || lanes(type(2)) != result_.count || !scalar(id(2)).isInteger(32))
            return false;
        const Value& mask = module_[value_.operands[2]];
        return (mask.kind == ValueKind::Aggregate || mask.kind == ValueKind::Null || mask.isUndef()) &&
               std::ranges::all_of(mask.operands, [&](ValueId lane) {
                   return module_[lane].isUndef() || module_.integerOf(lane).value_or(~0ULL) < 2 * type(0).count;
               });
    }

    bool otherHolds() const {
        switch (value_.op) {
        case Op::ICmp:
        case Op::FCmp: return comparisonHolds();
        case Op::Select:
            return has(3) && id(1) == value_.type && id(2) == value_.type && result_.isData() &&
                   scalar(id(0)).isInteger(1) && (!type(0).isVector() || lanes(type(0)) == lanes(result_));
        case Op::Phi:
            return result_.isData() && has(value_.targets.size()) &&
                   std::ranges::all_of(value_.operands, [&](ValueId in) { return module_[in].type == value_.type; });
        case Op::Call: return callHolds();
        case Op::Alloca:
            return has(1) && type(0).isInteger() && result_.isPointer() && module_[result_.element].isData();
        case Op::Load: return has(1) && pointsTo(0, value_.type);
        case Op::Store: return has(2) && result_.isVoid() && pointsTo(1, id(0));
        case Op::GetElementPtr:
            return !has(0) && result_.isPointer() && result_.addressSpace == type(0).addressSpace &&
                   result_.element == elementType(module_, id(0), llvm::ArrayRef(value_.operands).drop_front());
        case Op::AtomicRmw: return has(2) && result_.isInteger() && pointsTo(0, value_.type) && id(1) == value_.type;
        case Op::CmpXchg:
            return has(3) && type(1).isInteger() && pointsTo(0, id(1)) && id(1) == id(2) && result_.isStruct() &&
                   result_.members.size() == 2 && result_.members[0] == id(1);
        case Op::Fence: return has(0) && result_.isVoid();
        case Op::ExtractValue: return has(1) && partType(module_, id(0), value_.indices) == value_.type;
        case Op::InsertValue:
            return has(2) && id(0) == value_.type && partType(module_, id(0), value_.indices) == id(1);
        case Op::ExtractElement:
            return has(2) && type(0).isVector() && type(0).element == value_.type && type(1).isInteger();
        case Op::InsertElement:
            return has(3) && result_.isVector() && id(0) == value_.type && id(1) == result_.element &&
                   type(2).isInteger();
        case Op::ShuffleVector: return shuffleHolds();
        default: return false;
        }
    }

    const Module& module_;
    const Value& value_;
    const Type& result_;
};

}  // namespace

bool isWellTyped(const Module& module, const Value& value) {
    return value.type && TypeRules(module, value).hold();
}

}  // namespace dxlens::ir
