#include "core/ir/writer.h"

#include "core/ir/debug_info.h"
#include "core/ir/writer/function_writer.h"

#include <llvm/Bitcode/LLVMBitCodes.h>
#include <map>
#include <utility>

namespace dxlens::ir {
namespace writer {
namespace {

using namespace llvm::bitc;

Record encodeGroup(const AttributeGroup& group) {
    enum Form : uint8_t { kKeyword = 0, kKeywordAndNumber = 1, kKey = 3, kKeyAndValue = 4 };
    Record record = {group.slot};
    const auto addTerminated = [&](std::string_view characters) {
        appendText(record, characters);
        record.push_back(0);
    };
    for (const Attribute& attribute : group.attributes) {
        const auto kind = static_cast<uint64_t>(attribute.kind);
        if (attribute.kind == AttributeKind::Text) {
            record.push_back(attribute.value.empty() ? kKey : kKeyAndValue);
            addTerminated(attribute.key);
            if (!attribute.value.empty())
                addTerminated(attribute.value);
        } else if (attribute.number != 0) {
            record.append({kKeywordAndNumber, kind, attribute.number});
        } else {
            record.append({kKeyword, kind});
        }
    }
    return record;
}

class ModuleWriter {
public:
    explicit ModuleWriter(const Module& module) : module_(module), numbers_(module), stream_(numbers_.types().size()) {}

    ByteBuffer write() {
        writeAttributes();
        writeTypes();
        stream_.emitText(MODULE_CODE_TRIPLE, module_.triple);
        stream_.emitText(MODULE_CODE_DATALAYOUT, module_.dataLayout);
        for (const ValueId global : module_.globals())
            writeGlobal(global);
        for (const FunctionId function : module_.functions())
            writeDeclaration(module_[function]);
        writeConstants();
        writeMetadata();
        writeMetadataKinds();
        writeNames();
        for (const FunctionId function : module_.functions())
            if (module_[function].isDefined())
                writeFunctionBody(stream_, module_, numbers_, function);
        return stream_.finish();
    }

private:
    uint64_t typeNumberOf(ValueId value) const { return numbers_.of(module_[value].type); }

    void writeAttributes() {
        if (numbers_.attributeLists().empty())
            return;
        std::map<Record, uint64_t> groupNumbers;
        std::vector<Record> lists;
        stream_.enter(PARAMATTR_GROUP_BLOCK_ID);
        for (const AttributesId id : numbers_.attributeLists()) {
            Record& list = lists.emplace_back();
            for (const AttributeGroup& group : module_[id].groups) {
                Record record = encodeGroup(group);
                const auto [entry, isNew] = groupNumbers.try_emplace(record, groupNumbers.size() + 1);
                list.push_back(entry->second);
                record.insert(record.begin(), entry->second);
                if (isNew)
                    stream_.emit(PARAMATTR_GRP_CODE_ENTRY, record);
            }
        }
        stream_.leave();
        stream_.enter(PARAMATTR_BLOCK_ID);
        for (const Record& list : lists)
            stream_.emit(PARAMATTR_CODE_ENTRY, list);
        stream_.leave();
    }

    void writeTypes() {
        stream_.enter(TYPE_BLOCK_ID_NEW);
        stream_.emit(TYPE_CODE_NUMENTRY, {numbers_.types().size()});
        for (const TypeId id : numbers_.types()) {
            const Type& type = module_[id];
            if (!type.name.empty())
                stream_.emitText(TYPE_CODE_STRUCT_NAME, type.name);
            auto [code, record] = encodeTypeHead(type);
            for (const TypeId member : type.members)
                record.push_back(numbers_.of(member));
            stream_.emit(code, record);
        }
        stream_.leave();
    }

