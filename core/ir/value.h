#pragma once

#include "core/ir/ids.h"

#include <llvm/ADT/SmallVector.h>
#include <string_view>

namespace dxlens::ir {

enum class ValueKind : uint8_t {
    Instruction,
    Argument,
    Global,
    Function,
    Integer,  ///< `bits`, zero-extended
    Float,    ///< `bits`, in the type's own format
    Null,     ///< a null pointer or a zeroinitializer; a scalar zero is an Integer or Float
    Undef,
    Aggregate,     ///< a constant struct, array or vector with one operand per part
    ConstantExpr,  ///< `op` on constant operands: a GetElementPtr, a cast, a comparison, a select or a binary op
    Metadata,      ///< an argument of `llvm.dbg.*`; `bits` is the MetadataId
};

/// LLVM's instructions, with operands in LLVM's order.
enum class Op : uint8_t {
    None,
    Ret,     ///< [value]
    Br,      ///< [condition]; `targets`: the block, or the true and the false block
    Switch,  ///< selector, case values...; `targets`: default, then one for each case
    Unreachable,
    // clang-format off
    Add, FAdd, Sub, FSub, Mul, FMul, UDiv, SDiv, FDiv, URem, SRem, FRem, Shl, LShr, AShr, And, Or, Xor,
    Trunc, ZExt, SExt, FPToUI, FPToSI, UIToFP, SIToFP, FPTrunc, FPExt, PtrToInt, IntToPtr, BitCast, AddrSpaceCast,
    // clang-format on
    ICmp,
    FCmp,
    Select,         ///< condition, if true, if false
    Phi,            ///< operand i comes from `targets[i]`
    Call,           ///< the arguments; see `callee`
    Alloca,         ///< element count; the allocated type is the result's pointee
    Load,           ///< pointer
    Store,          ///< value, pointer
    GetElementPtr,  ///< pointer, indices...
    AtomicRmw,      ///< pointer, value; see `atomicOp`
    CmpXchg,        ///< pointer, expected, replacement; gives {old value, i1}
    Fence,
    ExtractValue,    ///< aggregate; see `indices`
    InsertValue,     ///< aggregate, part; see `indices`
    ExtractElement,  ///< vector, index
    InsertElement,   ///< vector, element, index
    ShuffleVector,   ///< left, right, constant mask
};

/// Numbered as in bitcode.
enum class Predicate : uint8_t {
    // clang-format off
    False, OEq, OGt, OGe, OLt, OLe, ONe, Ord, Uno, FUEq, FUGt, FUGe, FULt, FULe, FUNe, True,
    Eq = 32, Ne, UGt, UGe, ULt, ULe, SGt, SGe, SLt, SLe,
    // clang-format on
};

/// Numbered as in bitcode.
enum class AtomicOp : uint8_t { Exchange, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin };
enum class Ordering : uint8_t { NotAtomic, Unordered, Monotonic, Acquire, Release, AcquireRelease, Sequential };

/// The bits of Value::flags. The low five are bitcode's fast-math flags.
enum ValueFlag : uint16_t {
    kFast = 1 << 0,
    kNoNaNs = 1 << 1,
    kNoInfs = 1 << 2,
    kNoSignedZeros = 1 << 3,
    kAllowReciprocal = 1 << 4,
    kFastMathFlags = 0x1F,
    kNoUnsignedWrap = 1 << 5,
    kNoSignedWrap = 1 << 6,
    kExact = 1 << 7,
    kInBounds = 1 << 8,
    kVolatile = 1 << 9,
    kTailCall = 1 << 10,
    kWeak = 1 << 11,
    kSingleThread = 1 << 12,
    kUnrecognized = 1 << 13,  ///< ours, and never written: a call that does not fit the intrinsic that it names
};

constexpr bool isTerminator(Op op) {
    return op >= Op::Ret && op <= Op::Unreachable;
}
constexpr bool isBinary(Op op) {
    return op >= Op::Add && op <= Op::Xor;
}
constexpr bool isCast(Op op) {
    return op >= Op::Trunc && op <= Op::AddrSpaceCast;
}
constexpr bool isFloatBinary(Op op) {
    return op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FDiv || op == Op::FRem;
}

/// The words of LLVM's assembly.
std::string_view nameOf(Op op);
std::string_view nameOf(Predicate predicate);
std::string_view nameOf(AtomicOp op);
std::string_view nameOf(Ordering ordering);

/// An instruction, constant, global, function or argument. Members that do not apply keep their defaults.
struct Value {
    ValueKind kind = ValueKind::Instruction;
    Op op = Op::None;  ///< of an instruction or a constant expression
    Predicate predicate = Predicate::False;
    AtomicOp atomicOp = AtomicOp::Exchange;
    Ordering ordering = Ordering::NotAtomic;
    Ordering failureOrdering = Ordering::NotAtomic;
    uint16_t flags = 0;
    TypeId type;
    uint32_t alignment = 0;  ///< in bytes; 0 if not given
    FunctionId callee;
    AttributesId attributes;  ///< of a call
    MetadataId location;      ///< a DILocation, where the module has debug information
    BlockId block;            ///< that holds the instruction; none once it is erased
    uint64_t bits = 0;        ///< see ValueKind; also an argument's position, and a global's or function's table index
    llvm::SmallVector<ValueId, 6> operands;
    llvm::SmallVector<BlockId, 2> targets;
    llvm::SmallVector<uint32_t, 2> indices;

    bool isInstruction() const { return kind == ValueKind::Instruction; }
    /// Whether this is an instruction, not a constant expression, with that op.
    bool is(Op wanted) const { return op == wanted && isInstruction(); }
    bool isUndef() const { return kind == ValueKind::Undef; }
    /// As in LLVM, the address of a global or function is a constant too.
    bool isConstant() const { return kind >= ValueKind::Global && kind <= ValueKind::ConstantExpr; }
    bool has(ValueFlag flag) const { return (flags & flag) != 0; }
};

}  // namespace dxlens::ir
