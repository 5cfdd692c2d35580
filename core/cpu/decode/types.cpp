#include "core/cpu/decode/types.h"

#include <cstring>

namespace dxlens::cpu::decode {

Types::Types(const dxil::Shader& shader)
    : shader_(shader), module_(shader.module), layout_(module_), isResource_(module_.types.size()) {
    // A library loads a resource from its global, and what it gets is a handle, whatever the type says.
    for (const dxil::Resource& resource : shader.resources) {
        ir::TypeId type = resource.global ? module_.typeOf(resource.global).element : ir::TypeId();
        while (type && module_[type].isArray())
            type = module_[type].element;
        if (type && resource.resourceClass() != dxil::ResourceClass::Cbv)
            isResource_[type.index] = true;
    }
    for (uint32_t index = 0; index < module_.types.size(); ++index) {
        const ir::Type& type = module_[ir::TypeId{index}];
        Operand operand;
        uint64_t rows = 0;
        if (type.isScalar()) {
            operand = {.bits = static_cast<uint8_t>(type.bits), .isFloat = type.isFloat()};
            rows = operand.rowsEach();
        } else if (type.isPointer() || isResource_[index]) {
            operand.pointeeBytes = type.isPointer() ? bytesOf(type.element) : 0;
            rows = kPointerType.rows;
        } else if (type.isData() && type.partCount() > 0) {
            operand = operands_[type.part(0).index];
            rows = type.isStruct() ? 0 : operand.rows * std::min<uint64_t>(type.count, kMaxRows + 1);
            for (const ir::TypeId member : type.members)
                rows += operands_[member.index].rows;
        }
        operand.rows = static_cast<uint32_t>(std::min<uint64_t>(rows, kMaxRows + 1));
        operands_.push_back(operand);
    }
}

uint32_t Types::bytesOf(ir::TypeId type) const {
    return static_cast<uint32_t>(std::min<uint64_t>(layout_.sizeOf(type), kMaxBytes + 1));
}

uint32_t Types::offsetOf(ir::TypeId aggregate, uint64_t part) const {
    return static_cast<uint32_t>(std::min<uint64_t>(layout_.offsetOf(aggregate, part), kMaxBytes + 1));
}

std::pair<uint32_t, ir::TypeId> Types::partAt(ir::TypeId type, llvm::ArrayRef<uint32_t> indices) const {
    uint32_t rows = 0;
    for (const uint32_t index : indices) {
        const ir::Type& whole = module_[type];
        for (const ir::TypeId member : llvm::ArrayRef(whole.members).take_front(index))
            rows += (*this)[member].rows;
        type = whole.part(index);
        rows += whole.isStruct() ? 0 : index * (*this)[type].rows;
    }
    return {rows, type};
}

void Types::addParts(ir::TypeId id, uint32_t offset, llvm::SmallVectorImpl<MemoryPart>& parts) const {
    const ir::Type& type = module_[id];
    if (type.isScalar() || type.isPointer() || isResource_[id.index]) {
        const uint32_t first = std::min(bytesOf(id), 4U);
        parts.push_back({offset, first});
        if ((*this)[id].rows == 2)  // a handle has nothing in its second row
            parts.push_back({offset + first, type.bits == 64 ? 4U : 0});
        return;
    }
    for (uint64_t part = 0; (*this)[id].rows != 0 && part < type.partCount(); ++part)
        addParts(type.part(part), offset + offsetOf(id, part), parts);
}

llvm::SmallVector<MemoryPart, 1> Types::layoutOf(ir::TypeId type) const {
    llvm::SmallVector<MemoryPart, 1> parts;
    addParts(type, 0, parts);
    return parts;
}

std::vector<uint8_t> Types::bytesOfConstant(ir::ValueId constant) const {
    std::vector<uint8_t> bytes(bytesOf(module_[constant].type));
    std::vector<std::pair<ir::ValueId, uint32_t>> pending = {{constant, 0}};
    while (!pending.empty()) {
        const auto [id, offset] = pending.back();
        pending.pop_back();
        const ir::Value& value = module_[id];
        if (value.kind == ir::ValueKind::Integer || value.kind == ir::ValueKind::Float)
            std::memcpy(&bytes[offset], &value.bits, std::min<size_t>(bytesOf(value.type), sizeof value.bits));
        else if (value.kind == ir::ValueKind::Aggregate && bytesOf(value.type) != 0)
            for (const auto [index, part] : llvm::enumerate(value.operands))
                pending.emplace_back(part, offset + offsetOf(value.type, index));
    }
    return bytes;
}

const dxil::Resource* Types::resourceAt(ir::ValueId global) const {
    const auto found = std::ranges::find(shader_.resources, global, &dxil::Resource::global);
    return found == shader_.resources.end() ? nullptr : &*found;
}

}  // namespace dxlens::cpu::decode
