#include "core/spirv/memory.h"

#include "core/spirv/handles.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

constexpr uint64_t kMaxObjectBytes = uint64_t{1} << 24;
constexpr uint32_t kMaxInitializedCells = 65000;  // what one SPIR-V instruction can hold
constexpr uint32_t kGroupSharedSpace = 3;

MemoryObject describe(Context& context, uint64_t bytes, uint32_t cellBits) {
    if (bytes > kMaxObjectBytes) {
        context.refuse("a variable of {} bytes is too large for a shader", bytes);
        bytes = 0;
    }
    const uint64_t cells = llvm::divideCeil(bytes, cellBits / 8);
    return {.cellBits = cellBits, .cellCount = static_cast<uint32_t>(std::max<uint64_t>(cells, 1))};
}

Id typeOf(Emitter& code, const MemoryObject& object) {
    return code.arrayType(code.uintType(object.cellBits), object.cellCount);
}

Operand keep(Context& context, const MemoryObject& object) {
    return {.scalars = {context.code.u32(0)}, .object = &context.objects.emplace_back(object)};
}

/// The bits of each scalar of a constant, in order. Whatever is no plain number counts as zero.
void listBits(const ir::Module& module, const ScalarLayout& layout, ir::ValueId id, std::vector<uint64_t>& bits) {
    const ir::Value& value = module[id];
    if (value.kind == ir::ValueKind::Integer || value.kind == ir::ValueKind::Float)
        bits.push_back(value.bits);
    else if (value.kind != ir::ValueKind::Aggregate || layout.countOf(value.type) == 0)
        bits.resize(bits.size() + layout.countOf(value.type));
    else
        for (const ir::ValueId part : value.operands)
            listBits(module, layout, part, bits);
}

Id initializerOf(Context& context, const dxil::Shader& owner, ir::ValueId constant, const MemoryObject& object) {
    Emitter& code = context.code;
    const ir::Value& value = owner.module[constant];
    if (value.kind == ir::ValueKind::Null || value.isUndef())
        return code.nullConstant(typeOf(code, object));
    const ScalarLayout& layout = context.layoutOf(owner);
    if (!layout.canList(value.type) || object.cellCount > kMaxInitializedCells) {
        context.refuse("a constant table of {} values is too large for SPIR-V", layout.countOf(value.type));
        return 0;
    }
    std::vector<uint64_t> bits;
    listBits(owner.module, layout, constant, bits);
    std::vector<uint64_t> cells(object.cellCount + 1);
    const uint32_t cellBytes = object.cellBits / 8;
    for (const auto [scalar, number] : llvm::zip(context.scalarsOf(owner, value.type), bits)) {
        const uint32_t cell = std::min(scalar.offsetBytes / cellBytes, object.cellCount - 1);
        cells[cell] |= number << (scalar.offsetBytes % cellBytes * 8);
        if (owner.module[scalar.type].bits > object.cellBits)
            cells[cell + 1] = number >> object.cellBits;
    }
    Ids parts;
    for (const uint64_t cell : llvm::drop_end(cells))
        parts.push_back(code.constant(code.uintType(object.cellBits), cell));
    context.spend(parts.size());
    return code.compositeConstant(typeOf(code, object), parts);
}

MemoryObject declareGlobal(Context& context, const dxil::Shader& owner, ir::ValueId global) {
    const ir::Module& module = owner.module;
    const ScalarLayout& layout = context.layoutOf(owner);
    ir::TypeId type = module.typeOf(global).element;
    for (const dxil::Resource& resource : owner.resources) {
        if (resource.global != global)
            continue;
        while (module[type].isArray())
            type = module[type].element;
        return {.resource = &resource,
                .owner = &owner,
                .resourceStrideBytes = static_cast<uint32_t>(layout.bytes().sizeOf(type))};
    }
    MemoryObject object = describe(context, layout.bytes().sizeOf(type), layout.cellBitsOf(type));
    const bool isShared = module.typeOf(global).addressSpace == kGroupSharedSpace;
    if (isShared && !context.hasThreadGroup())
        context.refuse("a {} shader has no group-shared memory", nameOf(context.entry.stage));
    if (isShared)
        context.groupSharedBytes += uint64_t{object.cellCount} * object.cellBits / 8;
    const auto& initializer = module[global].operands;
    object.variable = context.addVariable(
        isShared ? spv::StorageClassWorkgroup : spv::StorageClassPrivate, typeOf(context.code, object),
        dxil::unmangled(module.nameOf(global)),
        isShared || initializer.empty() ? 0 : initializerOf(context, owner, initializer[0], object));
    return object;
}

