#include "core/diff/outline.h"

#include "core/container/runtime_data.h"
#include "core/diff/metadata.h"
#include "core/dxil/constant_buffers.h"
#include "core/dxil/flag_names.h"
#include "core/raytracing/records.h"
#include "core/rootsig/text.h"
#include "core/signature/wording.h"
#include "core/urb/chain.h"
#include "core/viewid/analysis.h"
#include "core/viewid/names.h"

#include "core/rootsig/embedded.h"
#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace dxlens::diff {
namespace {

using dxil::EntryPoint;
using dxil::Shader;
using dxil::Stage;

/// Numbers the repeats of a name, ignoring case: "Color", "color (2)".
class UniqueNames {
public:
    std::string take(const std::string& name) {
        const unsigned count = ++counts_[llvm::StringRef(name).upper()];
        return count == 1 ? name : text("{} ({})", name, count);
    }

private:
    llvm::StringMap<unsigned> counts_;
};

/// Sorted by name, because their order has no meaning.
Stored storedSubobjects(std::vector<container::Subobject> subobjects) {
    std::ranges::stable_sort(subobjects, {}, &container::Subobject::name);
    Stored stored;
    for (const container::Subobject& item : subobjects) {
        uint64_t hash = mix(item.kind, item.flags, item.maxPayloadBytes, item.maxAttributeBytes, item.maxRecursionDepth,
                            item.isProcedural, ofText(asText(item.rootSignature)));
        for (const std::string* name : {&item.associated, &item.anyHit, &item.closestHit, &item.intersection})
            hash = mix(hash, ofText(*name));
        for (const std::string& name : item.exports)
            hash = mix(hash, ofText(name));
        stored.add(text("{} {}", item.name, checksum(hash)), hash);
    }
    return stored;
}

/// Without a struct's name, which is no difference.
std::string typeOf(const dxil::BufferMember& member) {
    return member.isStruct() ? "struct" + member.typeName().substr(member.structName.size()) : member.typeName();
}

class Outliner {
public:
    Outliner(const Shader& shader, OutlineScope scope) : shader_(shader), scope_(scope), metadata_(shader) {}

    Expected<std::vector<Section>> run() {
        addModuleProperties();
        addPayloadAccess();
        for (const EntryPoint& entry : shader_.entries) {
            prefix_ = shader_.isLibrary() ? entry.name + ": " : "";
            addEntryProperties(entry);
            for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
                addSignature(entry, kind);
            addViewId(entry);
            addUrb(entry);
        }
        prefix_.clear();
        addResources();
        if (scope_.hasReflection)
            addConstantBuffers();
        if (scope_.hasRootSignatures) {
            DXLENS_TRY(addRootSignature());
            DXLENS_TRY(addRecords());
        }
        std::erase_if(sections_, [](const Section& section) { return section.items.empty(); });
        std::ranges::stable_sort(sections_, {}, &Section::topic);
        return std::move(sections_);
    }

private:
    void begin(Topic topic, std::string_view title, uint32_t columns = 0, uint32_t rowStep = 1) {
        sections_.push_back({topic, titles_.take(prefix_ + std::string(title)), columns, rowStep});
        names_ = {};
    }

    void add(const std::string& name, std::string description, Area area = {}, Stored stored = {}) {
        sections_.back().items.push_back({names_.take(name), std::move(description), area, std::move(stored)});
    }

    void add(const std::vector<Item>& items) {
        for (const Item& item : items)
            add(item.name, item.description, item.area, item.stored);
    }

    void addFlags(uint64_t flags) {
        for (unsigned bit = 0; bit < 64; ++bit)
            if ((flags >> bit & 1) != 0)
                add(nameOf(static_cast<dxil::ShaderFlag>(bit)), "flag set");
    }

    void addModuleProperties() {
        begin(Topic::Properties, "Shader");
        sections_.back().stored = metadata_.ofModule();
        add("profile", shader_.profile());
        add("validator version", text("{}.{}", shader_.validatorVersion.major, shader_.validatorVersion.minor));
        add("DXIL version", text("{}.{}", shader_.dxilVersion.major, shader_.dxilVersion.minor));
        if (!shader_.module.triple.empty())
            add("target", shader_.module.triple);
        if (!shader_.module.dataLayout.empty())
            add("data layout", shader_.module.dataLayout);
        addFlags(shader_.flags);
        if (shader_.isLibrary())
            add(metadata_.otherProperties(dxil::MetadataView::named(shader_.module, "dx.entryPoints").id()));
        add(metadata_.otherLists());
    }

