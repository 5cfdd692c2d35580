// Names, types and constants.
#include "core/ir/assembly/writer.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <span>

namespace dxlens::ir::assembly {
namespace {

/// The stream's own operator takes several times as long, and a listing is mostly numbers.
void writeDecimal(llvm::raw_ostream& out, int64_t number) {
    std::array<char, 20> digits{};
    for (const char digit :
         std::span(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr))
        out << digit;
}

}  // namespace

void writeEscaped(llvm::raw_ostream& out, std::string_view characters) {
    for (const char character : characters) {
        if (llvm::isPrint(character) && character != '\\' && character != '"')
            out << character;
        else
            out << '\\' << llvm::format_hex_no_prefix(static_cast<uint8_t>(character), 2, /*Upper=*/true);
    }
}

void writeName(llvm::raw_ostream& out, std::string_view name) {
    const auto isPlain = [](char character) {
        return llvm::isAlnum(character) || character == '-' || character == '.' || character == '_';
    };
    if (!name.empty() && !llvm::isDigit(name.front()) && std::ranges::all_of(name, isPlain)) {
        out << name;
        return;
    }
    out << '"';
    writeEscaped(out, name);
    out << '"';
}

void writeStructBody(llvm::raw_ostream& out, const Module& module, const Type& type) {
    if (type.isOpaque) {
        out << "opaque";
        return;
    }
    out << (type.isPacked ? "<{" : "{");
    for (size_t index = 0; index < type.members.size(); ++index)
        writeType(out << (index == 0 ? " " : ", "), module, type.members[index]);
    out << (type.members.empty() ? "}" : " }") << (type.isPacked ? ">" : "");
}

void writeType(llvm::raw_ostream& out, const Module& module, TypeId id) {
    const Type& type = module[id];
    switch (type.kind) {
    case TypeKind::Void: out << "void"; return;
    case TypeKind::Label: out << "label"; return;
    case TypeKind::Metadata: out << "metadata"; return;
    case TypeKind::Integer: writeDecimal(out << 'i', type.bits); return;
    case TypeKind::Float:
        if (type.bits == 32)
            out << "float";
        else
            out << (type.bits == 16 ? "half" : "double");
        return;
    case TypeKind::Pointer:
        writeType(out, module, type.element);
        if (type.addressSpace != 0)
            out << " addrspace(" << type.addressSpace << ')';
        out << '*';
        return;
    case TypeKind::Array:
    case TypeKind::Vector:
        writeType(out << (type.isArray() ? '[' : '<') << type.count << " x ", module, type.element);
        out << (type.isArray() ? ']' : '>');
        return;
    case TypeKind::Struct:
        if (type.name.empty())
            writeStructBody(out, module, type);
        else if (std::ranges::all_of(type.name, llvm::isDigit))
            out << '%' << type.name;
        else
            writeName(out << '%', type.name);
        return;
    case TypeKind::Function:
        writeType(out, module, type.element);
        out << " (";
        llvm::interleaveComma(type.members, out, [&](TypeId parameter) { writeType(out, module, parameter); });
        out << (!type.isVariadic ? ")" : type.members.empty() ? "...)" : ", ...)");
        return;
    }
}

void Writer::symbol(char sigil, ValueId id) {
    if (const std::string_view name = module_.nameOf(id); !name.empty())
        writeName(out_ << sigil, name);
    else if (numbering_.values[id.index] == Numbering::kNone)
        out_ << "<badref>";
    else
        writeDecimal(out_ << sigil, numbering_.values[id.index]);
}

void Writer::label(BlockId id) {
    if (module_[id].name.empty())
        writeDecimal(out_ << '%', numbering_.blocks[id.index]);
    else
        writeName(out_ << '%', module_[id].name);
}

void Writer::operand(ValueId id) {
    const Value& value = module_[id];
    switch (value.kind) {
    case ValueKind::Instruction:
    case ValueKind::Argument: return symbol('%', id);
    case ValueKind::Global:
    case ValueKind::Function: return symbol('@', id);
    case ValueKind::Integer:
        if (module_[value.type].bits == 1)
            out_ << (value.bits != 0 ? "true" : "false");
        else
            writeDecimal(out_, module_.signedIntegerOf(id).value_or(0));
        return;
    case ValueKind::Float: return floatConstant(id);
    case ValueKind::Null: out_ << (module_[value.type].isPointer() ? "null" : "zeroinitializer"); return;
    case ValueKind::Undef: out_ << "undef"; return;
    case ValueKind::Aggregate: return aggregate(value);
    case ValueKind::ConstantExpr: return constantExpression(value);
    case ValueKind::Metadata: return metadataOperand({static_cast<uint32_t>(value.bits)});
    }
}

void Writer::typedOperand(ValueId id) {
    type(module_[id].type);
    out_ << ' ';
    operand(id);
}

void Writer::typedOperands(llvm::ArrayRef<ValueId> operands) {
    llvm::interleaveComma(operands, out_, [&](ValueId id) { typedOperand(id); });
}

/// Decimal if seven digits give the number back exactly; else the bits of the double that equals it.
void Writer::floatConstant(ValueId id) {
    const uint64_t bits = module_[id].bits;
    const uint32_t width = module_.typeOf(id).bits;
    if (width == 16) {
        out_ << "0xH" << llvm::format_hex_no_prefix(bits, 4, /*Upper=*/true);
        return;
    }
    const double number = width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
    if (std::isfinite(number)) {
        std::array<char, 32> digits{};
        const char* end = std::to_chars(digits.data(), &digits.back(), number, std::chars_format::scientific, 6).ptr;
        double parsed = 0;
        std::from_chars(digits.data(), end, parsed);
        if (parsed == number) {
            out_ << digits.data();
            return;
        }
    }
    uint64_t wide = std::bit_cast<uint64_t>(number);
    if (width == 32 && std::isnan(number))  // the conversion has made a signalling NaN quiet
        wide = (wide & 0xFFF0000000000000) | (bits & 0x7FFFFF) << 29;
    out_ << "0x" << llvm::utohexstr(wide);
}

void Writer::aggregate(const Value& value) {
    const Type& whole = module_[value.type];
    const auto isInteger = [&](ValueId part) { return module_[part].kind == ValueKind::Integer; };
    if (whole.isArray() && module_[whole.element].isInteger(8) && std::ranges::all_of(value.operands, isInteger)) {
        std::string characters;
        for (const ValueId part : value.operands)
            characters += static_cast<char>(module_[part].bits);
        writeEscaped(out_ << "c\"", characters);
        out_ << '"';
        return;
    }
    out_ << (whole.isArray() ? "[" : whole.isVector() ? "<" : whole.isPacked ? "<{ " : "{ ");
    typedOperands(value.operands);
    out_ << (whole.isArray() ? "]" : whole.isVector() ? ">" : whole.isPacked ? " }>" : " }");
}

void Writer::constantExpression(const Value& value) {
    opWithFlags(value);
    out_ << " (";
    if (value.op == Op::GetElementPtr) {
        type(module_.typeOf(value.operands.front()).element);
        out_ << ", ";
    }
    typedOperands(value.operands);
    if (isCast(value.op)) {
        out_ << " to ";
        type(value.type);
    }
    out_ << ')';
}

}  // namespace dxlens::ir::assembly
