#include "core/dxil/metadata_writer.h"

#include "core/dxil/metadata_reader.h"

#include <algorithm>
#include <llvm/ADT/SmallVectorExtras.h>

namespace dxlens::dxil {
namespace {

using ir::MetadataId;

constexpr size_t kResourceNameField = 2;
constexpr size_t kEntryPropertiesField = 4;

enum ElementTag : uint8_t { kStreamTag = 0, kDynamicMaskTag = 2, kUsageMaskTag };
enum ResourceTag : uint8_t { kElementTypeTag, kStrideTag, kFeedbackKindTag, kAtomic64Tag, kReorderCoherentTag };

/// Tag and value pairs, in order.
using Properties = std::vector<std::pair<uint32_t, MetadataId>>;

/// Replaces a value where it stands, or adds it at the end.
void set(Properties& properties, uint32_t tag, MetadataId value) {
    const auto found = std::ranges::find(properties, tag, &Properties::value_type::first);
    if (found != properties.end())
        found->second = value;
    else
        properties.emplace_back(tag, value);
}

class MetadataWriter {
public:
    explicit MetadataWriter(Shader& shader) : shader_(shader), module_(shader.module), table_(module_.metadata) {}

    void write() {
        writeVersions();
        const MetadataId resources = writeResources();
        name("dx.resources", resources);
        name("dx.viewIdState", shader_.storedViewIdState ? viewIdState(*shader_.storedViewIdState) : MetadataId{});
        dropAnnotationsOfErasedFunctions();

        std::vector<MetadataId> records;
        if (shader_.isLibrary()) {
            Properties properties = propertiesOf(MetadataView::named(module_, "dx.entryPoints").id());
            setFlags(properties);
            records.push_back(table_.tuple({{}, table_.string(""), {}, resources, list(properties)}));
        }
        for (EntryPoint& entry : shader_.entries)
            records.push_back(entry.record = entryRecord(entry, shader_.isLibrary() ? MetadataId{} : resources));
        table_.setNamed("dx.entryPoints", std::move(records));
    }

private:
    template <class Number>
    MetadataId integer(uint32_t bits, Number number) {
        return table_.value(module_.constantInteger(module_.types.integer(bits), static_cast<uint64_t>(number)));
    }
    template <class Number>
    MetadataId u32(Number number) {
        return integer(32, static_cast<uint32_t>(number));
    }
    template <class Number>
    MetadataId u8(Number number) {
        return integer(8, static_cast<uint8_t>(number));
    }
    MetadataId boolean(bool value) { return integer(1, value); }
    MetadataId function(ir::FunctionId id) { return id ? table_.value(module_[id].value) : MetadataId{}; }

    MetadataId numbers(llvm::ArrayRef<uint32_t> values) {
        return table_.tuple(llvm::map_to_vector(values, [&](uint32_t value) { return u32(value); }));
    }

    /// Null unless some item is not.
    MetadataId optionalTuple(llvm::ArrayRef<MetadataId> items) {
        return std::ranges::all_of(items, [](MetadataId item) { return !item; }) ? MetadataId{} : table_.tuple(items);
    }

    MetadataId list(const Properties& properties) {
        std::vector<MetadataId> items;
        for (const auto& [tag, value] : properties)
            items.insert(items.end(), {u32(tag), value});
        return optionalTuple(items);
    }

    void name(std::string_view listName, MetadataId node) {
        table_.setNamed(listName, node ? std::vector{node} : std::vector<MetadataId>());
    }

    void writeVersions() {
        const std::string profile = shader_.profile();
        name("dx.version", numbers({shader_.dxilVersion.major, shader_.dxilVersion.minor}));
        name("dx.valver", numbers({shader_.validatorVersion.major, shader_.validatorVersion.minor}));
        name("dx.shaderModel", table_.tuple({table_.string(profile.substr(0, profile.find('_'))),
                                             u32(shader_.shaderModel.major), u32(shader_.shaderModel.minor)}));
    }

