#include "core/ir/types.h"

#include "core/support/text.h"

#include <llvm/ADT/Hashing.h>

namespace dxlens::ir {
namespace {

size_t hashOfName(std::string_view name) {
    return std::hash<std::string_view>()(name);
}

size_t hashOf(const Type& type) {
    if (!type.name.empty())
        return hashOfName(type.name);
    llvm::hash_code hash = llvm::hash_combine(type.kind, type.bits, type.addressSpace, type.count, type.element.index);
    for (const TypeId member : type.members)
        hash = llvm::hash_combine(hash, member.index);
    return hash;
}

}  // namespace

TypeId TypeTable::intern(Type type) {
    const std::string wantedName = type.name;
    for (unsigned suffix = 0;; ++suffix) {
        for (auto [entry, end] = byHash_.equal_range(hashOf(type)); entry != end; ++entry)
            if ((*this)[entry->second] == type)
                return entry->second;
        if (type.name.empty() || !findStruct(type.name))
            break;
        type.name = text("{}.{}", wantedName, suffix);
    }
    const TypeId id{size()};
    byHash_.emplace(hashOf(type), id);
    types_.append(std::move(type));
    return id;
}

TypeId TypeTable::voidType() {
    return intern({.kind = TypeKind::Void});
}

TypeId TypeTable::metadata() {
    return intern({.kind = TypeKind::Metadata});
}

TypeId TypeTable::integer(uint32_t bits) {
    return intern({.kind = TypeKind::Integer, .bits = bits});
}

TypeId TypeTable::floating(uint32_t bits) {
    return intern({.kind = TypeKind::Float, .bits = bits});
}

TypeId TypeTable::pointer(TypeId pointee, uint32_t addressSpace) {
    return intern({.kind = TypeKind::Pointer, .addressSpace = addressSpace, .element = pointee});
}

TypeId TypeTable::array(TypeId element, uint64_t count) {
    return intern({.kind = TypeKind::Array, .count = count, .element = element});
}

TypeId TypeTable::vector(TypeId element, uint64_t count) {
    return intern({.kind = TypeKind::Vector, .count = count, .element = element});
}

TypeId TypeTable::function(TypeId result, llvm::ArrayRef<TypeId> parameters) {
    return intern({.kind = TypeKind::Function, .element = result, .members{parameters.begin(), parameters.end()}});
}

TypeId TypeTable::structure(std::string_view name, llvm::ArrayRef<TypeId> members) {
    return intern({.kind = TypeKind::Struct, .members{members.begin(), members.end()}, .name = std::string(name)});
}

TypeId TypeTable::findStruct(std::string_view name) const {
    for (auto [entry, end] = byHash_.equal_range(hashOfName(name)); entry != end; ++entry)
        if ((*this)[entry->second].name == name)
            return entry->second;
    return {};
}

const Type& TypeTable::scalarOf(TypeId id) const {
    const Type& type = (*this)[id];
    return type.isVector() ? (*this)[type.element] : type;
}

}  // namespace dxlens::ir
