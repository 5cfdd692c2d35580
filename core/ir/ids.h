#pragma once

#include <compare>
#include <cstdint>
#include <llvm/ADT/DenseMapInfo.h>

namespace dxlens::ir {

/// An index into one of a module's tables; false when it names nothing. Entries are never moved or reused, so an ID
/// means the same thing in a module and in every edited copy of it.
template <class Tag>
struct Id {
    static constexpr uint32_t kNone = ~0U;
    uint32_t index = kNone;

    constexpr explicit operator bool() const { return index != kNone; }
    friend constexpr auto operator<=>(Id, Id) = default;
};

using TypeId = Id<struct Type>;
using ValueId = Id<struct Value>;
using BlockId = Id<struct Block>;
using FunctionId = Id<struct Function>;
using MetadataId = Id<struct Metadata>;
using AttributesId = Id<struct AttributeList>;

}  // namespace dxlens::ir

template <class Tag>
struct llvm::DenseMapInfo<dxlens::ir::Id<Tag>> {
    using Id = dxlens::ir::Id<Tag>;
    static Id getEmptyKey() { return {~0U - 1}; }
    static Id getTombstoneKey() { return {~0U - 2}; }
    static unsigned getHashValue(Id id) { return id.index * 37U; }
    static bool isEqual(Id left, Id right) { return left == right; }
};