    /// All but the members.
    std::pair<unsigned, Record> encodeTypeHead(const Type& type) const {
        switch (type.kind) {
        case TypeKind::Void: return {TYPE_CODE_VOID, {}};
        case TypeKind::Label: return {TYPE_CODE_LABEL, {}};
        case TypeKind::Metadata: return {TYPE_CODE_METADATA, {}};
        case TypeKind::Integer: return {TYPE_CODE_INTEGER, {type.bits}};
        case TypeKind::Float:
            return {type.bits == 16 ? TYPE_CODE_HALF : type.bits == 32 ? TYPE_CODE_FLOAT : TYPE_CODE_DOUBLE, {}};
        case TypeKind::Pointer: return {TYPE_CODE_POINTER, {numbers_.of(type.element), type.addressSpace}};
        case TypeKind::Array:
        case TypeKind::Vector:
            return {type.isArray() ? TYPE_CODE_ARRAY : TYPE_CODE_VECTOR, {type.count, numbers_.of(type.element)}};
        case TypeKind::Function: return {TYPE_CODE_FUNCTION, {type.isVariadic, numbers_.of(type.element)}};
        case TypeKind::Struct: break;
        }
        if (type.isOpaque)
            return {TYPE_CODE_OPAQUE, {0}};
        return {type.name.empty() ? TYPE_CODE_STRUCT_ANON : TYPE_CODE_STRUCT_NAMED, {type.isPacked}};
    }

    void writeGlobal(ValueId id) {
        constexpr uint64_t kExplicitType = 2;
        const Global& global = module_.global(id);
        const Type& pointer = module_.typeOf(id);
        const auto& initializer = module_[id].operands;
        Record record = {numbers_.of(pointer.element),
                         uint64_t{pointer.addressSpace} << 2 | kExplicitType | (global.isConstant ? 1 : 0),
                         initializer.empty() ? 0 : numbers_.of(initializer[0]) + 1,
                         static_cast<uint64_t>(global.linkage),
                         encodeAlignment(global.alignment),
                         /*section*/ 0};
        if (global.hasUnnamedAddress || global.isExternallyInitialized)
            record.append(
                {/*visibility*/ 0, /*thread-local*/ 0, global.hasUnnamedAddress, global.isExternallyInitialized});
        stream_.emit(MODULE_CODE_GLOBALVAR, record);
    }

    void writeDeclaration(const Function& function) {
        stream_.emit(MODULE_CODE_FUNCTION,
                     {numbers_.of(function.type), function.callingConvention, !function.isDefined(),
                      static_cast<uint64_t>(function.linkage), numbers_.orNull(function.attributes),
                      encodeAlignment(function.alignment), /*section*/ 0, /*visibility*/ 0, /*collector*/ 0,
                      function.hasUnnamedAddress, /*prologue*/ 0, /*DLL storage*/ 0, /*comdat*/ 0, /*prefix*/ 0,
                      /*personality*/ 0});
    }

    void writeConstants() {
        stream_.enter(CONSTANTS_BLOCK_ID);
        TypeId currentType;
        for (const ValueId id : numbers_.constants()) {
            if (std::exchange(currentType, module_[id].type) != module_[id].type)
                stream_.emit(CST_CODE_SETTYPE, {typeNumberOf(id)});
            const auto [code, record] = encodeConstant(id);
            stream_.emit(code, record);
        }
        stream_.leave();
    }

    std::pair<unsigned, Record> encodeConstant(ValueId id) const {
        const Value& constant = module_[id];
        if (constant.kind == ValueKind::ConstantExpr)
            return encodeExpression(constant);
        if (constant.kind == ValueKind::Aggregate) {
            const bool isData = isPlainData(module_, constant);
            Record parts;
            for (const ValueId part : constant.operands)
                parts.push_back(isData ? module_[part].bits : numbers_.of(part));
            return {isData ? CST_CODE_DATA : CST_CODE_AGGREGATE, std::move(parts)};
        }
        if (constant.bits == 0)
            return {constant.isUndef() ? CST_CODE_UNDEF : CST_CODE_NULL, {}};
        if (const std::optional<int64_t> number = module_.signedIntegerOf(id))
            return {CST_CODE_INTEGER, {encodeSigned(*number)}};
        return {CST_CODE_FLOAT, {constant.bits}};
    }

