#include "core/ir/assembly/numbering.h"

#include "core/ir/debug_info.h"

#include <algorithm>
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace dxlens::ir::assembly {
namespace {

/// Visits each node once, parents first, with operands in the order that LLVM keeps them in memory.
class MetadataWalk {
public:
    explicit MetadataWalk(const Module& module) : module_(module), isSeen_(module.metadata.size()) {}

    void from(MetadataId root, llvm::function_ref<void(MetadataId)> visit) {
        if (!root)
            return;
        pending_.push_back(root);
        while (!pending_.empty()) {
            const MetadataId id = pending_.pop_back_val();
            if (!id || isSeen_.test(id.index))
                continue;
            isSeen_.set(id.index);
            visit(id);
            const Metadata& node = module_[id];
            pending_.append(node.operands.rbegin(), node.operands.rend());
            // A scope has its file first in memory, though not in its record.
            if (node.debugCode >= kDebugSubprogram && node.debugCode <= kDebugNamespace)
                pending_.push_back(debugReference(node, "file"));
        }
    }

    void fromInstruction(ValueId id, llvm::function_ref<void(MetadataId)> visit) {
        for (const ValueId operand : module_[id].operands)
            if (module_[operand].kind == ValueKind::Metadata)
                from({static_cast<uint32_t>(module_[operand].bits)}, visit);
        from(module_[id].location, visit);
        for (const Attachment& attachment : module_.attachments(id))
            from(attachment.node, visit);
    }

private:
    const Module& module_;
    llvm::BitVector isSeen_;
    llvm::SmallVector<MetadataId, 32> pending_;
};

class StructFinder {
public:
    explicit StructFinder(const Module& module)
        : module_(module), walk_(module), isSeenType_(module.types.size()), isSeenValue_(module.valueCount()) {}

    std::vector<TypeId> find() {
        for (const ValueId global : module_.globals()) {
            addType(module_[global].type);
            for (const ValueId initializer : module_[global].operands)
                addConstant(initializer);
        }
        for (const FunctionId function : module_.functions()) {
            addType(module_[module_[function].value].type);
            for (const BlockId block : module_[function].blocks)
                for (const ValueId id : module_.instructions(block))
                    addInstruction(id);
        }
        for (const NamedMetadata& list : module_.metadata.named)
            for (const MetadataId node : list.operands)
                addMetadata(node);
        return std::move(structs_);
    }

private:
    void addInstruction(ValueId id) {
        const Value& instruction = module_[id];
        addType(instruction.type);
        for (const ValueId operand : instruction.operands) {
            if (module_[operand].kind == ValueKind::Metadata)
                addMetadata({static_cast<uint32_t>(module_[operand].bits)});
            else
                addConstant(operand);
        }
        for (const Attachment& attachment : module_.attachments(id))
            addMetadata(attachment.node);
    }

    void addMetadata(MetadataId root) {
        walk_.from(root, [&](MetadataId id) {
            if (module_[id].kind == MetadataKind::Value)
                addConstant(module_[id].value);
        });
    }

    void addConstant(ValueId id) {
        const Value& value = module_[id];
        if (value.kind < ValueKind::Null || isSeenValue_.test(id.index))
            return;
        isSeenValue_.set(id.index);
        addType(value.type);
        for (const ValueId operand : value.operands)
            addConstant(operand);
    }

    void addType(TypeId root) {
        if (isSeenType_.test(root.index))
            return;
        llvm::SmallVector<TypeId, 8> pending;
        const auto meet = [&](TypeId id) {
            if (id && !isSeenType_.test(id.index)) {
                isSeenType_.set(id.index);
                pending.push_back(id);
            }
        };
        meet(root);
        while (!pending.empty()) {
            const TypeId id = pending.pop_back_val();
            const Type& type = module_[id];
            if (!type.name.empty())
                structs_.push_back(id);
            std::for_each(type.members.rbegin(), type.members.rend(), meet);
            meet(type.element);
        }
    }

    const Module& module_;
    MetadataWalk walk_;
    llvm::BitVector isSeenType_;
    llvm::BitVector isSeenValue_;
    std::vector<TypeId> structs_;
};

}  // namespace

Numbering::Numbering(const Module& module)
    : values(module.valueCount(), kNone), blocks(module.blockCount(), kNone), metadata(module.metadata.size(), kNone) {
    uint32_t next = 0;
    const auto numberValue = [&](ValueId id) {
        if (module.nameOf(id).empty() && !module.typeOf(id).isVoid())
            values[id.index] = next++;
    };
    const auto numberNode = [&](MetadataId id) {
        if (module[id].kind >= MetadataKind::Tuple) {
            metadata[id.index] = static_cast<uint32_t>(metadataOrder.size());
            metadataOrder.push_back(id);
        }
    };
    const auto numberAttributes = [&](AttributesId id) {
        const AttributeGroup* group = id ? module[id].group(AttributeGroup::kFunctionSlot) : nullptr;
        if (group && attributeNumber(*group) == attributeGroups.size())
            attributeGroups.push_back(group);
    };

    MetadataWalk walk(module);
    std::ranges::for_each(module.globals(), numberValue);
    for (const NamedMetadata& list : module.metadata.named)
        for (const MetadataId node : list.operands)
            walk.from(node, numberNode);
    for (const FunctionId function : module.functions()) {
        numberValue(module[function].value);
        numberAttributes(module[function].attributes);
    }
    for (const FunctionId function : module.functions()) {
        next = 0;
        std::ranges::for_each(module[function].arguments, numberValue);
        walk.fromInstruction(module[function].value, numberNode);
        for (const BlockId block : module[function].blocks) {
            if (module[block].name.empty())
                blocks[block.index] = next++;
            for (const ValueId id : module.instructions(block)) {
                numberValue(id);
                numberAttributes(module[id].attributes);
                walk.fromInstruction(id, numberNode);
            }
        }
    }
}

uint32_t Numbering::attributeNumber(const AttributeGroup& group) const {
    const auto found =
        std::ranges::find_if(attributeGroups, [&](const AttributeGroup* known) { return *known == group; });
    return static_cast<uint32_t>(found - attributeGroups.begin());
}

std::vector<TypeId> usedStructs(const Module& module) {
    return StructFinder(module).find();
}

}  // namespace dxlens::ir::assembly
