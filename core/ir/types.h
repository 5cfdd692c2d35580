#pragma once

#include "core/ir/ids.h"
#include "core/support/stable_vector.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <string>
#include <string_view>
#include <unordered_map>

namespace dxlens::ir {

enum class TypeKind : uint8_t { Void, Label, Metadata, Integer, Float, Pointer, Array, Vector, Struct, Function };

struct Type {
    TypeKind kind = TypeKind::Void;
    bool isPacked = false;
    bool isOpaque = false;  ///< a named struct without a body
    bool isVariadic = false;
    uint32_t bits = 0;  ///< of an integer (1 to 64) or a float (16, 32, 64)
    uint32_t addressSpace = 0;
    uint64_t count = 0;                    ///< of an array or vector
    TypeId element;                        ///< the pointee, the array or vector element, or a function's result
    llvm::SmallVector<TypeId, 4> members;  ///< of a struct, or a function's parameters
    std::string name;                      ///< of a named struct

    bool isVoid() const { return kind == TypeKind::Void; }
    bool isInteger() const { return kind == TypeKind::Integer; }
    bool isInteger(uint32_t width) const { return isInteger() && bits == width; }
    bool isFloat() const { return kind == TypeKind::Float; }
    bool isScalar() const { return isInteger() || isFloat(); }
    bool isPointer() const { return kind == TypeKind::Pointer; }
    bool isArray() const { return kind == TypeKind::Array; }
    bool isVector() const { return kind == TypeKind::Vector; }
    bool isStruct() const { return kind == TypeKind::Struct; }
    /// Whether a value, a member or a memory cell can have this type.
    bool isData() const { return kind >= TypeKind::Integer && kind != TypeKind::Function; }

    /// The number of parts of a struct, array or vector; else 0.
    uint64_t partCount() const { return isStruct() ? members.size() : count; }
    /// The type of one of those parts, or none if there is no such part.
    TypeId part(uint64_t index) const {
        return index >= partCount() ? TypeId{} : isStruct() ? members[index] : element;
    }

    friend bool operator==(const Type&, const Type&) = default;
};

/// A module's types, each stored once: equal IDs mean equal types. A type always comes after its parts.
class TypeTable {
public:
    const Type& operator[](TypeId id) const { return types_[id.index]; }
    uint32_t size() const { return static_cast<uint32_t>(types_.size()); }

    /// A named struct whose name is taken by another body gets a numeric suffix.
    TypeId intern(Type type);
    TypeId voidType();
    TypeId metadata();
    TypeId integer(uint32_t bits);
    TypeId floating(uint32_t bits);
    TypeId pointer(TypeId pointee, uint32_t addressSpace = 0);
    TypeId array(TypeId element, uint64_t count);
    TypeId vector(TypeId element, uint64_t count);
    TypeId function(TypeId result, llvm::ArrayRef<TypeId> parameters);
    /// A literal struct if `name` is empty.
    TypeId structure(std::string_view name, llvm::ArrayRef<TypeId> members);

    TypeId findStruct(std::string_view name) const;
    /// A vector's element type; any other type itself.
    const Type& scalarOf(TypeId id) const;

private:
    StableVector<Type, 64> types_;
    std::unordered_multimap<size_t, TypeId> byHash_;
};

}  // namespace dxlens::ir