    void addPayloadAccess() {
        begin(Topic::Properties, "Payload access qualifiers");
        add(metadata_.payloadAccess());
    }

    void addTextAttributes(ir::FunctionId function) {
        const ir::Module& module = shader_.module;
        const ir::AttributeList& attributes = module[function ? module[function].attributes : ir::AttributesId{}];
        if (const ir::AttributeGroup* group = attributes.group(ir::AttributeGroup::kFunctionSlot))
            for (const ir::Attribute& attribute : group->attributes)
                if (attribute.kind == ir::AttributeKind::Text)
                    add(attribute.key, attribute.value.empty() ? "set" : attribute.value, {}, {attribute.value});
    }

    void addEntryProperties(const EntryPoint& entry) {
        begin(Topic::Properties, "Entry point");
        sections_.back().stored = metadata_.of(entry);
        if (shader_.isLibrary())
            addFlags(metadata_.flagsOf(entry));
        const auto addUnlessZero = [&](const std::string& name, uint32_t number) {
            if (number != 0)
                add(name, std::to_string(number));
        };
        add("stage", std::string(nameOf(entry.stage)));
        if (entry.threads[0] != 0)
            add("threads", text("{} x {} x {}", entry.threads[0], entry.threads[1], entry.threads[2]));
        if (entry.waveSize.min != 0)
            add("wave size", text("{}, {}, {}", entry.waveSize.min, entry.waveSize.max, entry.waveSize.preferred));
        addUnlessZero("payload bytes", entry.payloadBytes);
        addUnlessZero("attribute bytes", entry.attributeBytes);
        addUnlessZero("most vertices", entry.geometry.maxVertices + entry.mesh.maxVertices);
        addUnlessZero("most primitives", entry.mesh.maxPrimitives);
        addUnlessZero("input vertices", entry.tessellation.inputControlPoints + vertexCount(entry.geometry.input));
        addUnlessZero("output control points", entry.tessellation.outputControlPoints);
        if (entry.stage == Stage::Mesh)
            add("output topology", std::string(nameOf(entry.mesh.topology)));
        if (entry.stage == Stage::Geometry) {
            add("output topology", std::string(nameOf(entry.geometry.topology)));
            add("instances", std::to_string(entry.geometry.instances));
        }
        addTextAttributes(entry.function);
        add(metadata_.otherProperties(entry.record));
        if (entry.stage == Stage::Hull || entry.stage == Stage::Domain)
            add("domain", std::string(nameOf(entry.tessellation.domain)));
        if (entry.stage == Stage::Hull)
            add("tessellator", text("{}, {}, factors up to {}", nameOf(entry.tessellation.partitioning),
                                    nameOf(entry.tessellation.output), entry.tessellation.maxFactor));
    }

    static Area areaOf(const dxil::SignatureElement& element, uint32_t firstRow = 0) {
        if (!element.isAllocated())
            return {};
        return {uint64_t{dxil::kSignatureColumns} * firstRow + element.scalar(0, 0), element.cols, element.rows};
    }

    void addSignature(const EntryPoint& entry, dxil::SignatureKind kind) {
        const std::string_view title = kind == dxil::SignatureKind::Input    ? "Inputs"
                                       : kind == dxil::SignatureKind::Output ? "Outputs"
                                       : entry.stage == Stage::Mesh          ? "Primitive outputs"
                                                                             : "Patch constants";
        for (uint32_t stream = 0; stream < dxil::kMaxStreams; ++stream) {
            begin(Topic::Signatures, stream == 0 ? std::string(title) : text("{} of stream {}", title, stream),
                  dxil::kSignatureColumns);
            for (const auto [id, element] : llvm::enumerate(entry.signature(kind))) {
                if (element.stream != stream)
                    continue;
                std::string description =
                    text("{} in {}", signature::typeName(element, shader_.has(dxil::ShaderFlag::NativeLowPrecision)),
                         signature::registerName(element));
                if (element.interpolation != dxil::Interpolation::Undefined)
                    description += text(", {}", nameOf(element.interpolation));
                add(element.displayName(), description, areaOf(element), metadata_.of(entry, kind, id));
            }
        }
    }