/// Reads and writes unsigned integers of any width in an object's cells.
class Cells {
public:
    Cells(Context& context, const MemoryObject& object) : code_(context.code), object_(object) {}

    Id pointer(Id offset) {
        const Id index = code_.atMost(code_.over(offset, object_.cellBits / 8), object_.cellCount - 1);
        return code_.element(object_.variable, {index});
    }

    spv::Scope scope() const {
        const bool isShared = code_.storageOf(code_.typeOf(object_.variable)) == spv::StorageClassWorkgroup;
        return isShared ? spv::ScopeWorkgroup : spv::ScopeInvocation;
    }

    Id load(Id offset, uint32_t bits) {
        if (bits > object_.cellBits) {
            const Id low = load(offset, bits / 2);
            const Id high = load(code_.plus(offset, bits / 16), bits / 2);
            return code_.bitcast(code_.vector({low, high}), code_.uintType(bits));
        }
        const Id cell = code_.load(pointer(offset));
        if (bits == object_.cellBits)
            return cell;
        return code_.resize(code_.apply(spv::OpShiftRightLogical, {cell, shiftOf(offset)}), bits);
    }

    void store(Id offset, Id value) {
        const uint32_t bits = code_.widthOf(value);
        if (bits == object_.cellBits) {
            code_.store(pointer(offset), value);
        } else if (bits > object_.cellBits) {
            const Id halves = code_.bitcast(value, code_.vectorType(code_.uintType(bits / 2), 2));
            store(offset, code_.extract(halves, 0));
            store(code_.plus(offset, bits / 16), code_.extract(halves, 1));
        } else if (object_.cellBits == 32) {
            const Id cell = pointer(offset);
            const Id shift = shiftOf(offset);
            code_.storeInWord(cell, scope(), shift, code_.u32(0xFFFF), code_.resize(value, 32));
        } else {
            const Id cell = pointer(offset);
            const Id parts = code_.bitcast(code_.load(cell), code_.vectorType(code_.typeOf(value), 64 / bits));
            const Id index = code_.over(shiftOf(offset), bits);
            const Id changed = code_.apply(spv::OpVectorInsertDynamic, {parts, value, index});
            code_.store(cell, code_.bitcast(changed, code_.uintType(64)));
        }
    }

private:
    Id shiftOf(Id offset) { return code_.times(code_.masked(offset, object_.cellBits / 8 - 1), 8); }

    Emitter& code_;
    const MemoryObject& object_;
};

bool checkPointer(Context& context, const Operand& pointer) {
    if (!pointer.object || !pointer.object->variable)
        context.refuse("a pointer that does not lead to one variable has no Vulkan form");
    return !context.hasFailed();
}

/// The cell for an atomic operation on `value`, or none.
Id atomicCell(Context& context, const Operand& pointer, Id value) {
    if (!checkPointer(context, pointer))
        return 0;
    Cells cells(context, *pointer.object);
    const uint32_t bits = context.code.widthOf(value);
    if (cells.scope() != spv::ScopeWorkgroup)
        context.refuse("an atomic operation on memory that is not group-shared has no Vulkan form");
    else if (bits != pointer.object->cellBits || bits == 16)
        context.refuse("a {}-bit atomic operation in a variable of other widths has no Vulkan form", bits);
    if (bits == 64) {
        context.code.require(spv::CapabilityInt64Atomics);
        context.state.features.insert(Feature::ShaderSharedInt64Atomics);
    }
    return context.hasFailed() ? 0 : cells.pointer(pointer.first());
}

}  // namespace

Operand allocate(Context& context, const dxil::Shader& owner, ir::TypeId type) {
    const ScalarLayout& layout = context.layoutOf(owner);
    MemoryObject object = describe(context, layout.bytes().sizeOf(type), layout.cellBitsOf(type));
    object.variable = context.code.localVariable(typeOf(context.code, object));
    return keep(context, object);
}

