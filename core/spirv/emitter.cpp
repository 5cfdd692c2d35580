#include "core/spirv/emitter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <utility>

namespace dxlens::spirv {
namespace {

constexpr uint32_t kMaxUnrolled = 32;

/// A driver may also drop the rounding of a conversion that the next one undoes.
bool isContractible(spv::Op op) {
    return op == spv::OpFAdd || op == spv::OpFSub || op == spv::OpFMul || op == spv::OpFDiv || op == spv::OpFConvert;
}

bool isFloatArithmetic(spv::Op op) {
    return isContractible(op) || op == spv::OpFRem || (op >= spv::OpFOrdEqual && op <= spv::OpFUnordGreaterThanEqual);
}

}  // namespace

Id Emitter::beginFunction() {
    const Id result = type(spv::OpTypeVoid);
    const Id function = newId();
    appendInstruction(head_, spv::OpFunction,
                      {result, function, spv::FunctionControlMaskNone, type(spv::OpTypeFunction, {result})});
    appendInstruction(head_, spv::OpLabel, {newId()});
    isBlockOpen_ = true;
    floatWidths_ = 0;
    return function;
}

void Emitter::endFunction() {
    terminate(spv::OpReturn);
    statement(spv::OpFunctionEnd);
    addCode(std::exchange(head_, {}));
    addCode(std::exchange(code_, {}));
}

void Emitter::noteComputed(Id value) {
    if (isFloat(typeOf(value)))
        floatWidths_ |= widthOf(value);
}

Id Emitter::op(spv::Op op, Id type, Words operands) {
    const Id result = newId(type);
    appendInstruction(code_, op, {type, result}, operands);
    indices_.note(op, result, operands);
    if (isPrecise_ && isContractible(op))
        decorate(result, spv::DecorationNoContraction);
    if (isFloatArithmetic(op)) {
        noteComputed(operands.front());
        noteComputed(result);
    }
    return result;
}

Id Emitter::glsl(GLSLstd450 instruction, Words operands, Id type) {
    const Id result = newId(type ? type : typeOf(operands.front()));
    appendInstruction(code_, spv::OpExtInst, {typeOf(result), result, glslInstructions(), instruction}, operands);
    noteComputed(result);
    return result;
}

Id Emitter::select(Id condition, Id ifTrue, Id ifFalse) {
    if (const auto known = constantOf(condition))
        return *known ? ifTrue : ifFalse;
    return op(spv::OpSelect, typeOf(ifTrue), {condition, ifTrue, ifFalse});
}

Id Emitter::add(Id left, Id right) {
    const auto first = constantOf(left);
    const auto second = constantOf(right);
    if (first && second)
        return like(left, *first + *second);
    if (first == 0 || second == 0)
        return first == 0 ? right : left;
    return apply(spv::OpIAdd, {left, right});
}

Id Emitter::times(Id value, uint64_t factor) {
    if (const auto known = constantOf(value))
        return like(value, *known * factor);
    return factor == 1 ? value : apply(spv::OpIMul, {value, like(value, factor)});
}

Id Emitter::over(Id value, uint64_t divisor) {
    if (divisor <= 1)
        return value;
    if (const auto known = constantOf(value))
        return like(value, *known / divisor);
    return apply(spv::OpUDiv, {value, like(value, divisor)});
}

Id Emitter::masked(Id value, uint64_t mask) {
    if (const auto known = constantOf(value))
        return like(value, *known & mask);
    return apply(spv::OpBitwiseAnd, {value, like(value, mask)});
}

Id Emitter::atMost(Id value, uint64_t limit) {
    if (const auto known = constantOf(value))
        return like(value, std::min(*known, limit));
    return indices_.largestOf(value) <= limit ? value : glsl(GLSLstd450UMin, {value, like(value, limit)});
}

Id Emitter::isBelow(Id left, Id right) {
    if (constantOf(left) && constantOf(right))
        return boolean(*constantOf(left) < *constantOf(right));
    return test(spv::OpULessThan, {left, right});
}

Id Emitter::bitcast(Id value, Id type) {
    if (typeOf(value) == type)
        return value;
    if (const auto known = constantOf(value); known && bitsOf(type) == widthOf(value))
        return constant(type, *known);
    return op(spv::OpBitcast, type, {value});
}

Id Emitter::resize(Id value, uint32_t bits, bool isSigned) {
    if (widthOf(value) == bits)
        return value;
    if (isFloat(typeOf(value)))
        return op(spv::OpFConvert, floatType(bits), {value});
    if (const auto known = constantOf(value))
        return constant(uintType(bits), isSigned ? llvm::SignExtend64(*known, widthOf(value)) : *known);
    return op(isSigned ? spv::OpSConvert : spv::OpUConvert, uintType(bits), {value});
}

Id Emitter::toBits(Id value) {
    return isBool(typeOf(value)) ? select(value, u32(1), u32(0)) : bitcast(value, uintType(widthOf(value)));
}

Id Emitter::fromBits(Id bits, Id type) {
    return isBool(type) ? isNonZero(bits) : bitcast(bits, type);
}

Id Emitter::toWord(Id value, bool isSigned) {
    return toBits(isBool(typeOf(value)) ? value : resize(value, 32, isSigned));
}

Id Emitter::fromWord(Id word, Id type) {
    if (isBool(type))
        return isNonZero(word);
    return resize(bitcast(word, isFloat(type) ? floatType() : uintType()), bitsOf(type));
}

Id Emitter::packHalf(Id value) {
    // D3D rounds toward zero, so that nothing overflows to infinity. If the device rounded away, go one step back.
    const Id rounded = glsl(GLSLstd450PackHalf2x16, {vector({value, f32(0)})}, uintType());
    const Ids magnitudes = {glsl(GLSLstd450FAbs, {unpackHalf(rounded)}), glsl(GLSLstd450FAbs, {value})};
    return apply(spv::OpISub, {rounded, toBits(test(spv::OpFOrdGreaterThan, magnitudes))});
}

Id Emitter::unpackHalf(Id word) {
    return extract(glsl(GLSLstd450UnpackHalf2x16, {word}, vectorType(floatType(), 2)), 0);
}

Id Emitter::signExtend(Id word, uint32_t bits) {
    if (const auto known = constantOf(word))
        return like(word, llvm::SignExtend64(*known, bits));
    return apply(spv::OpBitFieldSExtract, {word, u32(0), u32(bits)});
}

Id Emitter::byteOf(Id word, uint32_t index, bool isSigned) {
    return apply(isSigned ? spv::OpBitFieldSExtract : spv::OpBitFieldUExtract, {word, u32(8 * index), u32(8)});
}

Id Emitter::joinWords(Id low, Id high) {
    return op(spv::OpBitcast, uintType(64), {vector({low, high})});
}

Ids Emitter::splitWords(Id value) {
    return components(op(spv::OpBitcast, vectorType(uintType(), 2), {value}), 2);
}

Id Emitter::vector(Words scalars) {
    if (scalars.size() == 1)
        return scalars.front();
    const Id type = vectorType(typeOf(scalars.front()), scalars.size());
    if (areConstant(scalars))
        return compositeConstant(type, scalars);
    return op(spv::OpCompositeConstruct, type, scalars);
}

Id Emitter::extract(Id composite, uint32_t index) {
    return op(spv::OpCompositeExtract, partOf(typeOf(composite), index), {composite, index});
}

Ids Emitter::components(Id vector, uint32_t count) {
    Ids scalars;
    for (uint32_t index = 0; index < count; ++index)
        scalars.push_back(count == 1 ? vector : extract(vector, index));
    return scalars;
}

Id Emitter::pick(Words values, Id index) {
    if (const auto known = constantOf(index))
        return values[*known < values.size() ? *known : 0];
    Id result = values.front();
    for (size_t position = 1; position < values.size(); ++position)
        result = select(equals(index, position), values[position], result);
    return result;
}

Id Emitter::localVariable(Id type, Id initializer) {
    const Id pointer = pointerType(spv::StorageClassFunction, type);
    const Id variable = newId(pointer);
    appendInstruction(head_, spv::OpVariable, {pointer, variable, spv::StorageClassFunction},
                      initializer ? Ids{initializer} : Ids{});
    return variable;
}

Id Emitter::element(Id pointer, Words indices) {
    if (indices.empty())
        return pointer;
    Id pointee = partOf(typeOf(pointer));
    Ids operands = {pointer};
    for (const Id index : indices) {
        pointee = partOf(pointee, constantOf(index).value_or(0));
        operands.push_back(index);
    }
    return op(spv::OpAccessChain, pointerType(storageOf(typeOf(pointer)), pointee), operands);
}

Id Emitter::pointerTo(Id address, Id type, bool isCoherent) {
    if (bitsOf(type) == 16)
        require(spv::CapabilityStorageBuffer16BitAccess);
    // Only a variable or a member can be coherent.
    const Id pointee = isCoherent ? wrapperType(type, spv::DecorationCoherent) : type;
    const Id pointer =
        op(spv::OpConvertUToPtr, pointerType(spv::StorageClassPhysicalStorageBuffer, pointee), {address});
    return isCoherent ? element(pointer, {u32(0)}) : pointer;
}

Id Emitter::loadAt(Id address, Id type, bool isCoherent) {
    return op(spv::OpLoad, type,
              {pointerTo(address, type, isCoherent), spv::MemoryAccessAlignedMask, bitsOf(type) / 8});
}

void Emitter::storeAt(Id address, Id value, bool isCoherent) {
    statement(spv::OpStore,
              {pointerTo(address, typeOf(value), isCoherent), value, spv::MemoryAccessAlignedMask, widthOf(value) / 8});
}

Id Emitter::atomic(spv::Op op, Id pointer, spv::Scope scope, Id value) {
    return this->op(op, typeOf(value), {pointer, u32(scope), u32(spv::MemorySemanticsMaskNone), value});
}

Id Emitter::compareExchange(Id pointer, spv::Scope scope, Id expected, Id replacement) {
    const Id relaxed = u32(spv::MemorySemanticsMaskNone);
    return op(spv::OpAtomicCompareExchange, typeOf(expected),
              {pointer, u32(scope), relaxed, relaxed, replacement, expected});
}

void Emitter::storeInWord(Id pointer, spv::Scope scope, Id shift, Id mask, Id bits) {
    const Id kept = apply(spv::OpNot, {apply(spv::OpShiftLeftLogical, {mask, shift})});
    const Id placed = apply(spv::OpShiftLeftLogical, {bits, shift});
    if (scope == spv::ScopeInvocation) {
        store(pointer, apply(spv::OpBitwiseOr, {apply(spv::OpBitwiseAnd, {load(pointer), kept}), placed}));
        return;
    }
    atomic(spv::OpAtomicAnd, pointer, scope, kept);
    atomic(spv::OpAtomicOr, pointer, scope, placed);
}

void Emitter::label(Id id) {
    statement(spv::OpLabel, {id});
    isBlockOpen_ = true;
}

void Emitter::terminate(spv::Op op, Words operands) {
    if (std::exchange(isBlockOpen_, false))
        statement(op, operands);
}

void Emitter::branch(Id condition, Body ifTrue, Body ifFalse) {
    const Id merge = newId();
    const Id trueLabel = newId();
    const Id falseLabel = ifFalse ? newId() : merge;
    statement(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
    terminate(spv::OpBranchConditional, {condition, trueLabel, falseLabel});
    label(trueLabel);
    ifTrue();
    jump(merge);
    if (ifFalse) {
        label(falseLabel);
        ifFalse();
        jump(merge);
    }
    label(merge);
}

void Emitter::switchOn(Id selector, uint32_t count, llvm::function_ref<void(uint32_t value)> body) {
    const Id merge = newId();
    Ids labels;
    Ids operands = {selector, merge};
    for (uint32_t value = 0; value < count; ++value)
        operands.append({value, labels.emplace_back(newId())});
    statement(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
    terminate(spv::OpSwitch, operands);
    for (uint32_t value = 0; value < count; ++value) {
        label(labels[value]);
        body(value);
        jump(merge);
    }
    label(merge);
}

void Emitter::leaveWith(spv::Op terminator) {
    branch(boolean(true), [&] { terminate(terminator); });
}

void Emitter::loop(llvm::function_ref<Id(Id exit)> body, bool mayUnroll) {
    const Id header = newId();
    const Id start = newId();
    const Id latch = newId();
    const Id exit = newId();
    jump(header);
    label(header);
    statement(spv::OpLoopMerge,
              {exit, latch, unrollsLoops_ && mayUnroll ? spv::LoopControlMaskNone : spv::LoopControlDontUnrollMask});
    jump(start);
    label(start);
    const Id repeats = body(exit);
    jump(latch);
    label(latch);
    if (repeats)
        terminate(spv::OpBranchConditional, {repeats, header, exit});
    else
        jump(header);
    label(exit);
}

void Emitter::forEachIndex(uint32_t count, llvm::function_ref<void(Id index)> body) {
    if (count <= kMaxUnrolled) {
        for (uint32_t index = 0; index < count; ++index)
            body(u32(index));
        return;
    }
    const Id counter = localVariable(uintType());
    store(counter, u32(0));
    loop([&](Id) {
        const Id index = load(counter);
        body(index);
        const Id next = plus(index, 1);
        store(counter, next);
        return isBelow(next, u32(count));
    });
}

}  // namespace dxlens::spirv
