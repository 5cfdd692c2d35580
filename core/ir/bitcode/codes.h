#pragma once

#include "core/ir/value.h"

#include <array>

// The numbers of LLVM 3.7's bitcode.
namespace dxlens::ir::bitcode {

enum BlockCode : unsigned {
    kBlockInfoBlock = 0,
    kModuleBlock = 8,
    kAttributeListBlock = 9,
    kAttributeGroupBlock = 10,
    kConstantsBlock = 11,
    kFunctionBlock = 12,
    kSymbolTableBlock = 14,
    kMetadataBlock = 15,
    kAttachmentBlock = 16,
    kTypeBlock = 17,
};

enum class ModuleCode : unsigned { Version = 1, Triple, DataLayout, Global = 7, Function, Alias = 14 };
enum class AttributeCode : unsigned { List = 2, Group };
enum class SymbolCode : unsigned { Value = 1, Block };

enum class TypeCode : unsigned {
    // clang-format off
    Count = 1, Void, Float, Double, Label, Opaque, Integer, Pointer, Half = 10, Array, Vector, Metadata = 16,
    LiteralStruct = 18, StructName, NamedStruct, Function,
    // clang-format on
};

enum class ConstantCode : unsigned {
    // clang-format off
    SetType = 1, Null, Undef, Integer, Float = 6, Aggregate, String, TerminatedString, Binary, Cast, ElementPointer,
    Select, Compare = 17, InBoundsElementPointer = 20, Data = 22,
    // clang-format on
};

enum class MetadataCode : unsigned {
    // clang-format off
    String = 1, Value, Tuple, Name, DistinctTuple, Kind, NamedList = 10, Attachment,
    // clang-format on
};

enum class InstructionCode : unsigned {
    // clang-format off
    DeclareBlocks = 1, Binary, Cast, ExtractElement = 6, InsertElement, ShuffleVector, Ret = 10, Br, Switch,
    Unreachable = 15, Phi, Alloca = 19, Load, ExtractValue = 26, InsertValue, Compare, Select, LocationAgain = 33,
    Call, Location, Fence, AtomicRmw = 38, AtomicLoad = 41, ElementPointer = 43, Store, AtomicStore, CmpXchg,
    // LLVM 3.7 reads these, and writes them no more.
    OldElementPointer = 4, OldSelect, OldCompare = 9, OldStore = 24, OldInBoundsElementPointer = 30, OldCmpXchg = 37,
    OldAtomicStore = 42,
    // clang-format on
};

/// A binary op's number is its position here; the operands' type says which list applies.
inline constexpr std::array kIntegerBinaryOps = {Op::Add, Op::Sub,  Op::Mul,  Op::UDiv, Op::SDiv, Op::URem, Op::SRem,
                                                 Op::Shl, Op::LShr, Op::AShr, Op::And,  Op::Or,   Op::Xor};
inline constexpr std::array kFloatBinaryOps = {Op::FAdd, Op::FSub, Op::FMul, Op::None, Op::FDiv, Op::None, Op::FRem};

/// A cast's number is its distance from this one.
inline constexpr Op kFirstCast = Op::Trunc;

}  // namespace dxlens::ir::bitcode
