#include "core/ir/edit/import.h"

namespace dxlens::ir {
namespace {

ValueId importValue(const Module& source, ValueId id, llvm::ArrayRef<TypeId> types, Module& target) {
    const Value& value = source[id];
    switch (value.kind) {
    case ValueKind::Integer: return target.constantInteger(types[value.type.index], value.bits);
    case ValueKind::Float: return target.constantFloatBits(types[value.type.index], value.bits);
    case ValueKind::Undef: return target.undef(types[value.type.index]);
    case ValueKind::Global: return target.findGlobal(source.nameOf(id));
    case ValueKind::Function: {
        const FunctionId function = target.findFunction(source.nameOf(id));
        return function ? target[function].value : ValueId{};
    }
    default: return {};
    }
}

}  // namespace

std::vector<TypeId> importTypes(const Module& source, Module& target) {
    std::vector<TypeId> copies;
    // Parts come before the types that hold them.
    for (uint32_t index = 0; index < source.types.size(); ++index) {
        Type type = source[TypeId{index}];
        if (type.element)
            type.element = copies[type.element.index];
        for (TypeId& member : type.members)
            member = copies[member.index];
        copies.push_back(target.types.intern(std::move(type)));
    }
    return copies;
}

llvm::DenseMap<MetadataId, MetadataId> importMetadata(const Module& source, llvm::ArrayRef<MetadataId> roots,
                                                      Module& target) {
    const std::vector<TypeId> types = importTypes(source, target);
    // Nodes form cycles, so each gets its new ID before any is added.
    llvm::DenseMap<MetadataId, MetadataId> copies;
    std::vector<Metadata> nodes;
    for (std::vector<MetadataId> pending = roots.vec(); !pending.empty();) {
        const MetadataId id = pending.back();
        pending.pop_back();
        if (!id || !copies.try_emplace(id).second)
            continue;
        Metadata node = source[id];
        if (node.kind == MetadataKind::Value) {
            node.value = importValue(source, node.value, types, target);
            if (!node.value)
                continue;
        }
        copies[id] = {static_cast<uint32_t>(target.metadata.size() + nodes.size())};
        pending.insert(pending.end(), node.operands.begin(), node.operands.end());
        nodes.push_back(std::move(node));
    }
    for (Metadata& node : nodes) {
        for (MetadataId& operand : node.operands)
            operand = operand ? copies.lookup(operand) : operand;
        target.metadata.append(std::move(node));
    }
    return copies;
}

}  // namespace dxlens::ir