    void addViewId(const EntryPoint& entry) {
        if (!viewid::canAnalyze(shader_))
            return;
        const viewid::State state = viewid::computeState(shader_, entry);
        for (const viewid::OutputSet& set : state.outputs) {
            begin(Topic::ViewId, "Dependencies of " + llvm::StringRef(titleOf(state, set)).lower());
            for (uint32_t scalar = 0; scalar < set.scalars.size(); ++scalar) {
                // Sorted by name, so that moving an input to another register changes nothing here.
                std::vector<std::string> sources = sourceNames(entry, set.scalars[scalar]);
                std::ranges::sort(sources);
                if (!sources.empty())
                    add(outputName(entry, set, scalar), llvm::join(sources, ", "));
            }
        }
    }

    void addUrbAttributes(const dxil::Signature& signature, uint32_t firstSlot) {
        for (const dxil::SignatureElement& element : signature)
            if (element.isAllocated() && element.stream == 0 && !urb::factorKindOf(element))
                add(element.displayName(), text("slot {}", firstSlot + element.startRow), areaOf(element, firstSlot));
    }

    void addUrb(const EntryPoint& entry) {
        if (entry.stage == Stage::Vertex || entry.stage == Stage::Domain || entry.stage == Stage::Geometry) {
            const urb::VertexLayout layout = urb::vertexLayoutOf(entry.outputs());
            begin(Topic::Urb, "URB entry of an output vertex", urb::kSlotDwords);
            add("header", counted(layout.headerSlots, "slot"), {0, uint64_t{layout.headerSlots} * urb::kSlotDwords});
            addUrbAttributes(entry.outputs(), layout.headerSlots);
        } else if (entry.stage == Stage::Hull && shader_.form != dxil::Form::Legacy) {
            const urb::StageSource source{&shader_, &entry};
            const urb::HullLayout layout = urb::analyzeChain(std::span(&source, 1)).layout.hull;
            begin(Topic::Urb, "URB entry of a patch, up to its first control point", urb::kSlotDwords);
            add("factors", std::string(nameOf(layout.domain)),
                {0, uint64_t{urb::kPatchHeaderSlots} * urb::kSlotDwords});
            addUrbAttributes(entry.patchConstants(), urb::kPatchHeaderSlots);
            addUrbAttributes(entry.outputs(), layout.controlPointBase());
            add("control point stride", counted(layout.pointAttributes, "slot"));
            add("used size", counted(layout.usedBytes(), "byte"));
            add("pushed attributes", std::to_string(layout.pushedAttributes()));
        }
    }

    void addResources() {
        begin(Topic::Resources, "Resources");
        for (const dxil::Resource& resource : shader_.resources) {
            const dxil::ResourceShape& shape = resource.shape;
            std::string description = shape.hlslName();
            if (resource.count != 1)
                description += resource.count == dxil::Resource::kUnbounded ? "[]" : text("[{}]", resource.count);
            description += " at " + resource.binding();
            if (shape.sizeBytes + shape.strideBytes != 0)
                description += text(", {} bytes", shape.sizeBytes + shape.strideBytes);
            if (shape.kind == dxil::ResourceKind::StructuredBuffer && resource.symbol)
                description += ", " + metadata_.elementLayout(resource);
            description += shape.sampleCount != 0 ? ", " + counted(shape.sampleCount, "sample") : "";
            description += shape.isReorderCoherent ? ", reordercoherent" : "";
            description += shape.hasCounter ? ", with a counter" : "";
            description += shape.isGloballyCoherent ? ", globallycoherent" : "";
            description += resource.usesAtomic64 ? ", with 64-bit atomics" : "";
            if (shape.kind >= dxil::ResourceKind::FeedbackTexture2D)
                description += shape.feedbackKind == 0 ? ", of the least mip" : ", of the mip regions used";
            add(scope_.hasReflection ? resource.displayName() : resource.binding(), description, {},
                metadata_.of(resource));
        }
    }

    void addConstantBuffers() {
        for (const dxil::ConstantBuffer& buffer : dxil::constantBuffers(shader_)) {
            begin(Topic::ConstantBuffers, "cbuffer " + buffer.name, dxil::kBufferRowBytes, dxil::kBufferRowBytes);
            for (const dxil::BufferMember& variable : buffer.variables)
                add(variable.name, text("{} at byte {}", typeOf(variable), variable.offset),
                    {variable.offset, variable.sizeBytes()});
            for (const dxil::BufferMember& variable : buffer.variables)
                addMembers(variable, variable.name, 0, variable.name);
        }
    }

