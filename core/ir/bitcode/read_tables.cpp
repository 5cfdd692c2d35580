// The blocks that only fill tables: attributes, types and symbol names.
#include "core/ir/bitcode/read_state.h"

#include <llvm/ADT/StringSet.h>

namespace dxlens::ir::bitcode {
namespace {

constexpr uint64_t kMaxAddressSpace = 0xFFFFFF;
constexpr size_t kMaxParameters = 4096;

std::string terminatedText(Record& record) {
    std::string characters;
    while (const uint64_t character = record.next())
        characters += static_cast<char>(character);
    return characters;
}

Attribute readAttribute(ReadState& state, Record& record) {
    enum Encoding : uint64_t { kPlain = 0, kWithNumber = 1, kKey = 3, kKeyAndValue = 4 };
    Attribute attribute;
    const uint64_t encoding = record.next();
    if (encoding == kKey || encoding == kKeyAndValue) {
        attribute.key = terminatedText(record);
        if (encoding == kKeyAndValue)
            attribute.value = terminatedText(record);
        return attribute;
    }
    attribute.kind = static_cast<AttributeKind>(record.nextAtMost(0xFF, "attribute"));
    if (encoding == kWithNumber)
        attribute.number = record.next();
    if (encoding > kWithNumber || nameOf(attribute.kind).empty())
        state.fail("attribute {} is unknown", static_cast<unsigned>(attribute.kind));
    return attribute;
}

class TypeReader {
public:
    explicit TypeReader(ReadState& state) : state_(state) {}

    void read(Record& record) {
        if (record.codeAs<TypeCode>() == TypeCode::Count)
            return;
        if (record.codeAs<TypeCode>() == TypeCode::StructName) {
            name_ = record.restAsText();
            return;
        }
        state_.types.push_back(state_.module.types.intern(decode(record)));
    }

private:
    Type decode(Record& record) {
        switch (record.codeAs<TypeCode>()) {
        case TypeCode::Void: return {.kind = TypeKind::Void};
        case TypeCode::Label: return {.kind = TypeKind::Label};
        case TypeCode::Metadata: return {.kind = TypeKind::Metadata};
        case TypeCode::Half: return {.kind = TypeKind::Float, .bits = 16};
        case TypeCode::Float: return {.kind = TypeKind::Float, .bits = 32};
        case TypeCode::Double: return {.kind = TypeKind::Float, .bits = 64};
        case TypeCode::Integer: return integer(record);
        case TypeCode::Pointer: return pointer(record);
        case TypeCode::Array: return {.kind = TypeKind::Array, .count = record.next(), .element = dataPart(record)};
        case TypeCode::Vector: return vector(record);
        case TypeCode::Opaque: return {.kind = TypeKind::Struct, .isOpaque = true, .name = takeName()};
        case TypeCode::LiteralStruct: return structure(record, {});
        case TypeCode::NamedStruct: return structure(record, takeName());
        case TypeCode::Function: return function(record);
        default: state_.fail("type code {} is not part of DXIL", record.code()); return {};
        }
    }

    TypeId dataPart(Record& record) {
        const TypeId type = record.nextType();
        if (!state_.module[type].isData())
            state_.fail("an aggregate has a part that cannot hold data");
        return type;
    }

    /// A struct may be distinct without having a name; the assembly numbers those.
    std::string takeName() { return name_.empty() ? std::to_string(namelessCount_++) : std::exchange(name_, {}); }

    Type integer(Record& record) {
        const auto bits = static_cast<uint32_t>(record.nextAtMost(64, "integer width"));
        if (bits == 0)
            state_.fail("an integer has no bits");
        return {.kind = TypeKind::Integer, .bits = bits};
    }

    Type pointer(Record& record) {
        Type type{.kind = TypeKind::Pointer, .element = record.nextType()};
        if (record.remaining() > 0)
            type.addressSpace = record.nextAtMost(kMaxAddressSpace, "address space");
        return type;
    }

    Type vector(Record& record) {
        Type type{.kind = TypeKind::Vector,
                  .count = record.nextAtMost(kMaxVectorElements, "vector length"),
                  .element = record.nextType()};
        if (type.count == 0 || !state_.module[type.element].isScalar())
            state_.fail("a vector is empty or does not consist of numbers");
        return type;
    }

    Type structure(Record& record, std::string name) {
        Type type{.kind = TypeKind::Struct, .isPacked = record.next() != 0, .name = std::move(name)};
        while (record.remaining() > 0)
            type.members.push_back(dataPart(record));
        return type;
    }

    Type function(Record& record) {
        Type type{.kind = TypeKind::Function, .isVariadic = record.next() != 0, .element = record.nextType()};
        if (record.remaining() > kMaxParameters)
            state_.fail("a function type has more than {} parameters", kMaxParameters);
        while (record.remaining() > 0)
            type.members.push_back(record.nextType());
        return type;
    }

    ReadState& state_;
    std::string name_;
    uint32_t namelessCount_ = 0;
};

}  // namespace

void readAttributeGroups(ReadState& state, std::unordered_map<uint64_t, AttributeGroup>& groups) {
    state.readBlock(kAttributeGroupBlock, [&](Record& record) {
        AttributeGroup& group = groups[record.next()];
        group = {.slot = static_cast<uint32_t>(record.next())};
        while (record.remaining() > 0)
            group.attributes.push_back(readAttribute(state, record));
    });
}

void readAttributeLists(ReadState& state, const std::unordered_map<uint64_t, AttributeGroup>& groups) {
    state.readBlock(kAttributeListBlock, [&](Record& record) {
        AttributeList list;
        for (const uint64_t number : record.rest()) {
            const auto found = groups.find(number);
            if (found == groups.end() || list.group(found->second.slot))
                return state.fail("attribute group {} is not defined, or is used twice in a list", number);
            list.groups.push_back(found->second);
        }
        if (state.attributeLists.size() == kMaxAttributeLists)
            return state.fail("there are more than {} attribute lists", kMaxAttributeLists);
        state.attributeLists.push_back(state.module.internAttributes(std::move(list)));
    });
}

void readTypes(ReadState& state) {
    if (!state.types.empty())
        return state.fail("there is a second type table");
    TypeReader reader(state);
    state.readBlock(kTypeBlock, [&](Record& record) { reader.read(record); });
}

void readSymbols(ReadState& state, llvm::ArrayRef<BlockId> blocks) {
    llvm::StringSet<> taken;
    state.readBlock(kSymbolTableBlock, [&](Record& record) {
        const uint64_t number = record.next();
        const std::string name = record.restAsText();
        if (!taken.insert(name).second)
            return state.fail("two values have the same name");
        if (record.codeAs<SymbolCode>() == SymbolCode::Block) {
            if (number >= blocks.size())
                return state.fail("a name is given to block {}, which is not defined", number);
            return state.module.setName(blocks[number], name);
        }
        const ValueId value = state.valueAt(number);
        const ValueKind kind = state.module[value].kind;
        if (blocks.empty() ? kind != ValueKind::Global && kind != ValueKind::Function : kind > ValueKind::Argument)
            return state.fail("a name is given to value {}, which cannot have one here", number);
        state.module.setName(value, name);
    });
}

}  // namespace dxlens::ir::bitcode
