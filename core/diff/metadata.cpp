#include "core/diff/metadata.h"

#include "core/dxil/metadata_reader.h"

#include <algorithm>

namespace dxlens::diff {
namespace {

using dxil::MetadataView;

constexpr size_t kSignaturesField = 2;
constexpr size_t kResourcesField = 3;
constexpr size_t kPropertiesField = 4;

constexpr std::pair<uint32_t, std::string_view> kOtherTags[] = {
    {5, "automatic binding space"},
    {12, "root signature"},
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

bool isDecodedTag(uint32_t tag) {
    using namespace dxil;
    return llvm::is_contained<uint32_t>({kShaderFlagsTag, kGeometryTag, kDomainTag, kHullTag, kThreadsTag,
                                         kPayloadBytesTag, kAttributeBytesTag, kStageTag, kMeshTag, kAmplificationTag,
                                         kWaveSizeTag, kWaveSizeRangeTag},
                                        tag);
}

bool isComparedElsewhere(std::string_view list) {
    return list == "dx.version" || list == "dx.valver" || list == "dx.shaderModel" || list == "dx.resources" ||
           list == "dx.entryPoints" || list == "dx.viewIdState" || list == "dx.dxrPayloadAnnotations";
}

/// Debug information, the compiler's name, and reflection.
bool isIrrelevantList(std::string_view list) {
    return list.starts_with("llvm.dbg.") || list.starts_with("dx.source.") || list == "dx.binding.table" ||
           list == "llvm.ident" || list == "dx.typeAnnotations" || list == "dx.counters";
}

bool isDebugVersion(std::string_view list, MetadataView flag) {
    return list == "llvm.module.flags" &&
           (flag[1].string() == "Dwarf Version" || flag[1].string() == "Debug Info Version");
}

/// The positions of the tags in a list of tags and values, in the order of the tags.
std::vector<size_t> tagPositions(MetadataView list) {
    std::vector<size_t> positions;
    for (size_t index = 0; index < list.size(); index += 2)
        positions.push_back(index);
    std::ranges::stable_sort(positions, {}, [&](size_t index) { return list[index].u32(); });
    return positions;
}

}  // namespace

void StoredMetadata::add(Stored& stored, MetadataView node) {
    stored.add(contents_.spell(node.id()), contents_.ofNode(node.id()));
}

Item StoredMetadata::itemOf(std::string name, MetadataView node) {
    const uint64_t hash = contents_.ofNode(node.id());
    return {.name = std::move(name), .description = contents_.spell(node.id()), .stored{.hash = hash}};
}

std::vector<Item> StoredMetadata::otherLists() {
    std::vector<Item> items;
    for (const ir::NamedMetadata& list : shader_.module.metadata.named)
        if (!isComparedElsewhere(list.name) && !isIrrelevantList(list.name))
            for (const ir::MetadataId id : list.operands)
                if (!isDebugVersion(list.name, view(id)))
                    items.push_back(itemOf('!' + list.name, view(id)));
    return items;
}

std::vector<Item> StoredMetadata::otherProperties(ir::MetadataId entryRecord) {
    const MetadataView properties = view(entryRecord)[kPropertiesField];
    std::vector<Item> items;
    for (const size_t position : tagPositions(properties)) {
        const uint32_t tag = properties[position].u32(~0U);
        const auto* known = std::ranges::find(kOtherTags, tag, &std::pair<uint32_t, std::string_view>::first);
        if (!isDecodedTag(tag))
            items.push_back(
                itemOf(known != std::end(kOtherTags) ? std::string(known->second) : text("property {}", tag),
                       properties[position + 1]));
    }
    return items;
}

uint64_t StoredMetadata::flagsOf(const dxil::EntryPoint& entry) const {
    return view(entry.record)[kPropertiesField].tagged(dxil::kShaderFlagsTag).integer().value_or(0);
}

std::vector<Item> StoredMetadata::payloadAccess() {
    std::vector<Item> items;
    for (const ir::MetadataId id : shader_.module.metadata.find("dx.dxrPayloadAnnotations")) {
        // A tag, then pairs of an undef of the struct and its members' qualifiers.
        const MetadataView list = view(id);
        for (size_t index = 1; index < list.size(); index += 2) {
            const ir::ValueId instance = list[index].value();
            items.push_back(itemOf(instance ? shader_.module.typeOf(instance).name : "", list[index + 1]));
            add(items.back().stored, list[0]);
            add(items.back().stored, list[index]);
        }
    }
    return items;
}

std::vector<Item> StoredMetadata::derivedFacts() {
    std::vector<Item> items;
    for (const dxil::EntryPoint& entry : shader_.entries)
        for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
            for (const dxil::SignatureElement& element : entry.signature(kind))
                items.push_back({text("{}{} {}", shader_.isLibrary() ? entry.name + ": " : "", nameOf(kind),
                                      llvm::StringRef(element.displayName()).upper()),
                                 text("used {:#x}, indexed {:#x}", element.usageMask, element.dynamicMask)});
    for (const ir::MetadataId id : shader_.module.metadata.find("dx.viewIdState"))
        items.push_back(itemOf("ViewID state", view(id)));
    return items;
}

void StoredMetadata::addEntryFields(Stored& stored, MetadataView record) {
    const MetadataView properties = record[kPropertiesField];
    for (const size_t position : tagPositions(properties)) {
        const uint32_t tag = properties[position].u32(~0U);
        const MetadataView value = properties[position + 1];
        if (tag == dxil::kShaderFlagsTag && value.integer())  // each flag has an item
            continue;
        add(stored, properties[position]);
        if (tag != dxil::kHullTag)
            add(stored, value);
        // Its first field is the patch-constant function, whose name is no difference.
        for (size_t field = 1; tag == dxil::kHullTag && field < value.size(); ++field)
            add(stored, value[field]);
    }
    if (record[kResourcesField].id() != MetadataView::named(shader_.module, "dx.resources").id() &&
        !record[kResourcesField].isNull())
        add(stored, record[kResourcesField]);
    for (size_t field = kPropertiesField + 1; field < record.size(); ++field)
        add(stored, record[field]);
}

Stored StoredMetadata::ofModule() {
    Stored stored;
    for (const std::string_view name : {"dx.version", "dx.valver", "dx.shaderModel"})
        for (const ir::MetadataId id : shader_.module.metadata.find(name))
            add(stored, view(id));
    if (shader_.isLibrary())
        addEntryFields(stored, MetadataView::named(shader_.module, "dx.entryPoints"));
    return stored;
}

Stored StoredMetadata::of(const dxil::EntryPoint& entry) {
    Stored stored;
    addEntryFields(stored, view(entry.record));
    if (shader_.isLibrary()) {
        stored.add(entry.symbolName);
        for (const ir::FunctionId function : {entry.function, entry.tessellation.patchConstantFunction})
            if (function)
                stored.add(std::string(shader_.module.nameOf(function)));
    }
    return stored;
}

Stored StoredMetadata::of(const dxil::EntryPoint& entry, dxil::SignatureKind kind, size_t element) {
    constexpr size_t kTypeField = 2;
    constexpr size_t kTagsField = 10;
    constexpr uint32_t kDynamicMaskTag = 2;
    constexpr uint32_t kUsageMaskTag = 3;
    const MetadataView record = view(entry.record)[kSignaturesField][static_cast<size_t>(kind)][element];
    Stored stored;
    for (size_t field = kTypeField; field < record.size(); ++field)
        if (field != kTagsField)
            add(stored, record[field]);
    const MetadataView tags = record[kTagsField];
    for (const size_t position : tagPositions(tags)) {
        if (tags[position].u32() != kDynamicMaskTag && tags[position].u32() != kUsageMaskTag) {
            add(stored, tags[position]);
            add(stored, tags[position + 1]);
        }
    }
    return stored;
}

Stored StoredMetadata::of(const dxil::Resource& resource) {
    constexpr size_t kNameField = 2;
    const MetadataView record = view(resource.record);
    Stored stored;
    if (resource.symbol) {
        const ir::TypeId type = shader_.module[resource.symbol].type;
        stored.add(contents_.spell(type), contents_.ofType(type));
    }
    // Libraries are linked by the names of their resources; elsewhere those are reflection.
    for (size_t field = kNameField + (shader_.isLibrary() ? 0 : 1); field < record.size(); ++field)
        add(stored, record[field]);
    return stored;
}

std::string StoredMetadata::elementLayout(const dxil::Resource& resource) {
    const ir::Module& module = shader_.module;
    ir::TypeId type = module[resource.symbol].type;
    while (module[type].isPointer() || module[type].isArray())
        type = module[type].element;
    return contents_.spell(module[type].members.empty() ? type : module[type].members.front());
}

}  // namespace dxlens::diff
