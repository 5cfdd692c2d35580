#include "core/dxil/metadata_reader.h"

#include "core/ir/pointers.h"

namespace dxlens::dxil {
namespace {

constexpr size_t kMaxElements = 256;

/// Reads the numbers of one record, and remembers the first that is missing or out of range.
class Fields {
public:
    explicit Fields(MetadataView record) : record_(record) {}

    uint32_t number(size_t index, std::string_view name, uint32_t largest = ~0U) {
        return checked(record_[index], name, largest);
    }
    template <class Enum>
    Enum enumerator(size_t index, std::string_view name, Enum last) {
        return static_cast<Enum>(number(index, name, static_cast<uint32_t>(last)));
    }
    /// 0 if the tag is absent from the list in the record's last operand.
    uint32_t tagged(uint32_t tag, std::string_view name, uint32_t largest = ~0U) {
        const MetadataView value = record_[record_.size() - 1].tagged(tag);
        return value.isNull() ? 0 : checked(value, name, largest);
    }
    Error result() const { return fault_.empty() ? Error::success() : failureFromText(fault_); }

private:
    uint32_t checked(MetadataView field, std::string_view name, uint32_t largest) {
        if (field.integer() && field.u32() <= largest)
            return field.u32();
        if (fault_.empty())
            fault_ =
                field.integer() ? text("{} is not a valid {}", field.u32(), name) : text("the {} is missing", name);
        return 0;
    }

