// The members of Module that make and read constants.
#include "core/ir/module.h"

#include "core/ir/float_format.h"

#include <algorithm>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::ir {
namespace {

bool isZero(const Value& value) {
    const bool isScalar = value.kind == ValueKind::Integer || value.kind == ValueKind::Float;
    return value.kind == ValueKind::Null || (isScalar && value.bits == 0);
}

}  // namespace

std::optional<uint64_t> Module::integerOf(ValueId id) const {
    if (!id || (*this)[id].kind != ValueKind::Integer)
        return std::nullopt;
    return (*this)[id].bits;
}

std::optional<int64_t> Module::signedIntegerOf(ValueId id) const {
    const std::optional<uint64_t> bits = integerOf(id);
    return bits ? std::optional(llvm::SignExtend64(*bits, typeOf(id).bits)) : std::nullopt;
}

std::optional<double> Module::floatOf(ValueId id) const {
    if (!id || (*this)[id].kind != ValueKind::Float)
        return std::nullopt;
    const Type& type = typeOf(id);
    return llvm::APFloat(formatOf(type), llvm::APInt(type.bits, (*this)[id].bits)).convertToDouble();
}

ValueId Module::internScalar(ValueKind kind, TypeId type, uint64_t bits) {
    const auto [entry, isNew] = scalars_.try_emplace({uint64_t{type.index} << 8 | static_cast<uint8_t>(kind), bits});
    if (isNew)
        entry->second = addValue({.kind = kind, .type = type, .bits = bits});
    return entry->second;
}

ValueId Module::internCompound(Value constant) {
    llvm::hash_code hash = llvm::hash_combine(constant.op, constant.type.index);
    for (const ValueId operand : constant.operands)
        hash = llvm::hash_combine(hash, operand.index);
    for (auto [entry, end] = compounds_.equal_range(hash); entry != end; ++entry) {
        const Value& known = (*this)[entry->second];
        if (known.op == constant.op && known.type == constant.type && known.flags == constant.flags &&
            known.predicate == constant.predicate && known.operands == constant.operands)
            return entry->second;
    }
    return compounds_.emplace(hash, addValue(std::move(constant)))->second;
}

ValueId Module::constantInteger(TypeId type, uint64_t value) {
    return internScalar(ValueKind::Integer, type, value & llvm::maskTrailingOnes<uint64_t>(types[type].bits));
}

ValueId Module::constantFloatBits(TypeId type, uint64_t bits) {
    return internScalar(ValueKind::Float, type, bits & llvm::maskTrailingOnes<uint64_t>(types[type].bits));
}

ValueId Module::constantFloat(TypeId type, double value) {
    llvm::APFloat rounded(value);
    bool lostPrecision = false;
    rounded.convert(formatOf(types[type]), llvm::APFloat::rmNearestTiesToEven, &lostPrecision);
    return constantFloatBits(type, rounded.bitcastToAPInt().getZExtValue());
}

ValueId Module::zero(TypeId type) {
    if (types[type].isInteger())
        return constantInteger(type, 0);
    return internScalar(types[type].isFloat() ? ValueKind::Float : ValueKind::Null, type, 0);
}

ValueId Module::undef(TypeId type) {
    return internScalar(ValueKind::Undef, type, 0);
}

ValueId Module::constantAggregate(TypeId type, llvm::ArrayRef<ValueId> parts) {
    if (std::ranges::all_of(parts, [&](ValueId part) { return isZero((*this)[part]); }))
        return zero(type);
    if (std::ranges::all_of(parts, [&](ValueId part) { return (*this)[part].isUndef(); }))
        return undef(type);
    return internCompound({.kind = ValueKind::Aggregate, .type = type, .operands{parts.begin(), parts.end()}});
}

ValueId Module::constantExpression(Value expression) {
    expression.kind = ValueKind::ConstantExpr;
    expression.block = {};
    expression.location = {};
    return internCompound(std::move(expression));
}

ValueId Module::metadataArgument(MetadataId node) {
    return internScalar(ValueKind::Metadata, types.metadata(), node.index);
}

}  // namespace dxlens::ir