    MetadataId viewIdState(llvm::ArrayRef<uint32_t> words) {
        const ir::TypeId type = module_.types.array(module_.types.integer(32), words.size());
        const auto parts = llvm::map_to_vector(words, [&](uint32_t word) { return module_.constantU32(word); });
        return table_.tuple({table_.value(module_.constantAggregate(type, parts))});
    }

    /// The validator cannot read an annotation whose function has become undef.
    void dropAnnotationsOfErasedFunctions() {
        constexpr uint32_t kFunctionAnnotations = 1;
        std::vector<MetadataId> lists;
        for (const MetadataId id : table_.find("dx.typeAnnotations")) {
            const MetadataView annotations(module_, id);
            if (annotations[0].u32() != kFunctionAnnotations) {
                lists.push_back(id);
                continue;
            }
            std::vector<MetadataId> kept = {annotations[0].id()};
            for (size_t index = 1; index + 1 < annotations.size(); index += 2)
                if (const ir::ValueId owner = annotations[index].value(); owner && module_.asFunction(owner))
                    kept.insert(kept.end(), {annotations[index].id(), annotations[index + 1].id()});
            if (kept.size() > 1)
                lists.push_back(table_.tuple(kept));
        }
        table_.setNamed("dx.typeAnnotations", std::move(lists));
    }

    MetadataId writeResources() {
        std::array<std::vector<MetadataId>, 4> classes;
        for (Resource& resource : shader_.resources)
            classes[static_cast<size_t>(resource.resourceClass())].push_back(resource.record =
                                                                                 resourceRecord(resource));
        return optionalTuple(llvm::map_to_vector(classes, [&](const auto& records) { return optionalTuple(records); }));
    }

    MetadataId resourceRecord(const Resource& resource) {
        const ResourceShape& shape = resource.shape;
        const bool isStripped = MetadataView(module_, resource.record)[kResourceNameField].string() == "";
        std::vector<MetadataId> fields = {u32(resource.id),
                                          resource.symbol ? table_.value(resource.symbol) : MetadataId{},
                                          table_.string(isStripped ? "" : resource.name),
                                          u32(resource.space),
                                          u32(resource.lowerBound),
                                          u32(resource.count)};
        switch (shape.resourceClass) {
        case ResourceClass::Srv:
            fields.insert(fields.end(), {u32(shape.kind), u32(shape.sampleCount), viewProperties(resource)});
            break;
        case ResourceClass::Uav:
            fields.insert(fields.end(), {u32(shape.kind), boolean(shape.isGloballyCoherent), boolean(shape.hasCounter),
                                         boolean(shape.isRasterizerOrdered), viewProperties(resource)});
            break;
        case ResourceClass::Cbv: fields.insert(fields.end(), {u32(shape.sizeBytes), {}}); break;
        case ResourceClass::Sampler: fields.insert(fields.end(), {u32(shape.samplerKind), {}}); break;
        }
        return table_.tuple(fields);
    }

    MetadataId viewProperties(const Resource& resource) {
        const ResourceShape& shape = resource.shape;
        Properties properties;
        if (shape.kind == ResourceKind::StructuredBuffer)
            set(properties, kStrideTag, u32(shape.strideBytes));
        else if (shape.kind >= ResourceKind::FeedbackTexture2D)
            set(properties, kFeedbackKindTag, u32(shape.feedbackKind));
        else if (shape.kind != ResourceKind::RawBuffer)
            set(properties, kElementTypeTag, u32(shape.elementType));
        if (resource.usesAtomic64 && shader_.validatorAtLeast({1, 6}))
            set(properties, kAtomic64Tag, u32(1));
        if (shape.isReorderCoherent && shader_.validatorAtLeast({1, 9}))
            set(properties, kReorderCoherentTag, boolean(true));
        return list(properties);
    }

