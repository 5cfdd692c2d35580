#include "core/ir/assembly/writer.h"
#include "core/ir/debug_info.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>

namespace dxlens::ir::assembly {
namespace {

namespace dwarf = llvm::dwarf;

// LLVM's own tags for variables, which later versions dropped.
constexpr uint64_t kAutoVariable = 0x100;
constexpr uint64_t kArgumentVariable = 0x101;

llvm::StringRef tagName(uint64_t tag) {
    if (tag == kAutoVariable || tag == kArgumentVariable)
        return tag == kAutoVariable ? "DW_TAG_auto_variable" : "DW_TAG_arg_variable";
    return dwarf::TagString(static_cast<unsigned>(tag));
}

void writeFlags(llvm::raw_ostream& out, uint64_t flags) {
    static constexpr std::string_view kAccess[] = {"", "Private", "Protected", "Public"};
    static constexpr std::string_view kBits[] = {
        "FwdDecl",      "AppleBlock",      "BlockByrefStruct",  "Virtual",       "Artificial",
        "Explicit",     "Prototyped",      "ObjcClassComplete", "ObjectPointer", "Vector",
        "StaticMember", "LValueReference", "RValueReference"};
    llvm::ListSeparator separator(" | ");
    if (flags % 4 != 0)
        out << separator << "DIFlag" << kAccess[flags % 4];
    for (size_t bit = 0; bit < std::size(kBits); ++bit)
        if ((flags >> (bit + 2) & 1) != 0)
            out << separator << "DIFlag" << kBits[bit];
    if (const uint64_t unknown = flags >> (std::size(kBits) + 2) << (std::size(kBits) + 2))
        out << separator << unknown;
}

void writeNumber(llvm::raw_ostream& out, DebugFieldKind kind, uint64_t number) {
    const auto narrow = static_cast<unsigned>(number);
    llvm::StringRef name;
    switch (kind) {
    case DebugFieldKind::Flags: return writeFlags(out, number);
    case DebugFieldKind::SignedNumber: out << static_cast<int64_t>(number); return;
    case DebugFieldKind::RotatedNumber:
        out << static_cast<int64_t>(number % 2 == 1 ? ~(number / 2) : number / 2);
        return;
    case DebugFieldKind::Boolean: name = number != 0 ? "true" : "false"; break;
    case DebugFieldKind::Tag: name = tagName(number); break;
    case DebugFieldKind::Encoding: name = dwarf::AttributeEncodingString(narrow); break;
    case DebugFieldKind::Language: name = dwarf::LanguageString(narrow); break;
    case DebugFieldKind::Virtuality: name = dwarf::VirtualityString(narrow); break;
    default: break;
    }
    if (name.empty())
        out << number;
    else
        out << name;
}

void writeExpression(llvm::raw_ostream& out, llvm::ArrayRef<uint64_t> numbers) {
    llvm::ListSeparator separator;
    unsigned argumentsLeft = 0;
    for (const uint64_t number : numbers) {
        out << separator;
        const llvm::StringRef name = dwarf::OperationEncodingString(static_cast<unsigned>(number));
        if (argumentsLeft > 0 || name.empty()) {
            out << number;
            argumentsLeft -= argumentsLeft > 0 ? 1 : 0;
        } else {
            out << name;
            argumentsLeft = number == dwarf::DW_OP_bit_piece ? 2 : number == dwarf::DW_OP_plus ? 1 : 0;
        }
    }
}

/// These two nodes leave out the tag that they usually have.
bool isUsualTag(const DebugField& field, uint64_t tag) {
    return field.kind == DebugFieldKind::Tag && !field.printsDefault &&
           (tag == dwarf::DW_TAG_base_type || tag == dwarf::DW_TAG_template_value_parameter);
}

}  // namespace

void Writer::metadataOperand(MetadataId id) {
    if (!id) {
        out_ << "null";
    } else if (module_[id].kind == MetadataKind::String) {
        writeEscaped(out_ << "!\"", module_[id].string);
        out_ << '"';
    } else if (module_[id].kind == MetadataKind::Value) {
        typedOperand(module_[id].value);
    } else {
        out_ << '!' << numbering_.metadata[id.index];
    }
}

void Writer::metadataNode(MetadataId id) {
    const Metadata& node = module_[id];
    out_ << (node.isDistinct ? "distinct !" : "!");
    if (node.kind == MetadataKind::Debug)
        return debugNode(node);
    out_ << '{';
    llvm::interleaveComma(node.operands, out_, [&](MetadataId operand) { metadataOperand(operand); });
    out_ << '}';
}

void Writer::debugNode(const Metadata& node) {
    const DebugSchema& schema = *debugSchema(node.debugCode);
    llvm::SmallVector<DebugField, 20> fields(schema.fields.begin(), schema.fields.end());
    std::ranges::sort(fields, {}, &DebugField::printPosition);
    out_ << schema.name << '(';
    if (schema.code == kDebugExpression)
        writeExpression(out_, node.numbers);
    llvm::ListSeparator separator;
    for (const DebugField& field : fields) {
        const MetadataId reference = debugReference(node, field.name);
        const uint64_t number = debugNumber(node, field.name);
        const std::string_view string = reference ? std::string_view(module_[reference].string) : "";
        const bool isDefault = field.kind == DebugFieldKind::Text ? string.empty() : !reference && number == 0;
        const bool isArgumentNumber = field.name == "arg" && debugNumber(node, "tag") == kArgumentVariable;
        if ((isDefault && !field.printsDefault && !isArgumentNumber) || isUsualTag(field, number))
            continue;
        out_ << separator << field.name << ": ";
        if (field.kind == DebugFieldKind::Text) {
            writeEscaped(out_ << '"', string);
            out_ << '"';
        } else if (field.kind == DebugFieldKind::Reference) {
            metadataOperand(reference);
        } else {
            writeNumber(out_, field.kind, number);
        }
    }
    out_ << ')';
}

}  // namespace dxlens::ir::assembly
