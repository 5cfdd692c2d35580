#pragma once

#include "core/spirv/index_facts.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace dxlens::spirv {

/// Writes one function at a time into its module. Result types are inferred wherever the operands tell them.
class Emitter : public Assembler {
public:
    using Body = llvm::function_ref<void()>;

    /// A function without parameters or result.
    Id beginFunction();
    void endFunction();
    /// While set, floating-point arithmetic is marked as not to be fused or reordered.
    void setPrecise(bool isPrecise) { isPrecise_ = isPrecise; }
    /// Whether a driver may unroll loops. Lavapipe takes minutes to do that to one that traces rays.
    void setUnrollsLoops(bool unrolls) { unrollsLoops_ = unrolls; }
    /// Whether the function so far computes with floats of 16, 32 or 64 bits, rather than only moving them.
    bool computesFloats(uint32_t bits) const { return (floatWidths_ & bits) != 0; }

    Id op(spv::Op op, Id type, Words operands);
    void statement(spv::Op op, Words operands = {}) { appendInstruction(code_, op, operands); }
    /// The result has the type of the first operand.
    Id apply(spv::Op op, Words operands) { return this->op(op, typeOf(operands.front()), operands); }
    Id glsl(GLSLstd450 instruction, Words operands, Id type = 0);
    Id test(spv::Op op, Words operands) { return this->op(op, boolType(), operands); }
    Id select(Id condition, Id ifTrue, Id ifFalse);

    // Unsigned arithmetic that folds constants, for addresses and indices.
    Id add(Id left, Id right);
    Id plus(Id value, uint64_t amount) { return add(value, like(value, amount)); }
    Id times(Id value, uint64_t factor);
    Id over(Id value, uint64_t divisor);
    Id masked(Id value, uint64_t mask);
    /// The value itself, if it is known to be no larger.
    Id atMost(Id value, uint64_t limit);
    void setLargest(Id value, uint64_t largest) { indices_.setLargest(value, largest); }
    Id isBelow(Id left, Id right);
    Id equals(Id value, uint64_t number) { return test(spv::OpIEqual, {value, like(value, number)}); }
    Id isNonZero(Id value) { return test(spv::OpINotEqual, {value, like(value, 0)}); }
    /// A constant of the same type as `value`.
    Id like(Id value, uint64_t bits) { return constant(typeOf(value), bits); }

    Id bitcast(Id value, Id type);
    /// Between integer widths, or between float widths.
    Id resize(Id value, uint32_t bits, bool isSigned = false);
    /// The bits of a scalar as an unsigned integer; a bool becomes a 32-bit 0 or 1.
    Id toBits(Id value);
    Id fromBits(Id bits, Id type);
    /// A scalar as the 32-bit word that holds it in a signature, a texel or minimum-precision memory, and back.
    Id toWord(Id value, bool isSigned);
    Id fromWord(Id word, Id type);
    /// Between a float and the half in the low bits of a word, without 16-bit types.
    Id packHalf(Id value);
    Id unpackHalf(Id word);
    /// The signed number in the low `bits` of a word.
    Id signExtend(Id word, uint32_t bits);
    /// One byte of a word, extended to a word.
    Id byteOf(Id word, uint32_t index, bool isSigned);
    Id joinWords(Id low, Id high);
    /// Of a 64-bit scalar: the low word, then the high one.
    Ids splitWords(Id value);

    /// One scalar stays a scalar.
    Id vector(Words scalars);
    Id extract(Id composite, uint32_t index);
    Ids components(Id vector, uint32_t count);
    /// `values[index]`, or the first if the index is out of range.
    Id pick(Words values, Id index);

    Id localVariable(Id type, Id initializer = 0);
    Id element(Id pointer, Words indices);
    Id load(Id pointer) { return op(spv::OpLoad, partOf(typeOf(pointer)), {pointer}); }
    void store(Id pointer, Id value) { statement(spv::OpStore, {pointer, value}); }
    /// Memory at a 64-bit device address.
    Id pointerTo(Id address, Id type, bool isCoherent = false);
    Id loadAt(Id address, Id type, bool isCoherent = false);
    void storeAt(Id address, Id value, bool isCoherent = false);
    Id atomic(spv::Op op, Id pointer, spv::Scope scope, Id value);
    Id compareExchange(Id pointer, spv::Scope scope, Id expected, Id replacement);
    /// Replaces the bits of `mask` in a word, `shift` bits up, without disturbing a thread that writes the others.
    void storeInWord(Id pointer, spv::Scope scope, Id shift, Id mask, Id bits);

    void label(Id id);
    /// Ends the block, unless something already has.
    void terminate(spv::Op op, Words operands = {});
    void jump(Id target) { terminate(spv::OpBranch, {target}); }
    void branch(Id condition, Body ifTrue, Body ifFalse = {});
    /// Runs `body` for the value of `selector`, which is below `count`.
    void switchOn(Id selector, uint32_t count, llvm::function_ref<void(uint32_t value)> body);
    /// Ends the invocation here; the code that follows is still reachable as far as SPIR-V's rules go.
    void leaveWith(spv::Op terminator);
    /// `body` gets the label to jump to for a break, and gives the condition for repeating, or none for always.
    void loop(llvm::function_ref<Id(Id exit)> body, bool mayUnroll = true);
    /// Runs `body` for each index from 0 to `count` - 1: unrolled if they are few.
    void forEachIndex(uint32_t count, llvm::function_ref<void(Id index)> body);

private:
    void noteComputed(Id value);

    IndexFacts indices_{*this};
    Section head_;  ///< up to the last variable
    Section code_;
    bool isBlockOpen_ = false;
    bool isPrecise_ = false;
    bool unrollsLoops_ = true;
    uint32_t floatWidths_ = 0;
};

}  // namespace dxlens::spirv
