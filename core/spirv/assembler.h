#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>
#include <map>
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

/// Consecutive instructions. Unlike a std::vector it grows with realloc, which mostly needs no copy.
using Section = llvm::SmallVector<uint32_t, 0>;

inline void appendInstruction(Section& section, spv::Op op, Words leading, Words trailing = {}) {
    section.push_back(static_cast<uint32_t>(1 + leading.size() + trailing.size()) << spv::WordCountShift | op);
    // Operands are too few to be worth a call to memcpy.
    for (const uint32_t word : leading)
        section.push_back(word);
    for (const uint32_t word : trailing)
        section.push_back(word);
}

/// The part of a SPIR-V module outside its functions. Types and constants are stored once each.
class Assembler {
public:
    Assembler();

    Id newId(Id type = 0) {
        facts_.push_back({.type = type});
        return facts_.size() - 1;
    }
    uint32_t idCount() const { return facts_.size(); }

    Id type(spv::Op op, Words operands = {});
    Id boolType() { return bool_ ? bool_ : bool_ = type(spv::OpTypeBool); }
    /// Integers have no sign in DXIL, so all are unsigned here, unless an interface needs `intType`.
    Id uintType(uint32_t bits = 32) { return bits == 32 && uint_ ? uint_ : findUintType(bits); }
    Id intType() { return type(spv::OpTypeInt, {32, 1}); }
    Id floatType(uint32_t bits = 32) { return bits == 32 && float_ ? float_ : findFloatType(bits); }
    /// One component gives the scalar itself.
    Id vectorType(Id scalar, uint32_t count);
    Id arrayType(Id element, uint32_t count) { return type(spv::OpTypeArray, {element, u32(count)}); }
    Id pointerType(spv::StorageClass storage, Id pointee) { return type(spv::OpTypePointer, {storage, pointee}); }
    /// A struct in memory that the host lays out.
    Id blockType(Words members, Words offsets);
    /// A block of one member, of which there is one for each decoration. DecorationMax is none.
    Id wrapperType(Id member, spv::Decoration decoration = spv::DecorationMax);
    /// An array inside such a struct. A `count` of 0 leaves its length open.
    Id stridedArrayType(Id element, uint32_t count, uint32_t strideBytes);

    Id typeOf(Id value) const { return facts_[value].type; }
    /// The pointee, the element, or a struct's member.
    Id partOf(Id type, uint32_t member = 0) const;
    spv::StorageClass storageOf(Id pointerType) const;
    bool isFloat(Id type) const { return facts_[type].op == spv::OpTypeFloat; }
    bool isBool(Id type) const { return facts_[type].op == spv::OpTypeBool; }
    /// Of a scalar type; 1 for bool.
    uint32_t bitsOf(Id type) const {
        return isFloat(type) || facts_[type].op == spv::OpTypeInt ? operandOf(type, 0) : 1;
    }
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
    std::optional<uint64_t> constantOf(Id value) const {
        return facts_[value].op == spv::OpNop ? std::nullopt : declaredBitsOf(value);
    }
    bool areConstant(Words values) const;

    /// `reserved` is an ID that code already uses for the variable.
    Id globalVariable(spv::StorageClass storage, Id pointee, Id initializer = 0, Id reserved = 0);
    void decorate(Id target, spv::Decoration decoration, Words operands = {});
    void name(Id target, std::string_view text);
    /// Also declares the extension that brings the capability.
    void require(spv::Capability capability) { capabilities_.insert(capability); }
    /// For one that has no capability. The name must outlive the assembler.
    void requireExtension(std::string_view name) { extensions_.insert(name); }
    const std::set<spv::Capability>& capabilities() const { return capabilities_; }
    Id glslInstructions() const { return glsl_; }

    void addEntryPoint(spv::ExecutionModel model, Id function, std::string_view name, Words variables);
    void addExecutionMode(Id function, spv::ExecutionMode mode, Words operands);
    /// A function may come in several pieces, in order.
    void addCode(Section code) { functions_.push_back(std::move(code)); }
    std::vector<uint32_t> assemble() const;

private:
    struct Facts {
        Id type = 0;
        spv::Op op = spv::OpNop;    ///< of a type or a constant
        uint32_t firstOperand = 0;  ///< likewise: its position in `declarations_`
    };
    /// LLVM's own hash is made for long keys.
    struct KeyInfo : llvm::DenseMapInfo<Words> {
        static unsigned getHashValue(Words key);
    };

    Id declare(spv::Op op, Id type, Words operands);
    Id intern(spv::Op op, Id type, Words operands);
    Id findUintType(uint32_t bits);
    Id findFloatType(uint32_t bits);
    uint32_t operandOf(Id id, uint32_t index) const { return declarations_[facts_[id].firstOperand + index]; }
    std::optional<uint64_t> declaredBitsOf(Id id) const;

    llvm::SmallVector<Facts, 0> facts_;
    Id glsl_ = 0;
    // The types that nearly every instruction asks for; none until the first does.
    Id bool_ = 0;
    Id uint_ = 0;
    Id uint64_ = 0;
    Id float_ = 0;
    llvm::BumpPtrAllocator keys_;
    llvm::DenseMap<Words, Id, KeyInfo> interned_;
    llvm::DenseMap<std::pair<Id, uint64_t>, Id> scalarConstants_;
    std::set<spv::Capability> capabilities_;
    std::set<std::string_view> extensions_;
    std::map<std::pair<Id, spv::Decoration>, Id> wrappers_;
    std::map<std::tuple<Id, uint32_t, uint32_t>, Id> stridedArrays_;
    Section entryPoints_;
    Section executionModes_;
    Section names_;
    Section decorations_;
    Section declarations_;
    std::vector<Section> functions_;
};

}  // namespace dxlens::spirv