    std::pair<unsigned, Record> encodeExpression(const Value& expression) const {
        const ValueId first = expression.operands[0];
        if (isCast(expression.op))
            return {CST_CODE_CE_CAST, {encodeCast(expression.op), typeNumberOf(first), numbers_.of(first)}};
        Record record;
        for (const ValueId operand : expression.operands) {
            if (expression.op == Op::GetElementPtr)
                record.push_back(typeNumberOf(operand));
            record.push_back(numbers_.of(operand));
        }
        if (expression.op == Op::Select)
            return {CST_CODE_CE_SELECT, std::move(record)};
        if (expression.op == Op::GetElementPtr) {
            record.insert(record.begin(), numbers_.of(module_.typeOf(first).element));
            return {expression.has(kInBounds) ? CST_CODE_CE_INBOUNDS_GEP : CST_CODE_CE_GEP_OLD, std::move(record)};
        }
        if (isBinary(expression.op)) {
            record.insert(record.begin(), encodeBinary(expression.op));
            appendFlags(record, expression);
            return {CST_CODE_CE_BINOP, std::move(record)};
        }
        return {CST_CODE_CE_CMP,
                {typeNumberOf(first), record[0], record[1], static_cast<uint64_t>(expression.predicate)}};
    }

    void writeMetadata() {
        stream_.enter(METADATA_BLOCK_ID);
        for (const MetadataId id : numbers_.nodes())
            writeNode(module_[id]);
        for (const NamedMetadata& list : module_.metadata.named) {
            Record record;
            for (const MetadataId node : list.operands)
                record.push_back(numbers_.of(node));
            stream_.emitText(METADATA_NAME, list.name);
            stream_.emit(METADATA_NAMED_NODE, record);
        }
        stream_.leave();
    }

    void writeNode(const Metadata& node) {
        if (node.kind == MetadataKind::String) {
            stream_.emitText(METADATA_STRING_OLD, node.string);
        } else if (node.kind == MetadataKind::Value) {
            stream_.emit(METADATA_VALUE, {typeNumberOf(node.value), numbers_.of(node.value)});
        } else if (node.kind == MetadataKind::Debug) {
            stream_.emit(node.debugCode, encodeDebugNode(node));
        } else {
            Record record;
            for (const MetadataId operand : node.operands)
                record.push_back(numbers_.orNull(operand));
            stream_.emit(node.isDistinct ? METADATA_DISTINCT_NODE : METADATA_NODE, record);
        }
    }

    Record encodeDebugNode(const Metadata& node) const {
        Record record = {node.isDistinct};
        llvm::ArrayRef<MetadataId> references = node.operands;
        llvm::ArrayRef<uint64_t> plain = node.numbers;
        for (const DebugField& field : debugSchema(node.debugCode)->fields) {
            if (!field.isReference())
                record.push_back(plain.consume_front());
            else if (node.debugCode == kDebugLocation && field.name == "scope")
                record.push_back(numbers_.of(references.consume_front()));
            else
                record.push_back(numbers_.orNull(references.consume_front()));
        }
        record.append(plain.begin(), plain.end());
        return record;
    }

    /// Later versions of LLVM have a block for these, which the validator refuses.
    void writeMetadataKinds() {
        stream_.enter(METADATA_BLOCK_ID);
        const std::vector<std::string>& names = module_.metadata.kindNames;
        for (size_t kind = 0; kind < names.size(); ++kind)
            if (!names[kind].empty())
                stream_.emitText(METADATA_KIND, names[kind], {kind});
        stream_.leave();
    }

    void writeNames() {
        const auto name = [&](ValueId id) {
            if (!module_.nameOf(id).empty())
                stream_.emitText(VST_CODE_ENTRY, module_.nameOf(id), {numbers_.of(id)});
        };
        stream_.enter(VALUE_SYMTAB_BLOCK_ID);
        for (const ValueId global : module_.globals())
            name(global);
        for (const FunctionId function : module_.functions())
            name(module_[function].value);
        stream_.leave();
    }

    const Module& module_;
    Numbering numbers_;
    RecordStream stream_;
};

}  // namespace
}  // namespace writer

ByteBuffer writeBitcode(const Module& module) {
    return writer::ModuleWriter(module).write();
}

}  // namespace dxlens::ir
