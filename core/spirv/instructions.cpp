#include "core/spirv/instructions.h"

#include "core/spirv/handles.h"
#include "core/spirv/memory.h"

#include <cmath>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using ir::Op;
using ir::Predicate;

Id shift(Emitter& code, spv::Op op, Id value, Id count) {
    return code.apply(op, {value, code.masked(count, code.widthOf(value) - 1)});
}

Id binary(Emitter& code, Op op, Id left, Id right) {
    if (code.isBool(code.typeOf(left))) {
        if (op == Op::And || op == Op::Or || op == Op::Xor)
            return code.test(op == Op::And  ? spv::OpLogicalAnd
                             : op == Op::Or ? spv::OpLogicalOr
                                            : spv::OpLogicalNotEqual,
                             {left, right});
        const Id leftBit = code.toBits(left);
        return code.isNonZero(code.masked(binary(code, op, leftBit, code.toBits(right)), 1));
    }
    switch (op) {
    case Op::Add: return code.add(left, right);
    case Op::Sub: return code.apply(spv::OpISub, {left, right});
    case Op::Mul: return code.apply(spv::OpIMul, {left, right});
    case Op::FAdd: return code.apply(spv::OpFAdd, {left, right});
    case Op::FSub: return code.apply(spv::OpFSub, {left, right});
    case Op::FMul: return code.apply(spv::OpFMul, {left, right});
    case Op::FDiv: return code.apply(spv::OpFDiv, {left, right});
    case Op::FRem: return code.apply(spv::OpFRem, {left, right});
    case Op::UDiv: return divide(code, spv::OpUDiv, left, right);
    case Op::URem: return divide(code, spv::OpUMod, left, right);
    case Op::SDiv: return divide(code, spv::OpSDiv, left, right);
    case Op::SRem: {
        // Vulkan leaves OpSRem undefined for negative operands.
        const Id multiple = code.apply(spv::OpIMul, {divide(code, spv::OpSDiv, left, right), right});
        return code.apply(spv::OpISub, {left, multiple});
    }
    case Op::Shl: return shift(code, spv::OpShiftLeftLogical, left, right);
    case Op::LShr: return shift(code, spv::OpShiftRightLogical, left, right);
    case Op::AShr: return shift(code, spv::OpShiftRightArithmetic, left, right);
    case Op::And: return code.apply(spv::OpBitwiseAnd, {left, right});
    case Op::Or: return code.apply(spv::OpBitwiseOr, {left, right});
    default: return code.apply(spv::OpBitwiseXor, {left, right});
    }
}

/// A bool as the number that its one bit means; any other integer as it is.
Id asNumber(Emitter& code, Id value, bool isSigned) {
    if (!code.isBool(code.typeOf(value)))
        return value;
    const Id one = code.u32(isSigned ? ~0U : 1);
    return code.select(value, one, code.u32(0));
}

Id compare(Emitter& code, Predicate predicate, Id left, Id right) {
    // In the order of ir::Predicate.
    constexpr spv::Op kOrdered[] = {spv::OpFOrdEqual,    spv::OpFOrdGreaterThan,   spv::OpFOrdGreaterThanEqual,
                                    spv::OpFOrdLessThan, spv::OpFOrdLessThanEqual, spv::OpFOrdNotEqual};
    constexpr spv::Op kUnordered[] = {spv::OpFUnordEqual,    spv::OpFUnordGreaterThan,   spv::OpFUnordGreaterThanEqual,
                                      spv::OpFUnordLessThan, spv::OpFUnordLessThanEqual, spv::OpFUnordNotEqual};
    constexpr spv::Op kInteger[] = {
        spv::OpIEqual,    spv::OpINotEqual,      spv::OpUGreaterThan, spv::OpUGreaterThanEqual,
        spv::OpULessThan, spv::OpULessThanEqual, spv::OpSGreaterThan, spv::OpSGreaterThanEqual,
        spv::OpSLessThan, spv::OpSLessThanEqual};
    const auto after = [&](Predicate first) { return static_cast<size_t>(predicate) - static_cast<size_t>(first); };
    if (predicate >= Predicate::Eq)
        return code.test(kInteger[after(Predicate::Eq)], {asNumber(code, left, true), asNumber(code, right, true)});
    if (predicate == Predicate::False || predicate == Predicate::True)
        return code.boolean(predicate == Predicate::True);
    if (predicate < Predicate::Ord)
        return code.test(kOrdered[after(Predicate::OEq)], {left, right});
    if (predicate > Predicate::Uno)
        return code.test(kUnordered[after(Predicate::FUEq)], {left, right});
    const Id hasNaN = code.test(spv::OpLogicalOr, {code.test(spv::OpIsNan, {left}), code.test(spv::OpIsNan, {right})});
    return predicate == Predicate::Uno ? hasNaN : code.test(spv::OpLogicalNot, {hasNaN});
}

