#include "core/diff/undecoded.h"

#include "core/dxil/metadata_view.h"
#include "core/ir/printer.h"

namespace dxlens::diff {
namespace {

using dxil::MetadataView;

/// Nodes and types can share their parts, so a spelling needs a limit.
constexpr size_t kLongestSpelling = 1024;

constexpr std::pair<uint32_t, std::string_view> kOtherTags[] = {
    {5, "automatic binding space"},
    {13, "launch mode"},
    {14, "program entry"},
    {15, "node ID"},
    {16, "local root table index"},
    {17, "shares the input of"},
    {18, "dispatch grid"},
    {19, "recursion limit"},
    {20, "node inputs"},
    {21, "node outputs"},
    {22, "largest dispatch grid"},
    {24, "group-shared limit"},
};

void spell(MetadataView node, std::string& spelling) {
    if (!node.isTuple()) {
        spelling += node.integer() ? std::to_string(node.u32()) : std::string(node.string().value_or("-"));
        return;
    }
    spelling += '{';
    for (size_t index = 0; index < node.size() && spelling.size() < kLongestSpelling; ++index) {
        spelling += index == 0 ? "" : ", ";
        spell(node[index], spelling);
    }
    spelling += '}';
}

void spell(const ir::Module& module, ir::TypeId id, std::string& spelling) {
    const ir::Type& type = module[id];
    if (type.isArray()) {
        spell(module, type.element, spelling);
        spelling += text("[{}]", type.count);
    } else if (type.isStruct()) {
        spelling += '{';
        for (size_t index = 0; index < type.members.size() && spelling.size() < kLongestSpelling; ++index) {
            spelling += index == 0 ? "" : ", ";
            spell(module, type.members[index], spelling);
        }
        spelling += '}';
    } else {
        spelling += ir::typeName(module, id);
    }
}

}  // namespace

std::vector<Fact> otherProperties(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    const ir::Module& module = shader.module;
    std::vector<Fact> facts;
    const ir::AttributeList& attributes =
        module[entry.function ? module[entry.function].attributes : ir::AttributesId{}];
    if (const ir::AttributeGroup* group = attributes.group(ir::AttributeGroup::kFunctionSlot))
        for (const ir::Attribute& attribute : group->attributes)
            if (attribute.kind == ir::AttributeKind::Text)
                facts.push_back({attribute.key, attribute.value.empty() ? "set" : attribute.value});
    constexpr size_t kPropertiesOperand = 4;
    const MetadataView properties = MetadataView(module, entry.record)[kPropertiesOperand];
    for (const auto& [tag, name] : kOtherTags)
        if (const MetadataView value = properties.tagged(tag); !value.isNull())
            spell(value, facts.emplace_back(Fact{.label = std::string(name)}).value);
    return facts;
}

std::vector<Fact> payloadAccess(const ir::Module& module) {
    std::vector<Fact> facts;
    for (const ir::MetadataId id : module.metadata.find("dx.dxrPayloadAnnotations")) {
        // A tag, then pairs of an undef of the struct and its members' qualifiers.
        const MetadataView list(module, id);
        for (size_t index = 1; index < list.size(); index += 2)
            if (const ir::ValueId instance = list[index].value())
                spell(list[index + 1], facts.emplace_back(Fact{.label = module.typeOf(instance).name}).value);
    }
    return facts;
}

std::string elementLayout(const ir::Module& module, const dxil::Resource& resource) {
    ir::TypeId type = module[resource.symbol].type;
    while (module[type].isPointer() || module[type].isArray())
        type = module[type].element;
    std::string spelling;
    spell(module, module[type].members.empty() ? type : module[type].members.front(), spelling);
    return spelling;
}

}  // namespace dxlens::diff
