#include "core/ir/writer/records.h"

#include <algorithm>
#include <bit>
#include <llvm/Bitcode/LLVMBitCodes.h>

namespace dxlens::ir::writer {
namespace {

using namespace llvm::bitc;
using Field = llvm::BitCodeAbbrevOp;

constexpr unsigned kAbbreviationBits = 4;

bool fitsField(const Field& field, uint64_t operand) {
    if (field.isLiteral())
        return operand == field.getLiteralValue();
    if (field.getEncoding() == Field::Char6)
        return operand < 128 && Field::isChar6(static_cast<char>(operand));
    return field.getEncoding() == Field::VBR || operand >> field.getEncodingData() == 0;
}

bool fits(const llvm::BitCodeAbbrev& abbreviation, unsigned code, llvm::ArrayRef<uint64_t> operands) {
    if (!fitsField(abbreviation.getOperandInfo(0), code))
        return false;
    for (unsigned position = 1; position < abbreviation.getNumOperandInfos(); ++position) {
        const Field& field = abbreviation.getOperandInfo(position);
        if (field.isEncoding() && field.getEncoding() == Field::Array) {
            const Field& item = abbreviation.getOperandInfo(position + 1);
            return std::ranges::all_of(operands, [&](uint64_t operand) { return fitsField(item, operand); });
        }
        if (operands.empty() || !fitsField(field, operands.consume_front()))
            return false;
    }
    return operands.empty();
}

}  // namespace

RecordStream::RecordStream(size_t typeCount) : stream_(buffer_) {
    for (const uint8_t byte : asBytes("BC\xC0\xDE"))
        stream_.Emit(byte, 8);
    enter(MODULE_BLOCK_ID);
    emit(MODULE_CODE_VERSION, {1});
    defineAbbreviations(typeCount);
}

void RecordStream::defineAbbreviations(size_t typeCount) {
    const auto define = [&](unsigned block, unsigned code, std::initializer_list<Field> fields) {
        auto abbreviation = std::make_shared<llvm::BitCodeAbbrev>();
        abbreviation->Add(Field(code));
        for (const Field& field : fields)
            abbreviation->Add(field);
        stream_.EmitBlockInfoAbbrev(block, abbreviation);
        abbreviations_[block].push_back(std::move(abbreviation));
    };
    const Field type(Field::Fixed, std::bit_width(typeCount | 1));
    const Field number(Field::VBR, 6);
    const Field small(Field::VBR, 4);
    const Field nibble(Field::Fixed, 4);
    const Field byte(Field::Fixed, 8);
    const Field letter(Field::Char6);
    const Field array(Field::Array);

    stream_.EnterBlockInfoBlock();
    for (const Field& character : {letter, byte}) {
        define(VALUE_SYMTAB_BLOCK_ID, VST_CODE_ENTRY, {number, array, character});
        define(VALUE_SYMTAB_BLOCK_ID, VST_CODE_BBENTRY, {number, array, character});
    }
    for (const Field& character : {letter, byte})
        define(TYPE_BLOCK_ID_NEW, TYPE_CODE_STRUCT_NAME, {array, character});
    define(CONSTANTS_BLOCK_ID, CST_CODE_INTEGER, {Field(Field::VBR, 8)});
    define(CONSTANTS_BLOCK_ID, CST_CODE_FLOAT, {Field(Field::Fixed, 32)});
    define(CONSTANTS_BLOCK_ID, CST_CODE_DATA, {array, byte});
    define(METADATA_BLOCK_ID, METADATA_STRING_OLD, {array, byte});
    define(METADATA_BLOCK_ID, METADATA_NAME, {array, byte});
    define(METADATA_BLOCK_ID, METADATA_KIND, {number, array, byte});
    define(METADATA_BLOCK_ID, METADATA_VALUE, {type, number});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_CALL, {small, Field(kExplicitCallType), type, array, number});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_BINOP, {number, number, nibble});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_BINOP, {number, number, nibble, small});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_CAST, {number, type, nibble});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_EXTRACTVAL, {number, small});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_LOAD, {number, type, small, Field(0)});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_STORE, {number, number, small, Field(0)});
    define(FUNCTION_BLOCK_ID, FUNC_CODE_INST_GEP, {Field(Field::Fixed, 1), type, array, number});
    stream_.ExitBlock();
}

void RecordStream::enter(unsigned block) {
    stream_.EnterSubblock(block, kAbbreviationBits);
    openBlocks_.push_back(block);
}

void RecordStream::leave() {
    stream_.ExitBlock();
    openBlocks_.pop_back();
}

void RecordStream::emit(unsigned code, llvm::ArrayRef<uint64_t> operands) {
    unsigned number = FIRST_APPLICATION_ABBREV;
    for (const auto& abbreviation : abbreviations_[openBlocks_.back()]) {
        if (fits(*abbreviation, code, operands)) {
            stream_.EmitRecord(code, operands, number);
            return;
        }
        ++number;
    }
    stream_.EmitRecord(code, operands);
}

void RecordStream::emitText(unsigned code, std::string_view characters, Record operands) {
    appendText(operands, characters);
    emit(code, operands);
}

ByteBuffer RecordStream::finish() {
    leave();
    return {buffer_.begin(), buffer_.end()};
}

void appendText(Record& record, std::string_view characters) {
    const Bytes bytes = asBytes(characters);
    record.append(bytes.begin(), bytes.end());
}

uint64_t encodeSigned(int64_t number) {
    const auto bits = static_cast<uint64_t>(number);
    return number >= 0 ? bits << 1 : (~bits + 1) << 1 | 1;
}

uint64_t encodeAlignment(uint32_t bytes) {
    return std::bit_width(bytes);
}

uint64_t encodeCast(Op op) {
    return static_cast<uint64_t>(op) - static_cast<uint64_t>(Op::Trunc);
}

uint64_t encodeBinary(Op op) {
    // In the order of Op. An operation on floats shares the code of its signed counterpart.
    constexpr BinaryOpcodes kCodes[] = {BINOP_ADD,  BINOP_ADD,  BINOP_SUB,  BINOP_SUB,  BINOP_MUL,  BINOP_MUL,
                                        BINOP_UDIV, BINOP_SDIV, BINOP_SDIV, BINOP_UREM, BINOP_SREM, BINOP_SREM,
                                        BINOP_SHL,  BINOP_LSHR, BINOP_ASHR, BINOP_AND,  BINOP_OR,   BINOP_XOR};
    return kCodes[static_cast<size_t>(op) - static_cast<size_t>(Op::Add)];
}

void appendFlags(Record& record, const Value& value) {
    const uint64_t flags =
        (value.flags & kFastMathFlags) | (value.has(kNoUnsignedWrap) ? 1 << OBO_NO_UNSIGNED_WRAP : 0) |
        (value.has(kNoSignedWrap) ? 1 << OBO_NO_SIGNED_WRAP : 0) | (value.has(kExact) ? 1 << PEO_EXACT : 0);
    if (flags != 0)
        record.push_back(flags);
}

}  // namespace dxlens::ir::writer
