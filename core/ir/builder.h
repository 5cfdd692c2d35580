#pragma once

#include "core/ir/module.h"

namespace dxlens::ir {

/// The type that a GetElementPtr gives, or none if the indices do not fit the pointer.
TypeId elementPointerType(Module& module, TypeId pointer, llvm::ArrayRef<ValueId> indices);
/// What that result points to, or none.
TypeId elementType(const Module& module, TypeId pointer, llvm::ArrayRef<ValueId> indices);
/// The type of the part that extractvalue's indices name, or none.
TypeId partType(const Module& module, TypeId aggregate, llvm::ArrayRef<uint32_t> indices);
/// i1, or a vector of them for a vector.
TypeId comparisonType(Module& module, TypeId operand);

/// Adds instructions at one place, in order. It folds nothing.
class Builder {
public:
    Builder(Module& module, BlockId atEndOf) : module_(&module), block_(atEndOf) {}
    /// New instructions take the debug location of `before`.
    Builder(Module& module, ValueId before) : module_(&module) { moveBefore(before); }

    void moveBefore(ValueId instruction);
    void moveToEnd(BlockId block);
    /// Behind the allocas of the entry block.
    void moveToStart(FunctionId function);

    Module& module() const { return *module_; }
    BlockId block() const { return block_; }
    ValueId u32(uint32_t value) const { return module_->constantU32(value); }

    ValueId add(Value instruction);
    ValueId binary(Op op, ValueId left, ValueId right, uint16_t flags = 0);
    ValueId compare(Predicate predicate, ValueId left, ValueId right);
    ValueId cast(Op op, ValueId value, TypeId type);
    ValueId select(ValueId condition, ValueId ifTrue, ValueId ifFalse);
    ValueId call(FunctionId callee, llvm::ArrayRef<ValueId> arguments);
    ValueId allocate(TypeId type, uint32_t alignment = 0);
    ValueId load(ValueId pointer, uint32_t alignment = 0);
    ValueId store(ValueId value, ValueId pointer, uint32_t alignment = 0);
    ValueId elementPointer(ValueId pointer, llvm::ArrayRef<ValueId> indices);
    ValueId extractValue(ValueId aggregate, uint32_t index);
    ValueId branch(BlockId target);
    ValueId branch(ValueId condition, BlockId ifTrue, BlockId ifFalse);
    ValueId ret(ValueId result = {});

private:
    TypeId typeOf(ValueId id) const { return (*module_)[id].type; }

    Module* module_;
    BlockId block_;
    ValueId before_;
    MetadataId location_;
};

}  // namespace dxlens::ir