    MetadataId elementRecord(const SignatureElement& element, size_t id) {
        Properties properties;
        if (element.stream != 0)
            set(properties, kStreamTag, u32(element.stream));
        if (element.dynamicMask != 0)
            set(properties, kDynamicMaskTag, u32(element.dynamicMask));
        if (element.usageMask != 0 && shader_.validatorAtLeast({1, 5}))
            set(properties, kUsageMaskTag, u32(element.usageMask));
        return table_.tuple({u32(id), table_.string(element.semantic), u8(element.type), u8(element.kind),
                             numbers(element.storedIndices()), u8(element.interpolation), u32(element.rows),
                             u8(element.cols), u32(element.startRow), u8(element.startCol), list(properties)});
    }

    MetadataId signatureRecord(const Signature& signature) {
        std::vector<MetadataId> elements;
        for (const SignatureElement& element : signature)
            elements.push_back(elementRecord(element, elements.size()));
        return optionalTuple(elements);
    }

    Properties propertiesOf(MetadataId entryRecord) const {
        const MetadataView stored = MetadataView(module_, entryRecord)[kEntryPropertiesField];
        Properties properties;
        for (size_t index = 0; index + 1 < stored.size(); index += 2)
            properties.emplace_back(stored[index].u32(), stored[index + 1].id());
        return properties;
    }

    void setFlags(Properties& properties) {
        std::erase_if(properties, [](const auto& property) { return property.first == kShaderFlagsTag; });
        if (shader_.flags != 0)
            properties.emplace(properties.begin(), kShaderFlagsTag, integer(64, shader_.flags));
    }

    MetadataId hullState(const TessellationState& state) {
        const ir::ValueId maxFactor = module_.constantFloat(module_.types.floating(32), state.maxFactor);
        return table_.tuple({function(state.patchConstantFunction), u32(state.inputControlPoints),
                             u32(state.outputControlPoints), u32(state.domain), u32(state.partitioning),
                             u32(state.output), table_.value(maxFactor)});
    }

    void setStageState(Properties& properties, const EntryPoint& entry) {
        const GeometryState& geometry = entry.geometry;
        switch (entry.stage) {
        case Stage::Geometry:
            return set(properties, kGeometryTag,
                       table_.tuple({u32(geometry.input), u32(geometry.maxVertices), u32(geometry.activeStreams),
                                     u32(geometry.topology), u32(geometry.instances)}));
        case Stage::Domain:
            return set(properties, kDomainTag,
                       table_.tuple({u32(entry.tessellation.domain), u32(entry.tessellation.inputControlPoints)}));
        case Stage::Hull: return set(properties, kHullTag, hullState(entry.tessellation));
        case Stage::Compute:
        case Stage::Node: return set(properties, kThreadsTag, numbers(entry.threads));
        case Stage::Mesh:
            return set(properties, kMeshTag,
                       table_.tuple({numbers(entry.threads), u32(entry.mesh.maxVertices), u32(entry.mesh.maxPrimitives),
                                     u32(entry.mesh.topology), u32(entry.payloadBytes)}));
        case Stage::Amplification:
            return set(properties, kAmplificationTag, table_.tuple({numbers(entry.threads), u32(entry.payloadBytes)}));
        case Stage::AnyHit:
        case Stage::ClosestHit:
            set(properties, kPayloadBytesTag, u32(entry.payloadBytes));
            return set(properties, kAttributeBytesTag, u32(entry.attributeBytes));
        case Stage::Miss:
        case Stage::Callable: return set(properties, kPayloadBytesTag, u32(entry.payloadBytes));
        default: return;
        }
    }

    MetadataId entryRecord(const EntryPoint& entry, MetadataId resources) {
        Properties properties = propertiesOf(entry.record);
        if (shader_.isLibrary())
            set(properties, kStageTag, u32(entry.stage));
        else
            setFlags(properties);
        setStageState(properties, entry);
        const auto signatures = llvm::map_to_vector(
            entry.signatures, [&](const Signature& signature) { return signatureRecord(signature); });
        return table_.tuple({function(entry.function), table_.string(entry.symbolName), optionalTuple(signatures),
                             resources, list(properties)});
    }

    Shader& shader_;
    ir::Module& module_;
    ir::MetadataTable& table_;
};

}  // namespace

void writeMetadata(Shader& shader) {
    MetadataWriter(shader).write();
}

}  // namespace dxlens::dxil
