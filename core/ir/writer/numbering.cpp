#include "core/ir/writer/numbering.h"

#include <algorithm>
#include <utility>

namespace dxlens::ir::writer {
namespace {

constexpr uint32_t kUnreached = ~0U;

bool isLocal(const Module& module, const Metadata& node) {
    return node.kind == MetadataKind::Value && !module[node.value].isConstant();
}

}  // namespace

bool isPlainData(const Module& module, const Value& constant) {
    const Type& type = module[constant.type];
    if (constant.kind != ValueKind::Aggregate || type.isStruct())
        return false;
    const Type& element = module[type.element];
    const bool hasDataType = element.bits == 32 || element.bits == 64 || element.isInteger(8) || element.isInteger(16);
    return hasDataType && std::ranges::all_of(constant.operands, [&](ValueId part) {
               return module[part].kind == ValueKind::Integer || module[part].kind == ValueKind::Float;
           });
}

Numbering::Numbering(const Module& module)
    : module_(&module), reached_(module.valueCount()), typeNumbers_(module.types.size(), kUnreached),
      valueNumbers_(module.valueCount()), blockNumbers_(module.blockCount()),
      nodeNumbers_(module.metadata.size(), kUnreached), localNodes_(module.functionCount()) {
    for (const ValueId global : module.globals()) {
        reach(module[global].type);
        for (const ValueId initializer : module[global].operands)
            reach(initializer, Reach::Data);
    }
    for (const NamedMetadata& list : module.metadata.named)
        for (const MetadataId node : list.operands)
            reach(node);
    for (const FunctionId function : module.functions()) {
        reach(module[module[function].value].type);
        reach(module[function].attributes);
        reachBody(function);
    }
    numberTypes();
    numberModuleValues();
    for (const FunctionId function : module.functions())
        numberBody(function);
}

void Numbering::reach(ValueId value, Reach from) {
    llvm::SmallVector<ValueId, 8> pending = {value};
    while (!pending.empty()) {
        const ValueId id = pending.pop_back_val();
        const Value& constant = (*module_)[id];
        reach(constant.type);
        if (!constant.isConstant() || constant.kind < ValueKind::Integer || reached_[id.index] >= from)
            continue;
        if (std::exchange(reached_[id.index], from) == Reach::None)
            constants_.push_back(id);
        if (!isPlainData(*module_, constant))
            pending.append(constant.operands);
    }
}

/// Numbers a node after its operands, as far as cycles allow.
void Numbering::reach(MetadataId root) {
    struct Visit {
        MetadataId node;
        size_t nextOperand = 0;
    };
    llvm::SmallVector<Visit, 16> path;
    const auto enter = [&](MetadataId node) {
        if (!node || nodeNumbers_[node.index] != kUnreached)
            return;
        nodeNumbers_[node.index] = 0;
        path.push_back({node});
    };
    for (enter(root); !path.empty();) {
        const MetadataId id = path.back().node;
        const Metadata& node = (*module_)[id];
        if (path.back().nextOperand < node.operands.size()) {
            enter(node.operands[path.back().nextOperand++]);
            continue;
        }
        if (node.kind == MetadataKind::Value)
            reach(node.value, Reach::Data);
        nodeNumbers_[id.index] = nodes_.size();
        nodes_.push_back(id);
        path.pop_back();
    }
}

void Numbering::reach(AttributesId list) {
    if (!(*module_)[list].groups.empty() && listNumbers_.try_emplace(list, lists_.size() + 1).second)
        lists_.push_back(list);
}

void Numbering::reachAttachments(ValueId owner) {
    for (const Attachment& attachment : module_->attachments(owner))
        reach(attachment.node);
}

void Numbering::reachBody(FunctionId function) {
    const Module& module = *module_;
    std::vector<MetadataId>& locals = localNodes_[function.index];
    reachAttachments(module[function].value);
    for (const ValueId id : module.instructions(function)) {
        const Value& instruction = module[id];
        reach(instruction.type);
        reach(instruction.attributes);
        reachAttachments(id);
        if (instruction.location)
            for (const MetadataId scope : module[instruction.location].operands)
                reach(scope);
        for (const ValueId operand : instruction.operands) {
            const MetadataId node{static_cast<uint32_t>(module[operand].bits)};
            if (module[operand].kind != ValueKind::Metadata)
                reach(operand, Reach::Code);
            else if (isLocal(module, module[node]))
                locals.push_back(node);
            else
                reach(node);
        }
    }
    std::ranges::sort(locals);
    locals.erase(std::ranges::unique(locals).begin(), locals.end());
}

void Numbering::numberTypes() {
    // A type comes after its parts, so one pass from the end reaches them all.
    for (uint32_t index = module_->types.size(); index-- > 0;) {
        if (typeNumbers_[index] == kUnreached)
            continue;
        const Type& type = (*module_)[TypeId{index}];
        if (type.element)
            reach(type.element);
        for (const TypeId member : type.members)
            reach(member);
        types_.push_back({index});
    }
    std::ranges::reverse(types_);
    for (uint32_t number = 0; number < types_.size(); ++number)
        typeNumbers_[types_[number].index] = number;
}

void Numbering::numberModuleValues() {
    // Code refers to a value by its distance, so its constants go last. Each change of type costs a record.
    std::ranges::stable_sort(constants_, {},
                             [&](ValueId id) { return std::pair(reached_[id.index], (*module_)[id].type); });
    for (const ValueId global : module_->globals())
        valueNumbers_[global.index] = moduleValueCount_++;
    for (const FunctionId function : module_->functions())
        valueNumbers_[(*module_)[function].value.index] = moduleValueCount_++;
    for (const ValueId constant : constants_)
        valueNumbers_[constant.index] = moduleValueCount_++;
}

void Numbering::numberBody(FunctionId function) {
    const Module& module = *module_;
    uint32_t nextValue = moduleValueCount_;
    for (const ValueId argument : module[function].arguments)
        valueNumbers_[argument.index] = nextValue++;
    uint32_t nextBlock = 0;
    for (const BlockId block : module[function].blocks) {
        blockNumbers_[block.index] = nextBlock++;
        for (const ValueId instruction : module.instructions(block))
            if (!module.typeOf(instruction).isVoid())
                valueNumbers_[instruction.index] = nextValue++;
    }
    uint32_t nextNode = nodes_.size();
    for (const MetadataId node : localNodes(function))
        nodeNumbers_[node.index] = nextNode++;
}

}  // namespace dxlens::ir::writer
