#pragma once

#include "core/ir/assembly/tokens.h"
#include "core/ir/module.h"

#include <llvm/ADT/StringMap.h>

namespace dxlens::ir::assembly {

/// What the parsers of a module's statements and of function bodies share: types, constants and attributes.
class ParseState {
public:
    explicit ParseState(llvm::StringRef source) : tokens(source) {}

    Tokens tokens;
    Module module;
    llvm::StringMap<size_t> structPositions;  ///< of the token after `type`
    llvm::StringMap<std::vector<Attribute>> attributeGroups;
    llvm::StringMap<ValueId> symbols;
    llvm::StringMap<MetadataId> metadata;

    bool seesType() const;
    /// `ptr` is read as `i8*`.
    TypeId type();
    TypeId dataType();
    ValueId constant(TypeId type);
    ValueId typedConstant();
    /// The op's name has been taken. Reads the flags and the predicate that follow it.
    void modifiers(Value& value);
    /// Reads attributes up to a type, a value or the end of the line, and drops those that LLVM 3.7 lacks.
    std::vector<Attribute> attributes();
    AttributesId intern(std::vector<AttributeGroup> groups);
    /// Whether a value of one type can stand where the text says another: `ptr` hides the pointee.
    bool differOnlyInPointee(TypeId actual, TypeId written) const;
    /// The constant, cast if `differOnlyInPointee`.
    ValueId coerced(ValueId constant, TypeId type);
    ValueId standIn() { return module.undef(module.types.integer(32)); }

    /// Counts one level of nesting for as long as it lives.
    class Nesting {
    public:
        explicit Nesting(ParseState& state);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --state_.depth_; }

    private:
        ParseState& state_;
    };

private:
    TypeId baseType();
    TypeId namedStruct(const std::string& name);
    TypeId structBody(std::string name);
    TypeId sequence(TypeKind kind);
    TypeId functionType(TypeId result);
    uint32_t addressSpace();
    ValueId number(TypeId type);
    ValueId aggregate(TypeId type);
    ValueId expression(Op op);

    llvm::StringMap<TypeId> structs_;
    uint32_t depth_ = 0;
    bool hasOpaquePointers_ = false;
};

/// None for a word that is no instruction.
Op opNamed(llvm::StringRef word);

/// Reads from behind the opening brace to behind the closing one. `argumentNames` may be empty strings.
void parseFunctionBody(ParseState& state, FunctionId function, llvm::ArrayRef<std::string> argumentNames);

}  // namespace dxlens::ir::assembly
