#pragma once

#include "core/ir/assembly/numbering.h"

#include <llvm/Support/raw_ostream.h>

namespace dxlens::ir::assembly {

void writeEscaped(llvm::raw_ostream& out, std::string_view characters);
/// In quotes if it needs them, and without its % or @.
void writeName(llvm::raw_ostream& out, std::string_view name);
void writeType(llvm::raw_ostream& out, const Module& module, TypeId id);
void writeStructBody(llvm::raw_ostream& out, const Module& module, const Type& type);

/// Writes the pieces of a numbered module to one stream.
class Writer {
public:
    Writer(const Module& module, const Numbering& numbering, llvm::raw_ostream& out)
        : module_(module), numbering_(numbering), out_(out) {}

    void operand(ValueId id);
    void typedOperand(ValueId id);
    void label(BlockId id);
    void instruction(ValueId id);
    void global(ValueId id);
    void functionHeader(FunctionId id);
    void attributes(const AttributeGroup& group, bool withText = true);
    /// A node's number, or a string or value in place.
    void metadataOperand(MetadataId id);
    void metadataNode(MetadataId id);

private:
    void type(TypeId id) { writeType(out_, module_, id); }
    void typedOperands(llvm::ArrayRef<ValueId> operands);
    void symbol(char sigil, ValueId id);
    void floatConstant(ValueId id);
    void aggregate(const Value& value);
    void constantExpression(const Value& value);
    void opWithFlags(const Value& value);
    void instructionOperands(const Value& value);
    void terminatorOperands(const Value& value);
    void memoryOperands(const Value& value);
    void call(const Value& value);
    void slotAttributes(AttributesId list, uint32_t slot);
    void attachments(ValueId id, std::string_view separator);
    void debugNode(const Metadata& node);

    const Module& module_;
    const Numbering& numbering_;
    llvm::raw_ostream& out_;
};

}  // namespace dxlens::ir::assembly