    MetadataView record_;
    std::string fault_;
};

/// As in DXC, an element's position counts and its stored ID does not.
Expected<SignatureElement> readElement(MetadataView record) {
    constexpr uint32_t kNoColumn = 0xFF;
    Fields fields(record);
    SignatureElement element{
        .semantic = std::string(record[1].string().value_or("")),
        .type = fields.enumerator(2, "component type", ComponentType::PackedU8x32),
        .kind = fields.enumerator(3, "semantic kind", SemanticKind::StartInstanceLocation),
        .interpolation = fields.enumerator(5, "interpolation mode", Interpolation::Invalid),
        .rows = fields.number(6, "row count", kSignatureRows),
        .cols = fields.number(7, "column count", kSignatureColumns),
        .startRow = static_cast<int32_t>(fields.number(8, "start row")),
        .startCol = static_cast<int8_t>(fields.number(9, "start column", kNoColumn)),
        .stream = fields.tagged(0, "stream", kMaxStreams - 1),
        .dynamicMask = static_cast<uint8_t>(fields.tagged(2, "dynamic-index mask", 0xF)),
        .usageMask = static_cast<uint8_t>(fields.tagged(3, "usage mask", 0xF)),
    };
    DXLENS_TRY(fields.result());
    for (size_t row = 0; row < record[4].size(); ++row)
        (row < element.rows ? element.indices : element.surplusIndices).push_back(record[4][row].u32());
    if (element.indices.empty() && element.kind != SemanticKind::Arbitrary)
        element.indices = {0};
    if (element.rows == 0 || element.cols == 0 || element.indices.size() != element.rows)
        return failure("{} has {} by {} components and {} semantic indices", element.semantic, element.rows,
                       element.cols, element.indices.size());
    // Either coordinate can say that there is no register: Mesa writes row -1 and column 0.
    if (element.startRow == -1 || element.startCol == -1) {
        element.startRow = element.startCol = -1;
        return element;
    }
    const bool isInside = element.startRow >= 0 && element.startCol >= 0 &&
                          element.startRow + element.rows <= kSignatureRows &&
                          element.startCol + element.cols <= kSignatureColumns;
    if (!isInside)
        return failure("{} at row {}, column {} lies outside the 32 by 4 registers", element.semantic, element.startRow,
                       element.startCol);
    return element;
}

Error readSignatures(MetadataView lists, EntryPoint& entry) {
    for (const SignatureKind kind : kSignatureKinds) {
        const MetadataView list = lists[static_cast<size_t>(kind)];
        if (list.size() > kMaxElements)
            return failure("the {} signature has {} elements", nameOf(kind), list.size());
        for (size_t position = 0; position < list.size(); ++position) {
            Expected<SignatureElement> element = readElement(list[position]);
            if (!element)
                return within(text("{} element {}", nameOf(kind), position), element.takeError());
            entry.signature(kind).push_back(std::move(*element));
        }
    }
    return Error::success();
}

ir::FunctionId definedFunction(const ir::Module& module, MetadataView field) {
    const ir::FunctionId function = module.asFunction(field.value());
    return function && module[function].isDefined() ? function : ir::FunctionId{};
}

std::array<uint32_t, 3> threeNumbers(MetadataView list) {
    return {list[0].u32(), list[1].u32(), list[2].u32()};
}

Error readHullState(const ir::Module& module, MetadataView record, TessellationState& state) {
    Fields fields(record);
    state = {.patchConstantFunction = definedFunction(module, record[0]),
             .inputControlPoints = fields.number(1, "input control point count", kMaxControlPoints),
             .outputControlPoints = fields.number(2, "output control point count", kMaxControlPoints),
             .domain = fields.enumerator(3, "tessellation domain", TessDomain::Quad),
             .partitioning = fields.enumerator(4, "partitioning", TessPartitioning::FractionalEven),
             .output = fields.enumerator(5, "output primitive", TessOutput::TriangleCcw),
             .maxFactor = static_cast<float>(module.floatOf(record[6].value()).value_or(64))};
    DXLENS_TRY(fields.result());
    return state.patchConstantFunction ? Error::success() : failure("its patch-constant function is not defined");
}

Error readStageState(const ir::Module& module, MetadataView properties, EntryPoint& entry) {
    switch (entry.stage) {
    case Stage::Hull: return readHullState(module, properties.tagged(kHullTag), entry.tessellation);
    case Stage::Domain: {
        Fields fields(properties.tagged(kDomainTag));
        entry.tessellation.domain = fields.enumerator(0, "tessellation domain", TessDomain::Quad);
        entry.tessellation.inputControlPoints = fields.number(1, "control point count", kMaxControlPoints);
        return fields.result();
    }
    case Stage::Geometry: {
        Fields fields(properties.tagged(kGeometryTag));
        entry.geometry = {.input = fields.enumerator(0, "input primitive", InputPrimitive::Patch32),
                          .maxVertices = fields.number(1, "vertex limit", 0xFFFF),
                          .activeStreams = fields.number(2, "stream mask", 0xF),
                          .topology = fields.enumerator(3, "output topology", OutputTopology::TriangleStrip),
                          .instances = fields.number(4, "instance count")};
        return fields.result();
    }
    case Stage::Mesh: {
        Fields fields(properties.tagged(kMeshTag));
        entry.threads = threeNumbers(properties.tagged(kMeshTag)[0]);
        entry.mesh = {.maxVertices = fields.number(1, "vertex limit", 0xFFFF),
                      .maxPrimitives = fields.number(2, "primitive limit", 0xFFFF),
                      .topology = fields.enumerator(3, "output topology", MeshTopology::Triangle)};
        entry.payloadBytes = fields.number(4, "payload size");
        return fields.result();
    }
    case Stage::Amplification:
        entry.threads = threeNumbers(properties.tagged(kAmplificationTag)[0]);
        entry.payloadBytes = properties.tagged(kAmplificationTag)[1].u32();
        return Error::success();
    default:
        entry.threads = threeNumbers(properties.tagged(kThreadsTag));
        entry.payloadBytes = properties.tagged(kPayloadBytesTag).u32();
        entry.attributeBytes = properties.tagged(kAttributeBytesTag).u32();
        return Error::success();
    }
}

/// From the HLSL type, such as `[4 x class.Texture2D<float3>]*`, whose first member is the element.
uint32_t componentCountOf(const ir::Module& module, ir::ValueId symbol) {
    const ir::Type* type = &module.typeOf(symbol);
    while (type->isPointer() || type->isArray())
        type = &module[type->element];
    while (type->isStruct() && !type->members.empty())
        type = &module[type->members.front()];
    return type->isVector() || type->isArray() ? static_cast<uint32_t>(std::min<uint64_t>(type->count, 4)) : 1;
}

void readViewShape(const ir::Module& module, Fields& fields, Resource& resource) {
    ResourceShape& shape = resource.shape;
    shape.kind = fields.enumerator(6, "resource kind", ResourceKind::FeedbackTexture2DArray);
    if (shape.resourceClass == ResourceClass::Srv) {
        shape.sampleCount = fields.number(7, "sample count");
    } else {
        shape.isGloballyCoherent = fields.number(7, "coherence flag") != 0;
        shape.hasCounter = fields.number(8, "counter flag") != 0;
        shape.isRasterizerOrdered = fields.number(9, "ordering flag") != 0;
    }
    shape.elementType =
        static_cast<ComponentType>(fields.tagged(0, "element type", static_cast<uint32_t>(ComponentType::PackedU8x32)));
    shape.strideBytes = fields.tagged(1, "stride");
    shape.feedbackKind = fields.tagged(2, "feedback kind");
    resource.usesAtomic64 = fields.tagged(3, "atomic flag") != 0;
    shape.isReorderCoherent = fields.tagged(4, "coherence flag") != 0;
    if (shape.kind <= ResourceKind::TypedBuffer && resource.symbol)
        shape.componentCount = componentCountOf(module, resource.symbol);
}

Expected<Resource> readResource(const ir::Module& module, MetadataView record, ResourceClass resourceClass) {
    Fields fields(record);
    Resource resource{.shape{.resourceClass = resourceClass},
                      .id = fields.number(0, "ID"),
                      .name = std::string(record[2].string().value_or("")),
                      .space = fields.number(3, "space"),
                      .lowerBound = fields.number(4, "register"),
                      .count = fields.number(5, "range size"),
                      .symbol = record[1].value(),
                      .record = record.id()};
    const ir::ValueId base = resource.symbol ? ir::baseOf(module, resource.symbol) : ir::ValueId{};
    if (base && module[base].kind == ir::ValueKind::Global)
        resource.global = base;

    if (resourceClass == ResourceClass::Cbv) {
        // Offline-linked libraries keep a tbuffer among the constant buffers, with tag 0.
        resource.shape.kind = fields.tagged(0, "tbuffer flag") != 0 ? ResourceKind::TBuffer : ResourceKind::CBuffer;
        resource.shape.sizeBytes = fields.number(6, "size");
    } else if (resourceClass == ResourceClass::Sampler) {
        resource.shape.kind = ResourceKind::Sampler;
        resource.shape.samplerKind = fields.enumerator(6, "sampler kind", SamplerKind::Mono);
    } else {
        readViewShape(module, fields, resource);
    }
    DXLENS_TRY(fields.result());
    return resource;
}

}  // namespace

Expected<std::vector<Resource>> readResources(const ir::Module& module) {
    using enum ResourceClass;
    const MetadataView lists = MetadataView::named(module, "dx.resources");
    std::vector<Resource> resources;
    for (const ResourceClass resourceClass : {Srv, Uav, Cbv, Sampler}) {
        const MetadataView list = lists[static_cast<size_t>(resourceClass)];
        for (size_t position = 0; position < list.size(); ++position) {
            Expected<Resource> resource = readResource(module, list[position], resourceClass);
            if (!resource)
                return within(text("{} {} of dx.resources", nameOf(resourceClass), position), resource.takeError());
            if (resource->id != position)
                return failure("{} {} of dx.resources has ID {}", nameOf(resourceClass), position, resource->id);
            resources.push_back(std::move(*resource));
        }
    }
    return resources;
}

Expected<EntryPoint> readEntryPoint(const ir::Module& module, MetadataView record, Stage stage) {
    const std::string_view symbolName = record[1].string().value_or("");
    const MetadataView properties = record[4];
    EntryPoint entry{.name = std::string(unmangled(symbolName)),
                     .symbolName = std::string(symbolName),
                     .stage = stage,
                     .function = definedFunction(module, record[0]),
                     .record = record.id()};
    const auto located = [&](Error error) { return within(text("entry point {}", entry.name), std::move(error)); };
    if (stage == Stage::Library) {
        const uint32_t number = properties.tagged(kStageTag).u32(~0U);
        if (number > static_cast<uint32_t>(Stage::Node) || number == static_cast<uint32_t>(Stage::Library))
            return located(failure("it does not say which kind of shader it is"));
        entry.stage = static_cast<Stage>(number);
    }
    if (!entry.function && (entry.stage != Stage::Hull || !record[0].isNull()))
        return located(failure("its function is not defined"));
    if (Error error = readSignatures(record[2], entry))
        return located(std::move(error));
    if (Error error = readStageState(module, properties, entry))
        return located(std::move(error));
    const MetadataView range = properties.tagged(kWaveSizeRangeTag);
    const auto [min, max, preferred] = threeNumbers(range.isNull() ? properties.tagged(kWaveSizeTag) : range);
    entry.waveSize = {min, max, preferred};
    return entry;
}

}  // namespace dxlens::dxil
