#include "core/ir/metadata.h"

#include <algorithm>
#include <llvm/ADT/Hashing.h>

namespace dxlens::ir {
namespace {

size_t hashOf(const Metadata& node) {
    llvm::hash_code hash = llvm::hash_combine(node.kind, node.string, llvm::hash_combine_range(node.numbers));
    for (const MetadataId operand : node.operands)
        hash = llvm::hash_combine(hash, operand.index);
    return hash;
}

}  // namespace

MetadataId MetadataTable::append(Metadata node) {
    const MetadataId id{size()};
    if (node.kind == MetadataKind::Value)
        byValue_[node.value].push_back(id);
    nodes_.append(std::move(node));
    return id;
}

MetadataId MetadataTable::intern(Metadata node) {
    if (node.kind == MetadataKind::Value)
        return value(node.value);
    if (node.isDistinct)
        return append(std::move(node));
    for (; hashedCount_ < size(); ++hashedCount_)
        if (const Metadata& old = nodes_[hashedCount_]; old.kind != MetadataKind::Value && !old.isDistinct)
            byHash_.emplace(hashOf(old), MetadataId{hashedCount_});
    for (auto [entry, end] = byHash_.equal_range(hashOf(node)); entry != end; ++entry)
        if ((*this)[entry->second] == node)
            return entry->second;
    return append(std::move(node));
}

MetadataId MetadataTable::string(std::string_view characters) {
    return intern({.kind = MetadataKind::String, .string = std::string(characters)});
}

MetadataId MetadataTable::value(ValueId value) {
    if (const auto found = byValue_.find(value); found != byValue_.end())
        return found->second.front();
    return append({.kind = MetadataKind::Value, .value = value});
}

MetadataId MetadataTable::tuple(llvm::ArrayRef<MetadataId> items) {
    return intern({.kind = MetadataKind::Tuple, .operands{items.begin(), items.end()}});
}

llvm::ArrayRef<MetadataId> MetadataTable::find(std::string_view name) const {
    const auto found = std::ranges::find(named, name, &NamedMetadata::name);
    return found == named.end() ? llvm::ArrayRef<MetadataId>() : llvm::ArrayRef(found->operands);
}

void MetadataTable::setNamed(std::string_view name, std::vector<MetadataId> operands) {
    const auto found = std::ranges::find(named, name, &NamedMetadata::name);
    if (found == named.end()) {
        if (!operands.empty())
            named.push_back({std::string(name), std::move(operands)});
    } else if (operands.empty()) {
        named.erase(found);
    } else {
        found->operands = std::move(operands);
    }
}

uint32_t MetadataTable::kind(std::string_view name) {
    const auto position = static_cast<uint32_t>(std::ranges::find(kindNames, name) - kindNames.begin());
    if (position == kindNames.size())
        kindNames.emplace_back(name);
    return position;
}

void MetadataTable::replaceValue(ValueId from, ValueId to) {
    const auto found = byValue_.find(from);
    if (found == byValue_.end())
        return;
    const llvm::SmallVector<MetadataId, 1> wrappers = std::move(found->second);
    byValue_.erase(found);
    for (const MetadataId wrapper : wrappers)
        nodes_[wrapper.index].value = to;
    byValue_[to].append(wrappers);
}

}  // namespace dxlens::ir
