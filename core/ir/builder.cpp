#include "core/ir/builder.h"

namespace dxlens::ir {
namespace {

/// Follows a GetElementPtr's indices after the first, which only steps over whole pointees.
TypeId indexedType(const Module& module, TypeId pointee, llvm::ArrayRef<ValueId> indices) {
    TypeId current = pointee;
    for (size_t position = 0; position < indices.size(); ++position) {
        if (!module.typeOf(indices[position]).isInteger())
            return {};
        if (position == 0)
            continue;
        const Type& type = module[current];
        if (type.isArray() || type.isVector())
            current = type.element;
        else if (const std::optional<uint64_t> member = module.integerOf(indices[position]))
            current = type.part(*member);
        else
            return {};
        if (!current)
            return {};
    }
    return current;
}

}  // namespace

TypeId elementPointerType(Module& module, TypeId pointer, llvm::ArrayRef<ValueId> indices) {
    const Type& type = module[pointer];
    const TypeId pointee = elementType(module, pointer, indices);
    return pointee ? module.types.pointer(pointee, type.addressSpace) : TypeId{};
}

TypeId elementType(const Module& module, TypeId pointer, llvm::ArrayRef<ValueId> indices) {
    return module[pointer].isPointer() ? indexedType(module, module[pointer].element, indices) : TypeId{};
}

TypeId partType(const Module& module, TypeId aggregate, llvm::ArrayRef<uint32_t> indices) {
    TypeId current = indices.empty() ? TypeId{} : aggregate;
    for (const uint32_t index : indices)
        current = current && !module[current].isVector() ? module[current].part(index) : TypeId{};
    return current;
}

TypeId comparisonType(Module& module, TypeId operand) {
    const TypeId boolean = module.types.integer(1);
    return module[operand].isVector() ? module.types.vector(boolean, module[operand].count) : boolean;
}

void Builder::moveBefore(ValueId instruction) {
    block_ = (*module_)[instruction].block;
    before_ = instruction;
    location_ = (*module_)[instruction].location;
}

void Builder::moveToEnd(BlockId block) {
    block_ = block;
    before_ = {};
}

void Builder::moveToStart(FunctionId function) {
    block_ = (*module_)[function].blocks.front();
    before_ = (*module_)[block_].first;
    location_ = {};
    while (before_ && (*module_)[before_].is(Op::Alloca))
        before_ = module_->next(before_);
}

ValueId Builder::add(Value instruction) {
    if (!instruction.location)
        instruction.location = location_;
    if (!instruction.type)
        instruction.type = module_->types.voidType();
    return module_->insert(std::move(instruction), block_, before_);
}

ValueId Builder::binary(Op op, ValueId left, ValueId right, uint16_t flags) {
    return add({.op = op, .flags = flags, .type = typeOf(left), .operands{left, right}});
}

ValueId Builder::compare(Predicate predicate, ValueId left, ValueId right) {
    return add({.op = predicate < Predicate::Eq ? Op::FCmp : Op::ICmp,
                .predicate = predicate,
                .type = comparisonType(*module_, typeOf(left)),
                .operands{left, right}});
}

ValueId Builder::cast(Op op, ValueId value, TypeId type) {
    return add({.op = op, .type = type, .operands{value}});
}

ValueId Builder::select(ValueId condition, ValueId ifTrue, ValueId ifFalse) {
    return add({.op = Op::Select, .type = typeOf(ifTrue), .operands{condition, ifTrue, ifFalse}});
}

ValueId Builder::call(FunctionId callee, llvm::ArrayRef<ValueId> arguments) {
    return add({.op = Op::Call,
                .type = (*module_)[(*module_)[callee].type].element,
                .callee = callee,
                .operands{arguments.begin(), arguments.end()}});
}

ValueId Builder::allocate(TypeId type, uint32_t alignment) {
    return add({.op = Op::Alloca, .type = module_->types.pointer(type), .alignment = alignment, .operands{u32(1)}});
}

ValueId Builder::load(ValueId pointer, uint32_t alignment) {
    return add({.op = Op::Load, .type = module_->typeOf(pointer).element, .alignment = alignment, .operands{pointer}});
}

ValueId Builder::store(ValueId value, ValueId pointer, uint32_t alignment) {
    return add({.op = Op::Store, .alignment = alignment, .operands{value, pointer}});
}

ValueId Builder::elementPointer(ValueId pointer, llvm::ArrayRef<ValueId> indices) {
    Value instruction{.op = Op::GetElementPtr,
                      .flags = kInBounds,
                      .type = elementPointerType(*module_, typeOf(pointer), indices),
                      .operands{pointer}};
    instruction.operands.append(indices.begin(), indices.end());
    return add(std::move(instruction));
}

ValueId Builder::extractValue(ValueId aggregate, uint32_t index) {
    return add({.op = Op::ExtractValue,
                .type = module_->typeOf(aggregate).part(index),
                .operands{aggregate},
                .indices{index}});
}

ValueId Builder::branch(BlockId target) {
    return add({.op = Op::Br, .targets{target}});
}

ValueId Builder::branch(ValueId condition, BlockId ifTrue, BlockId ifFalse) {
    return add({.op = Op::Br, .operands{condition}, .targets{ifTrue, ifFalse}});
}

ValueId Builder::ret(ValueId result) {
    return result ? add({.op = Op::Ret, .operands{result}}) : add({.op = Op::Ret});
}

}  // namespace dxlens::ir
