#include "core/diff/contents.h"

#include "core/ir/assembly/writer.h"
#include "core/ir/printer.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <llvm/Support/MathExtras.h>

namespace dxlens::diff {
namespace {

/// Nodes and types can share their parts, so a spelling needs a limit.
constexpr size_t kLongestSpelling = 240;

/// The IR does not say whether an integer has a sign, so one that may be negative also shows its bits.
std::string integerSpelling(const ir::Module& module, ir::ValueId id) {
    const uint32_t width = module.typeOf(id).bits;
    const int64_t number = width == 1 ? module[id].bits != 0 : *module.signedIntegerOf(id);
    return number >= 0
               ? std::to_string(number)
               : text("{} ({:#x})", number, static_cast<uint64_t>(number) & llvm::maxUIntN(std::min(width, 64U)));
}

std::string withinLimit(std::string spelling, llvm::function_ref<uint64_t()> hash) {
    if (spelling.size() < kLongestSpelling)
        return spelling;
    return text("{}... {}", spelling.substr(0, kLongestSpelling), checksum(hash()));
}

std::string inQuotes(std::string_view characters) {
    std::string escaped;
    llvm::raw_string_ostream out(escaped);
    ir::assembly::writeEscaped(out, characters);
    return text("\"{}\"", escaped);
}

std::string floatSpelling(const ir::Module& module, ir::ValueId id) {
    const double number = module.floatOf(id).value_or(0);
    if (std::isnan(number))
        return text("NaN {:#x}", module[id].bits);
    std::string digits = module.typeOf(id).bits == 64 ? text("{}", number) : text("{}", static_cast<float>(number));
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace

uint64_t ofText(llvm::StringRef characters) {
    return llvm::xxh3_64bits(characters);
}

std::string checksum(uint64_t hash) {
    return text("#{:08x}", static_cast<uint32_t>(hash));
}

uint64_t Contents::ofType(ir::TypeId id) {
    if (!id || types_[id.index] != 0)
        return id ? types_[id.index] : 0;
    const ir::Type& type = module_[id];
    uint64_t hash = mix(type.kind, type.bits, type.addressSpace, type.count, type.isPacked, type.isOpaque,
                        type.isVariadic, ofType(type.element));
    for (const ir::TypeId member : type.members)
        hash = mix(hash, ofType(member));
    return types_[id.index] = hash;
}

uint64_t Contents::ofConstant(ir::ValueId id) {
    if (const auto known = values_.find(id); known != values_.end())
        return known->second;
    const ir::Value& value = module_[id];
    if (value.kind == ir::ValueKind::Global || value.kind == ir::ValueKind::Function)
        return ofText(module_.nameOf(id));
    if (value.kind == ir::ValueKind::Metadata)
        return ofNode({static_cast<uint32_t>(value.bits)});
    uint64_t hash = mix(value.kind, value.op, value.predicate, value.flags, ofType(value.type), value.bits);
    for (const ir::ValueId operand : value.operands)
        hash = mix(hash, ofConstant(operand));
    return values_[id] = hash;
}

uint64_t Contents::ofNode(ir::MetadataId root, Strings strings) {
    const std::pair key(root, static_cast<unsigned>(strings));
    if (const auto known = nodes_.find(key); known != nodes_.end())
        return known->second;
    // Tuples may form cycles, so each goes by the order in which it is first met.
    std::vector<ir::MetadataId> tuples;
    llvm::SmallDenseMap<ir::MetadataId, size_t> positions;
    const auto ofItem = [&](ir::MetadataId id) -> uint64_t {
        if (!id || module_[id].kind == ir::MetadataKind::Debug)
            return 0;
        const ir::Metadata& node = module_[id];
        if (node.kind == ir::MetadataKind::String)
            return strings == Strings::Compared ? ofText(node.string) : 1;
        if (node.kind == ir::MetadataKind::Value)
            return module_[node.value].isConstant() ? ofConstant(node.value) : 2;
        const auto [position, isNew] = positions.try_emplace(id, tuples.size());
        if (isNew)
            tuples.push_back(id);
        return mix(position->second);
    };
    uint64_t hash = ofItem(root);
    for (size_t next = 0; next < tuples.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
        const ir::Metadata& tuple = module_[tuples[next]];
        hash = mix(hash, tuple.operands.size());
        for (const ir::MetadataId operand : tuple.operands)
            hash = mix(hash, ofItem(operand));
    }
    return nodes_[key] = hash;
}

uint64_t Contents::ofAttachments(ir::ValueId id) {
    uint64_t hash = 0;
    for (const ir::Attachment& attachment : module_.attachments(id)) {
        const std::string& kind = module_.metadata.kindNames[attachment.kind];
        if (kind == "dbg" || kind.starts_with("dx.dbg.") || kind == "dx.temp")
            continue;
        // Scopes are called after the functions and values that they came from.
        const bool holdsNames = kind == "alias.scope" || kind == "noalias";
        hash += mix(ofText(kind), ofNode(attachment.node, holdsNames ? Strings::Ignored : Strings::Compared));
    }
    return hash;
}

template <class Items>
void Contents::appendList(const Items& items, std::string_view brackets, std::string& spelling) {
    spelling += brackets.front();
    for (size_t index = 0; index < items.size() && spelling.size() < kLongestSpelling; ++index) {
        spelling += index == 0 ? "" : ", ";
        append(items[index], spelling);
    }
    spelling += brackets.back();
}

void Contents::append(ir::TypeId id, std::string& spelling) {
    const ir::Type& type = module_[id];
    if (type.isStruct()) {
        spelling += type.isPacked ? "packed " : type.isOpaque ? "opaque " : "";
        appendList(type.members, "{}", spelling);
    } else if (type.isArray()) {
        append(type.element, spelling);
        spelling += text("[{}]", type.count);
    } else if (type.isPointer()) {
        append(type.element, spelling);
        spelling += type.addressSpace == 0 ? "*" : text(" addrspace({})*", type.addressSpace);
    } else if (type.kind == ir::TypeKind::Function) {
        append(type.element, spelling);
        appendList(type.members, "()", spelling);
        spelling += type.isVariadic ? " and more" : "";
    } else {
        spelling += ir::typeName(module_, id);
    }
}

void Contents::append(ir::ValueId id, std::string& spelling) {
    const ir::Value& value = module_[id];
    switch (value.kind) {
    case ir::ValueKind::Integer: spelling += integerSpelling(module_, id); return;
    case ir::ValueKind::Float: spelling += floatSpelling(module_, id); return;
    case ir::ValueKind::Null: spelling += "zeros"; return;
    case ir::ValueKind::Undef: spelling += "undef"; return;
    case ir::ValueKind::Aggregate: return appendList(value.operands, "[]", spelling);
    case ir::ValueKind::ConstantExpr: spelling += nameOf(value.op); return appendList(value.operands, "()", spelling);
    default: spelling += '@' + inQuotes(module_.nameOf(id));
    }
}

void Contents::append(ir::MetadataId id, std::string& spelling) {
    if (!id || module_[id].kind == ir::MetadataKind::Debug)
        spelling += '-';
    else if (module_[id].kind == ir::MetadataKind::String)
        spelling += inQuotes(module_[id].string);
    else if (module_[id].kind == ir::MetadataKind::Value)
        append(module_[id].value, spelling);
    else
        appendList(module_[id].operands, "{}", spelling);
}

std::string Contents::spell(ir::TypeId id) {
    std::string spelling;
    append(id, spelling);
    return withinLimit(std::move(spelling), [&] { return ofType(id); });
}

std::string Contents::spell(ir::ValueId constant) {
    std::string spelling;
    append(constant, spelling);
    return withinLimit(std::move(spelling), [&] { return ofConstant(constant); });
}

std::string Contents::spell(ir::MetadataId id) {
    std::string spelling;
    append(id, spelling);
    return withinLimit(std::move(spelling), [&] { return ofNode(id); });
}

std::vector<std::string> spelled(const ir::AttributeList& attributes) {
    std::vector<std::string> words;
    for (const ir::AttributeGroup& group : attributes.groups) {
        for (const ir::Attribute& attribute : group.attributes) {
            std::string word = attribute.kind == ir::AttributeKind::Text ? inQuotes(attribute.key)
                                                                         : std::string(nameOf(attribute.kind));
            word += attribute.value.empty() ? "" : '=' + inQuotes(attribute.value);
            word += attribute.number == 0 ? "" : text("({})", attribute.number);
            if (group.slot != ir::AttributeGroup::kFunctionSlot)
                word += group.slot == 0 ? " on the result" : text(" on parameter {}", group.slot);
            words.push_back(std::move(word));
        }
    }
    std::ranges::sort(words);
    return words;
}

std::string spelled(ir::Linkage linkage) {
    return linkage == ir::Linkage::External   ? "external"
           : linkage == ir::Linkage::Internal ? "internal"
           : linkage == ir::Linkage::Private  ? "private"
                                              : text("linkage {}", static_cast<unsigned>(linkage));
}

bool isVisible(ir::Linkage linkage) {
    return linkage != ir::Linkage::Internal && linkage != ir::Linkage::Private;
}

}  // namespace dxlens::diff