Id convert(Emitter& code, Op op, Id value, Id type) {
    const bool isSigned = op == Op::SExt || op == Op::SIToFP || op == Op::FPToSI;
    if (code.isBool(type)) {
        const Id number = op == Op::Trunc ? value : floatToInteger(code, value, code.uintType(), isSigned);
        return code.isNonZero(code.masked(number, 1));
    }
    switch (op) {
    case Op::FPToUI:
    case Op::FPToSI: return floatToInteger(code, value, type, isSigned);
    case Op::UIToFP:
    case Op::SIToFP:
        return code.op(isSigned ? spv::OpConvertSToF : spv::OpConvertUToF, type, {asNumber(code, value, isSigned)});
    default: return code.resize(asNumber(code, value, isSigned), code.bitsOf(type), isSigned);
    }
}

/// Between vectors and scalars of the same total width.
Ids reinterpret(Context& context, Words scalars, Words types) {
    Emitter& code = context.code;
    const uint32_t from = code.widthOf(scalars.front());
    const uint32_t to = code.bitsOf(types.front());
    Ids result;
    if (from * scalars.size() != to * types.size() || (from != to && std::min(from, to) == 1)) {
        context.refuse("a bitcast of bools or bytes has no Vulkan form");
    } else if (from <= to) {
        for (size_t first = 0; first < scalars.size(); first += to / from)
            result.push_back(code.bitcast(code.vector(scalars.slice(first, to / from)), types.front()));
    } else {
        const Id parts = code.vectorType(types.front(), from / to);
        for (const Id scalar : scalars)
            llvm::append_range(result, code.components(code.bitcast(scalar, parts), from / to));
    }
    return result;
}

class InstructionTranslator {
public:
    InstructionTranslator(Context& context, const dxil::Shader& owner, const ir::Value& value,
                          llvm::ArrayRef<Operand> operands)
        : context_(context), code_(context.code), owner_(owner), module_(owner.module), value_(value),
          operands_(operands) {}

    Operand run() {
        switch (value_.op) {
        case Op::Alloca: return allocation();
        case Op::Load: return loadValue(context_, owner_, operands_[0], value_.type);
        case Op::Store: storeValue(context_, owner_, operands_[1], typeOfOperand(0), operands_[0]); return {};
        case Op::GetElementPtr: return elementPointer();
        case Op::AtomicRmw: return {{atomicUpdate(context_, operands_[0], value_.atomicOp, operands_[1].first())}};
        case Op::CmpXchg: {
            const Id old = atomicCompareExchange(context_, operands_[0], operands_[1].first(), operands_[2].first());
            return {{old, code_.test(spv::OpIEqual, {old, operands_[1].first()})}};
        }
        case Op::Select: return selection();
        case Op::BitCast:
        case Op::AddrSpaceCast:
            if (module_[value_.type].isPointer())
                return operands_[0];
            break;
        case Op::Fence:
        case Op::PtrToInt:
        case Op::IntToPtr: context_.refuse("{} has no Vulkan form", nameOf(value_.op)); return {};
        default: break;
        }
        const Ids types = context_.scalarTypes(owner_, value_.type);
        if (llvm::any_of(operands_, [](const Operand& operand) { return operand.handle || operand.object; }))
            context_.refuse("{} on a resource or a pointer has no Vulkan form", nameOf(value_.op));
        if (context_.hasFailed() || types.empty())
            return {};
        return {onData(types)};
    }

private:
    ir::TypeId typeOfOperand(size_t index) const { return module_[value_.operands[index]].type; }

    Ids onData(const Ids& types) {
        const Ids& first = operands_[0].scalars;
        switch (value_.op) {
        case Op::BitCast: return reinterpret(context_, first, types);
        case Op::ExtractValue: return Ids(Words(first).slice(partPosition(), types.size()));
        case Op::InsertValue: {
            Ids result = first;
            llvm::copy(operands_[1].scalars, result.begin() + partPosition());
            return result;
        }
        case Op::ExtractElement: return {code_.pick(first, asNumber(code_, operands_[1].first(), false))};
        case Op::InsertElement: return withElement();
        case Op::ShuffleVector: return shuffled();
        default: break;
        }
        Ids result;
        for (size_t lane = 0; lane < types.size(); ++lane) {
            if (isCast(value_.op))
                result.push_back(convert(code_, value_.op, first[lane], types[lane]));
            else if (isBinary(value_.op))
                result.push_back(binary(code_, value_.op, first[lane], operands_[1].scalars[lane]));
            else
                result.push_back(compare(code_, value_.predicate, first[lane], operands_[1].scalars[lane]));
        }
        return result;
    }

    size_t partPosition() {
        const ScalarLayout& layout = context_.layoutOf(owner_);
        ir::TypeId type = typeOfOperand(0);
        size_t position = 0;
        for (const uint32_t index : value_.indices) {
            context_.spend(module_[type].isStruct() ? index / ScalarLayout::kMembersPerStep : 0);
            position += layout.positionOf(type, index);
            type = module_[type].part(index);
        }
        return position;
    }

    Ids withElement() {
        Ids result = operands_[0].scalars;
        const Id index = asNumber(code_, operands_[2].first(), false);
        const std::optional<uint64_t> known = code_.constantOf(index);
        for (const auto [lane, scalar] : llvm::enumerate(result))
            scalar = code_.select(known ? code_.boolean(*known == lane) : code_.equals(index, lane),
                                  operands_[1].first(), scalar);
        return result;
    }

