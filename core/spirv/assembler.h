#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>
#include <optional>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace dxlens::spirv {

/// 0 is none.
using Id = uint32_t;
using Words = llvm::ArrayRef<uint32_t>;
using Ids = llvm::SmallVector<Id, 4>;

void appendInstruction(std::vector<uint32_t>& section, spv::Op op, Words leading, Words trailing = {});

/// The part of a SPIR-V module outside its functions. Types and constants are stored once each.
class Assembler {
public:
    Assembler();

    Id newId(Id type = 0);
    uint32_t idCount() const { return facts_.size(); }

    Id type(spv::Op op, Words operands = {});
    Id boolType() { return type(spv::OpTypeBool); }
    /// Integers have no sign in DXIL, so all are unsigned here, unless an interface needs `intType`.
    Id uintType(uint32_t bits = 32);
    Id intType() { return type(spv::OpTypeInt, {32, 1}); }
    Id floatType(uint32_t bits = 32);
    /// One component gives the scalar itself.
    Id vectorType(Id scalar, uint32_t count);
    Id arrayType(Id element, uint32_t count) { return type(spv::OpTypeArray, {element, u32(count)}); }
    Id pointerType(spv::StorageClass storage, Id pointee) { return type(spv::OpTypePointer, {storage, pointee}); }
    /// A struct in memory that the host lays out.
    Id blockType(Words members, Words offsets);
    /// An array inside such a struct.
    Id stridedArrayType(Id element, uint32_t count, uint32_t strideBytes);

    Id typeOf(Id value) const { return facts_[value].type; }
    /// The pointee, the element, or a struct's member.
    Id partOf(Id type, uint32_t member = 0) const;
    spv::StorageClass storageOf(Id pointerType) const;
    bool isFloat(Id type) const { return facts_[type].op == spv::OpTypeFloat; }
    bool isBool(Id type) const { return facts_[type].op == spv::OpTypeBool; }
    /// Of a scalar type; 1 for bool.
    uint32_t bitsOf(Id type) const;
    uint32_t widthOf(Id value) const { return bitsOf(typeOf(value)); }

    /// A scalar from its bits, which are cut to the type's width.
    Id constant(Id type, uint64_t bits);
    Id u32(uint32_t value) { return constant(uintType(), value); }
    Id boolean(bool value) { return constant(boolType(), value ? 1 : 0); }
    Id floatConstant(Id type, double value);
    Id f32(double value) { return floatConstant(floatType(), value); }
    Id nullConstant(Id type) { return intern(spv::OpConstantNull, type, {}); }
    Id compositeConstant(Id type, Words parts) { return intern(spv::OpConstantComposite, type, parts); }
    /// The bits of a scalar constant.
    std::optional<uint64_t> constantOf(Id value) const { return facts_[value].constant; }

    /// `reserved` is an ID that code already uses for the variable.
    Id globalVariable(spv::StorageClass storage, Id pointee, Id initializer = 0, Id reserved = 0);
    void decorate(Id target, spv::Decoration decoration, Words operands = {});
    void name(Id target, std::string_view text);
    /// Also declares the extension that brings the capability.
    void require(spv::Capability capability) { capabilities_.insert(capability); }
    const std::set<spv::Capability>& capabilities() const { return capabilities_; }
    Id glslInstructions() const { return glsl_; }

    void addEntryPoint(spv::ExecutionModel model, Id function, std::string_view name, Words variables);
    void addExecutionMode(Id function, spv::ExecutionMode mode, Words operands);
    void addFunction(Words code);
    std::vector<uint32_t> assemble() const;

private:
    struct Facts {
        Id type = 0;
        spv::Op op = spv::OpNop;    ///< of a type
        uint32_t firstOperand = 0;  ///< of a type: its position in `declarations_`
        std::optional<uint64_t> constant;
    };

    Id declare(spv::Op op, Id type, Words operands);
    Id intern(spv::Op op, Id type, Words operands);
    uint32_t operandOf(Id type, uint32_t index) const { return declarations_[facts_[type].firstOperand + index]; }

    std::vector<Facts> facts_;
    Id glsl_ = 0;
    llvm::BumpPtrAllocator keys_;
    llvm::DenseMap<Words, Id> interned_;
    std::set<spv::Capability> capabilities_;
    std::vector<uint32_t> entryPoints_;
    std::vector<uint32_t> executionModes_;
    std::vector<uint32_t> names_;
    std::vector<uint32_t> decorations_;
    std::vector<uint32_t> declarations_;
    std::vector<uint32_t> functions_;
};

}  // namespace dxlens::spirv