Operand sharedWords(Context& context, spv::StorageClass storage, uint64_t bytes) {
    MemoryObject object = describe(context, bytes, 32);
    object.variable = context.variable(VariableKind::Payload, uint64_t{storage} << 32 | object.cellCount, [&] {
        const bool isAttributes = storage == spv::StorageClassHitAttributeKHR;
        return context.addVariable(storage, typeOf(context.code, object), isAttributes ? "Attributes" : "Payload");
    });
    return keep(context, object);
}

Operand addressOfGlobal(Context& context, const dxil::Shader& owner, ir::ValueId global) {
    const MemoryObject*& object = context.globals[{&owner, global}];
    if (!object)
        object = &context.objects.emplace_back(declareGlobal(context, owner, global));
    return {.scalars = {context.code.u32(0)}, .object = object};
}

Operand loadValue(Context& context, const dxil::Shader& owner, const Operand& pointer, ir::TypeId type) {
    Emitter& code = context.code;
    if (const MemoryObject* object = pointer.object; object && object->resource)
        return declaredHandle(context, *object->owner, *object->resource,
                              code.over(pointer.first(), object->resourceStrideBytes));
    const Ids types = context.scalarTypes(owner, type);
    if (!checkPointer(context, pointer))
        return {};
    Cells cells(context, *pointer.object);
    Operand result;
    for (const auto [scalar, scalarType] : llvm::zip(context.scalarsOf(owner, type), types)) {
        const uint32_t bits = code.isBool(scalarType) ? 32 : code.bitsOf(scalarType);
        const Id loaded = cells.load(code.plus(pointer.first(), scalar.offsetBytes), bits);
        result.scalars.push_back(code.fromBits(loaded, scalarType));
    }
    return result;
}

void storeValue(Context& context, const dxil::Shader& owner, const Operand& pointer, ir::TypeId type,
                const Operand& value) {
    if (value.handle || value.object)
        context.refuse("keeping a {} in memory has no Vulkan form", value.handle ? "resource" : "pointer");
    if (!checkPointer(context, pointer) || value.isUndefined)
        return;
    Cells cells(context, *pointer.object);
    for (const auto [scalar, id] : llvm::zip(context.scalarsOf(owner, type), value.scalars))
        cells.store(context.code.plus(pointer.first(), scalar.offsetBytes), context.code.toBits(id));
}

void copyWords(Context& context, const Operand& destination, const Operand& source, uint64_t bytes) {
    if (!checkPointer(context, destination) || !checkPointer(context, source))
        return;
    Emitter& code = context.code;
    Cells from(context, *source.object);
    Cells to(context, *destination.object);
    const auto copy = [&](Id offset, uint32_t bits) {
        const Id value = from.load(code.add(source.first(), offset), bits);
        to.store(code.add(destination.first(), offset), value);
    };
    code.forEachIndex(bytes / 4, [&](Id index) { copy(code.times(index, 4), 32); });
    if (bytes % 4 != 0)
        copy(code.u32(bytes / 4 * 4), 16);
}

Id atomicUpdate(Context& context, const Operand& pointer, ir::AtomicOp op, Id value) {
    // In the order of ir::AtomicOp.
    constexpr spv::Op kOps[] = {spv::OpAtomicExchange, spv::OpAtomicIAdd, spv::OpAtomicISub,
                                spv::OpAtomicAnd,      spv::OpNop,        spv::OpAtomicOr,
                                spv::OpAtomicXor,      spv::OpAtomicSMax, spv::OpAtomicSMin,
                                spv::OpAtomicUMax,     spv::OpAtomicUMin};
    if (op == ir::AtomicOp::Nand)
        context.refuse("atomicrmw nand has no Vulkan form");
    const Id cell = atomicCell(context, pointer, value);
    return cell ? context.code.atomic(kOps[static_cast<size_t>(op)], cell, spv::ScopeWorkgroup, value) : value;
}

Id atomicCompareExchange(Context& context, const Operand& pointer, Id expected, Id replacement) {
    const Id cell = atomicCell(context, pointer, expected);
    return cell ? context.code.compareExchange(cell, spv::ScopeWorkgroup, expected, replacement) : expected;
}

}  // namespace dxlens::spirv