    Ids shuffled() {
        Ids both = operands_[0].scalars;
        llvm::append_range(both, operands_[1].scalars);
        Ids result;
        for (const Id index : operands_[2].scalars)
            result.push_back(code_.pick(both, index));
        return result;
    }

    Operand selection() {
        if (operands_[1].isUndefined || operands_[2].isUndefined)
            return operands_[operands_[1].isUndefined ? 2 : 1];
        if (operands_[0].handle)
            context_.refuse("a resource is used as a condition");
        Operand result = withDescriptorFields(context_, operands_[1]);
        const Operand other = withDescriptorFields(context_, operands_[2]);
        if (!checkMergeable(context_, result, other))
            return {};
        if (result.handle)
            result.handle->isUniform = false;
        const Ids& conditions = operands_[0].scalars;
        for (const auto [lane, scalar] : llvm::enumerate(result.scalars))
            scalar = code_.select(conditions[lane % conditions.size()], scalar, other.scalars[lane]);
        return result;
    }

    Operand allocation() {
        if (!operands_.empty() && code_.constantOf(operands_[0].first()) != 1)
            context_.refuse("an alloca of several elements has no Vulkan form");
        return allocate(context_, owner_, module_[value_.type].element);
    }

    Operand elementPointer() {
        const ir::DataLayout& layout = context_.layoutOf(owner_).bytes();
        Id offset = operands_[0].first();
        ir::TypeId type = typeOfOperand(0);
        for (size_t position = 1; position < operands_.size(); ++position) {
            if (module_[type].isStruct()) {
                const uint64_t member = module_[value_.operands[position]].bits;
                context_.spend(member / ScalarLayout::kMembersPerStep);
                offset = code_.plus(offset, layout.offsetOf(type, member));
                type = module_[type].part(member);
            } else {
                const Id index = code_.resize(asNumber(code_, operands_[position].first(), true), 32, true);
                type = module_[type].element;
                offset = code_.add(offset, code_.times(index, layout.sizeOf(type)));
            }
        }
        return {.scalars = {offset}, .object = operands_[0].object};
    }

    Context& context_;
    Emitter& code_;
    const dxil::Shader& owner_;
    const ir::Module& module_;
    const ir::Value& value_;
    llvm::ArrayRef<Operand> operands_;
};

}  // namespace

Operand translateInstruction(Context& context, const dxil::Shader& owner, const ir::Value& value,
                             llvm::ArrayRef<Operand> operands) {
    return InstructionTranslator(context, owner, value, operands).run();
}

bool checkMergeable(Context& context, const Operand& left, const Operand& right) {
    const auto variableOf = [](const Operand& operand) {
        return operand.object ? std::pair(operand.object->variable, operand.object->resource)
                              : std::pair<Id, const dxil::Resource*>();
    };
    const auto recordOffsetOf = [](const Operand& operand) {
        return operand.handle ? operand.handle->recordOffset : 0;
    };
    if (variableOf(left) != variableOf(right))
        context.refuse("a pointer that may lead to either of two variables has no Vulkan form");
    else if (left.handle.has_value() != right.handle.has_value() || left.scalars.size() != right.scalars.size() ||
             recordOffsetOf(left) != recordOffsetOf(right))
        context.refuse("a choice between root constants, or an untraceable handle, and another has no Vulkan form");
    return !context.hasFailed();
}

Id floatToInteger(Emitter& code, Id value, Id type, bool isSigned) {
    if (code.widthOf(value) == 16)
        value = code.resize(value, 32);
    const int magnitudeBits = static_cast<int>(code.bitsOf(type)) - (isSigned ? 1 : 0);
    const double limit = std::ldexp(1.0, magnitudeBits);
    const uint64_t largest = llvm::maskTrailingOnes<uint64_t>(magnitudeBits);
    const Id from = code.typeOf(value);

    // NMax also turns NaN into the lower bound.
    const Id bounded = code.glsl(GLSLstd450NMax, {value, code.floatConstant(from, isSigned ? -limit : 0)});
    const Id converted = code.op(isSigned ? spv::OpConvertFToS : spv::OpConvertFToU, type, {bounded});
    const Id isTooLarge = code.test(spv::OpFOrdGreaterThanEqual, {value, code.floatConstant(from, limit)});
    const Id result = code.select(isTooLarge, code.constant(type, largest), converted);
    if (!isSigned)
        return result;
    const Id isNaN = code.test(spv::OpIsNan, {value});
    return code.select(isNaN, code.constant(type, 0), result);
}

Id divide(Emitter& code, spv::Op op, Id left, Id right) {
    if (code.constantOf(right).value_or(0) != 0)
        return code.apply(op, {left, right});
    const Id isZero = code.equals(right, 0);
    const Id quotient = code.apply(op, {left, code.select(isZero, code.like(right, 1), right)});
    return code.select(isZero, code.like(left, ~uint64_t{0}), quotient);
}

}  // namespace dxlens::spirv