    /// The members of a struct can change within a variable that stays as it is. An array's first element is enough.
    void addMembers(const dxil::BufferMember& owner, std::string path, uint32_t offset, const std::string& variable) {
        for (size_t dimension = 0; dimension < owner.dimensions.size(); ++dimension)
            path += "[0]";
        for (const dxil::BufferMember& member : owner.members) {
            const std::string name = text("{}.{}", path, member.name);
            add(name, text("{} at byte {} of {}", typeOf(member), offset + member.offset, variable));
            addMembers(member, name, offset + member.offset, variable);
        }
    }

    Error addRootSignature() {
        DXLENS_ASSIGN(const auto signature, rootsig::embeddedIn(shader_));
        if (signature)
            sections_.push_back(outlineOf(*signature));
        return Error::success();
    }

    Error addRecords() {
        if (!shader_.isLibrary())
            return Error::success();
        DXLENS_ASSIGN(const raytracing::StateObject state, raytracing::buildStateObject(shader_));
        for (const raytracing::Record& record : recordsOf(state)) {
            const raytracing::Export& owner = state.exports[record.owner];
            begin(Topic::Records, "Record of " + owner.name, raytracing::kRecordAlignment,
                  raytracing::kRecordAlignment);
            add("identifier", counted(record.layout.identifierBytes, "byte"), {0, record.layout.identifierBytes});
            for (const auto [parameter, field] : llvm::zip(parametersOf(state, owner), record.layout.fields))
                add(toHlsl(parameter), text("{} bytes at byte {}", field.size, field.offset),
                    {field.offset, field.size});
            add("stride", counted(record.layout.stride, "byte"));
        }
        begin(Topic::Records, "Subobjects");
        DXLENS_ASSIGN(container::RuntimeData data, within(shader_.path, container::runtimeDataOf(shader_.container)));
        sections_.back().stored = storedSubobjects(std::move(data.subobjects));
        for (const raytracing::Subobject& subobject : state.subobjects)
            add(subobject.name, toHlsl(subobject));
        return Error::success();
    }

    const Shader& shader_;
    OutlineScope scope_;
    StoredMetadata metadata_;
    std::string prefix_;
    std::vector<Section> sections_;
    UniqueNames titles_;
    UniqueNames names_;
};

}  // namespace

void Stored::add(const std::string& field, uint64_t fieldHash) {
    spelling += (spelling.empty() ? "" : ", ") + field;
    hash = mix(hash, fieldHash);
}

std::string_view nameOf(Topic topic) {
    static constexpr std::string_view kNames[] = {"properties", "signatures",    "resources", "constant_buffers",
                                                  "view_id",    "records",       "urb",       "globals",
                                                  "parts",      "undecoded_code"};
    return kNames[static_cast<size_t>(topic)];
}

Expected<std::vector<Section>> outlineOf(const Shader& shader, OutlineScope scope) {
    return Outliner(shader, scope).run();
}

Section derivedOutlineOf(const Shader& shader) {
    Section section{Topic::Properties, "Derived metadata"};
    section.items = StoredMetadata(shader).derivedFacts();
    UniqueNames names;
    for (Item& item : section.items)
        item.name = names.take(item.name);
    return section;
}

Section outlineOf(const rootsig::RootSignature& signature) {
    Section section{Topic::Resources, "Root signature"};
    section.items.push_back({"version", std::string(nameOf(signature.version))});
    section.stored.hash = ofText(asText(rootsig::writeRootSignature(signature)));
    UniqueNames names;
    const std::string lines = toHlsl(signature);
    for (const llvm::StringRef line : llvm::split(lines, '\n'))
        if (!line.empty())
            section.items.push_back({names.take(line.rtrim(", ").str()), text("item {}", section.items.size())});
    return section;
}

bool hasReflection(const Shader& shader) {
    // A stripped library keeps the annotations of its functions.
    const auto annotatesStructs = [&](ir::MetadataId list) {
        return dxil::MetadataView(shader.module, list)[0].integer() == 0U;
    };
    return std::ranges::none_of(shader.resources,
                                [](const dxil::Resource& resource) { return resource.name.empty(); }) &&
           (shader.container.find("STAT") ||
            llvm::any_of(shader.module.metadata.find("dx.typeAnnotations"), annotatesStructs));
}

}  // namespace dxlens::diff
