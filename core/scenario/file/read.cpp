#include "core/scenario/file.h"
#include "core/scenario/json_numbers.h"
#include "core/scenario/limits.h"
#include "core/scenario/spelling.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "core/viewid/storage.h"

#include <bit>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>

namespace dxlens::scenario {
namespace {

using raytracing::TableKind;

constexpr uint32_t kAny = ~0U;
constexpr uint32_t kMax24Bits = (1U << 24) - 1;

/// Sides that are left out at the end are 1.
Extent readExtent(const JsonField& field, uint32_t least, uint32_t most, size_t sideCount = 3) {
    Extent extent = {1, 1, 1};
    const std::vector<JsonField> sides = field.items(sideCount);
    if (sides.empty())
        field.fail(text("must be a list of {} whole numbers", sideCount));
    for (size_t axis = 0; axis < sides.size(); ++axis)
        extent[axis] = sides[axis].integer(least, most);
    return extent;
}

/// The groups or rays along each axis, which may be 0.
Extent readLaunchSize(const JsonField& field, uint32_t mostOnAxis, uint32_t mostInAll, std::string_view things) {
    const Extent size = readExtent(field, 0, mostOnAxis);
    // The product can pass 64 bits.
    if (static_cast<double>(size[0]) * size[1] * size[2] > mostInAll)
        field.fail(text("launches more than {} {}; launch fewer", mostInAll, things));
    return size;
}

std::vector<float> readFloats(const JsonField& field, size_t multiple) {
    const Values values = valuesIn(field, ScalarType::F32);
    if (values.size() % multiple != 0)
        field.fail(text("has {}, which is no multiple of {}", counted(values.size(), "number"), multiple));
    std::vector<float> floats;
    for (size_t index = 0; index < values.size(); ++index)
        floats.push_back(static_cast<float>(toDouble(values.at(index))));
    return floats;
}

void checkShape(const Texture& texture, const JsonField& size) {
    using enum Dimension;
    const Dimension dimension = texture.dimension;
    const auto [width, height, depth] = texture.size;
    if ((dimension == D1 || dimension == D1Array) && height != 1)
        size.fail("must have a height of 1 for this dimension");
    if ((dimension == D1 || dimension == D2 || dimension == D2Multisampled) && depth != 1)
        size.fail("must end in 1 for this dimension");
    if ((dimension == Cube && depth != 6) || (dimension >= Cube && (width != height || depth % 6 != 0)))
        size.fail("must be square, with 6 layers for each cube");
}

Sampler readSampler(const JsonField& field) {
    Sampler sampler;
    sampler.isLinear = field["filter"] && field["filter"].choice<bool>(spelling::kFilters);
    sampler.wraps = field["address"] && field["address"].choice<bool>(spelling::kAddressModes);
    if (field["compare"])
        sampler.compare = field["compare"].choice<Compare>(spelling::kCompares);
    return sampler;
}

Geometry readGeometry(const JsonField& field) {
    const bool isBoxes = static_cast<bool>(field["aabbs"]);
    if (isBoxes == static_cast<bool>(field["triangles"]))
        field.fail("must have either triangles or aabbs");
    return {.isBoxes = isBoxes,
            .coordinates = isBoxes ? readFloats(field["aabbs"], 6) : readFloats(field["triangles"], 9),
            .isOpaque = field["opaque"].flag(true)};
}

Instance readInstance(const JsonField& field) {
    Instance instance{.id = field["id"].integerOr(0, 0, kMax24Bits),
                      .mask = field["mask"].integerOr(255, 0, 255),
                      .hitGroupOffset = field["hit_group_offset"].integerOr(0, 0, kMax24Bits)};
    for (const JsonField& geometry : field["geometries"].items(kMaxGeometries)) {
        instance.geometries.push_back(readGeometry(geometry));
        if (instance.geometries.back().isBoxes != instance.geometries.front().isBoxes)
            geometry.fail("mixes triangles and boxes in one instance; give each kind an instance of its own");
    }
    if (instance.geometries.empty())
        field["geometries"].fail("must list at least one geometry");
    for (const JsonField& flag : field["flags"].items())
        instance.flags |= 1U << flag.choice<uint32_t>(spelling::kInstanceFlags);
    if (instance.has(InstanceFlag::ForceOpaque) && instance.has(InstanceFlag::ForceNonOpaque))
        field["flags"].fail("has both force_opaque and force_non_opaque; keep one");
    if (const JsonField transform = field["transform"]) {
        const std::vector<float> numbers = readFloats(transform, 1);
        if (numbers.size() == instance.transform.size())
            std::ranges::copy(numbers, instance.transform.begin());
        else
            transform.fail("must have 12 numbers: 3 rows of 4");
    }
    return instance;
}

std::optional<Register> parseRegister(llvm::StringRef rest) {
    Register place;
    const size_t letter = llvm::StringRef("tubs").find(rest.take_front());
    rest = rest.substr(1);
    if (letter == llvm::StringRef::npos || rest.consumeInteger(10, place.index))
        return std::nullopt;
    place.resourceClass = static_cast<dxil::ResourceClass>(letter);
    if (rest.empty())
        return place;
    const bool hasComma = rest.consume_front(",");
    rest = rest.ltrim();
    if (!hasComma || !rest.consume_front("space") || rest.getAsInteger(10, place.space))
        return std::nullopt;
    return place;
}

void readTopology(const JsonField& field, Draw& draw) {
    const std::string word = field.string();
    llvm::StringRef rest = word;
    if (!rest.consume_front("patch")) {
        draw.topology = field.choice<Topology>(spelling::kTopologies);
        return;
    }
    draw.topology = Topology::Patches;
    if (rest.getAsInteger(10, draw.controlPoints) || draw.controlPoints < 1 ||
        draw.controlPoints > dxil::kMaxControlPoints)
        field.fail("must be patch1 to patch32 for a patch list");
}

Attribute readAttribute(const JsonField& field) {
    Attribute attribute;
    for (const JsonField& vertex : field.items(kMaxListedVertices)) {
        std::vector<Number>& components = attribute.emplace_back();
        for (const JsonField& component : vertex.items(4))
            components.push_back(numberIn(component));
        if (components.empty())
            vertex.fail("must list 1 to 4 components");
    }
    return attribute;
}

Mesh readMesh(const JsonField& field, const std::string& folder) {
    if (!field["file"])
        return {field["shape"].choice<Shape>(spelling::kShapes),
                field["detail"].integerOr(Mesh().detail, 1, kMaxMeshDetail)};
    if (field["shape"])
        field.fail("has both a file and a shape; keep one");
    return {.file = field["file"].path(folder)};
}

Format readFormat(const JsonField& field) {
    const std::string word = field.string();
    const auto* dxgi = llvm::find_if(spelling::kDxgiFormats, [&](std::string_view name) {
        return equalsIgnoringCase(word, name) || equalsIgnoringCase(word, text("DXGI_FORMAT_{}", name));
    });
    // A 64-bit texel is that format to D3D12, but its numbers are listed otherwise.
    const auto format = static_cast<Format>(dxgi - spelling::kDxgiFormats);
    return dxgi != std::end(spelling::kDxgiFormats) && format != Format::R64U
               ? format
               : field.choice<Format>(spelling::kFormats);
}

Texture readImageReference(const JsonField& field, const std::string& folder) {
    for (const std::string_view key : {"data", "pattern", "dimension", "size", "mips"})
        if (field[key])
            field[key].fail("comes from the texture's file; leave it out");
    Texture texture{.file = field["file"].path(folder), .fileFormat = field["format"].stringOr("")};
    if (const auto* own = llvm::find(spelling::kFormats, texture.fileFormat); own != std::end(spelling::kFormats))
        texture.fileFormat = spelling::kDxgiFormats[own - spelling::kFormats];
    return texture;
}

Draw readDraw(const JsonField& field, const std::string& folder) {
    const Extent target = readExtent(field["target"], 1, kMaxSide, 2);
    Draw draw{.views = field["views"].integerOr(1, 1, viewid::kMaxViews),
              .layers = field["layers"].integerOr(1, 1, kMaxLayersOfView),
              .target = {target[0], target[1]},
              .testsDepth = field["depth_test"].flag(false)};
    if (field["cull"])
        draw.cull = field["cull"].choice<Cull>(spelling::kCulls);
    if (field["blend"])
        draw.blend = field["blend"].choice<Blend>(spelling::kBlends);
    if (field["groups"]) {
        draw.groups = readLaunchSize(field["groups"], kMaxGroupsOnAxis, kMaxMeshGroups, "groups");
        return draw;
    }
    readTopology(field["topology"], draw);
    if (field["mesh"])
        draw.mesh = readMesh(field["mesh"], folder);
    for (const JsonField& index : field["indices"].items(kMaxListedVertices))
        draw.indices.push_back(index.integer(0, kMaxVertices - 1));
    if (field["count"] || (!draw.mesh && draw.indices.empty()))
        draw.count = field["count"].integer(0, kMaxVertices);
    draw.instances = field["instances"].integerOr(1, 0, kMaxVertices);
    for (const JsonField& semantic : field["per_instance"].items(kMaxKeys))
        draw.perInstance.insert(attributeKey(semantic.string()));
    for (const auto& [semantic, attribute] : field["vertices"].members())
        draw.vertices[attributeKey(semantic)] = readAttribute(attribute);
    return draw;
}

GraphLaunch readGraph(const JsonField& field) {
    GraphLaunch graph{.entry = field["entry"].string()};
    if (field["type"])
        graph.type = field["type"].choice<ScalarType>(spelling::kTypes);
    for (const JsonField& record : field["records"].requiredList().items(kMaxEntryRecords))
        graph.records.push_back(valuesIn(record, graph.type).bytes);
    return graph;
}

Expectation readExpectation(const JsonField& field) {
    Expectation expectation;
    if (field["data"])
        expectation.data = numbersIn(field["data"]);
    if (field["tolerance"])
        expectation.tolerance = toDouble(numberIn(field["tolerance"]));
    if (!(expectation.tolerance >= 0))
        field["tolerance"].fail("must not be negative");
    if (field["counter"])
        expectation.counter = field["counter"].integer(0, kAny);
    return expectation;
}

/// Reads the parts that refer to the resources, or count against their budget.
class Reader {
public:
    explicit Reader(std::string folder) : folder_(std::move(folder)) {}

    Scenario read(const JsonField& file) {
        if (file["description"])
            scenario_.description = file["description"].string();
        readShaders(file["shaders"]);
        for (const auto& [name, resource] : file["resources"].members())
            scenario_.resources[name] = readResource(resource);
        readBindings(file);
        readApplication(file["state_object"]);
        readWork(file);
        for (const auto& [name, expectation] : file["expect"].members()) {
            if (!scenario_.find<Buffer>(name) && !scenario_.find<Texture>(name) && !name.starts_with(kTargetPrefix) &&
                name != kDepthTarget)
                expectation.fail("is no buffer, texture or colour target of this scenario");
            scenario_.expectations[name] = readExpectation(expectation);
        }
        for (const auto& [name, expectation] : file["outdated_expect"].members())
            scenario_.outdatedExpectations[name] = readExpectation(expectation);
        return std::move(scenario_);
    }

private:
    void readShaders(const JsonField& field) {
        for (const JsonField& shader : field.items(kMaxShaders))
            scenario_.shaders.push_back(pathFrom(folder_, shader.string()));
        if (scenario_.shaders.empty())
            field.fail("must list at least one compiled shader");
    }

    bool reserve(const JsonField& field, uint64_t bytes) {
        bytes_ += bytes;
        if (bytes_ > kMemoryLimit.bytes)
            field.fail(text("takes the resources past {}; make them smaller", kMemoryLimit.label));
        return bytes_ <= kMemoryLimit.bytes;
    }

    Buffer readBuffer(const JsonField& field) {
        const auto type =
            field["file"] && !field["type"] ? ScalarType::Mixed : field["type"].choice<ScalarType>(spelling::kTypes);
        if (!field["data"] && !field["count"] && !field["file"])
            field.fail("must have data, a file, or a count of zeros");
        Buffer buffer{.data = field["data"] ? valuesIn(field["data"], type) : Values{type}};
        if (field["file"] && field["data"])
            field.fail("has both data and a file; keep one");
        else if (Error error = field["file"] && bytes_ <= kMemoryLimit.bytes
                                   ? fillFromFile(buffer, field["file"].path(folder_))
                                   : Error::success())
            field["file"].fail(text("cannot be used: {}", messageOf(std::move(error))));
        const auto listedCount = static_cast<uint32_t>(buffer.data.size());
        const uint64_t bytes = uint64_t{field["count"].integerOr(listedCount, listedCount, kAny)} * bytesOf(type);
        if (reserve(field, bytes))
            buffer.data.bytes.resize(bytes);
        if (field["counter"])
            buffer.counter = field["counter"].integer(0, kAny);
        return buffer;
    }

    Texture readTexture(const JsonField& field) {
        if (field["file"])
            return readImageReference(field, folder_);
        Texture texture{.dimension = field["dimension"].choice<Dimension>(spelling::kDimensions),
                        .format = readFormat(field["format"]),
                        .size = readExtent(field["size"], 1, kMaxSide)};
        checkShape(texture, field["size"]);
        const uint32_t depth = texture.dimension == Dimension::D3 ? texture.size[2] : 1;
        const uint32_t mostMips = std::bit_width(std::max({texture.size[0], texture.size[1], depth}));
        texture.mips = field["mips"].integerOr(1, 1, texture.isMultisampled() ? 1 : mostMips);
        reserve(field, texture.byteCount());
        if (field["pattern"])
            texture.pattern = field["pattern"].choice<Pattern>(spelling::kPatterns);
        if (const JsonField data = field["data"]) {
            texture.data = valuesIn(data, scalarOf(texture.format));
            if (texture.data.size() != texture.valueCount())
                data.fail(text("has {}, and the texture holds {}", counted(texture.data.size(), "number"),
                               texture.valueCount()));
        }
        if (texture.isMultisampled() && (field["data"] || field["pattern"]))
            field.fail("is multisampled, and can only start as zeros");
        return texture;
    }

    Scene readScene(const JsonField& field) {
        Scene scene;
        for (const JsonField& instance : field["instances"].items(kMaxGeometries)) {
            geometries_ += scene.instances.emplace_back(readInstance(instance)).geometries.size();
            if (geometries_ > kMaxGeometries) {
                instance.fail(text("takes the scenes past {} geometries; merge some, or list fewer", kMaxGeometries));
                break;
            }
        }
        return scene;
    }

    Resource readResource(const JsonField& field) {
        const std::string_view kind = spelling::kKinds[field["kind"].choice<size_t>(spelling::kKinds)];
        if (kind == "buffer")
            return readBuffer(field);
        if (kind == "texture")
            return readTexture(field);
        if (kind == "sampler")
            return readSampler(field);
        return readScene(field);
    }

    View readView(const JsonField& field, bool wantsSampler) const {
        View view = field.isText() ? View{field.string()}
                                   : View{field["resource"].string(), field["offset"].integerOr(0, 0, kAny)};
        const auto* buffer = scenario_.find<Buffer>(view.resource);
        const size_t bytes = buffer ? buffer->data.bytes.size() : 0;
        if (!scenario_.resources.contains(view.resource))
            field.fail(text("names '{}', which is not among the resources", view.resource));
        if (wantsSampler != (scenario_.find<Sampler>(view.resource) != nullptr))
            field.fail(text("takes {} sampler, and names '{}'", wantsSampler ? "a" : "no", view.resource));
        if (view.offset > bytes)
            field.fail(text("starts at byte {}, and '{}' has {} to view", view.offset, view.resource, bytes));
        return view;
    }

    void readBindings(const JsonField& file) {
        for (const auto& [name, view] : file["bind"].members()) {
            const std::optional<Register> place = parseRegister(name);
            if (!place)
                view.fail("is no register; write one like t3 or u0,space1");
            else if (scenario_.bindings.contains(*place))
                view.fail("is a register that is bound already, in another spelling; keep one of the two");
            else
                scenario_.bindings[*place] = readView(view, place->resourceClass == dxil::ResourceClass::Sampler);
        }
        for (const JsonField& view : file["heap"].items(kMaxDescriptors))
            scenario_.heap.push_back(view ? readView(view, false) : View());
        for (const JsonField& view : file["sampler_heap"].items(kMaxDescriptors - scenario_.heap.size()))
            scenario_.samplerHeap.push_back(view ? readView(view, true) : View());
    }

    void readApplication(const JsonField& field) {
        if (!field)
            return;
        const std::string json = field.handOn();
        if (json.size() > kStateObjectLimit.bytes)
            return field.fail(text("takes more than {}; declare fewer subobjects", kStateObjectLimit.label));
        auto application = raytracing::parseApplicationState(json, folder_);
        if (application)
            scenario_.application = std::move(*application);
        else
            field.fail(text("is wrong: {}", messageOf(application.takeError())));
    }

    Argument readArgument(const JsonField& field) const {
        if (field["view"])
            return readView(field["view"], false);
        if (field["table"])
            return TableStart{field["table"].integer(0, kMax24Bits)};
        if (!field["constants"])
            field.fail("must have constants, a view or a table");
        const auto type = field["type"] ? field["type"].choice<ScalarType>(spelling::kTypes) : ScalarType::U32;
        return valuesIn(field["constants"], type);
    }

    Record readRecord(const JsonField& field) const {
        Record record{.name = field["export"].string()};
        for (const JsonField& argument : field["args"].items(kMaxArguments))
            record.arguments.push_back(readArgument(argument));
        return record;
    }

    Trace readTrace(const JsonField& field) const {
        Trace trace{.size = readLaunchSize(field["size"], kMaxLaunchSize, kMaxLaunchSize, "rays")};
        for (const TableKind kind : raytracing::kTableKinds) {
            const std::string_view name = raytracing::nameOf(kind);
            Table& table = trace.table(kind);
            if (field["strides"] && field["strides"][name])
                table.stride = field["strides"][name].integer(0, raytracing::kMaxRecordBytes);
            if (kind == TableKind::RayGeneration) {
                table.records = {readRecord(field[name])};
                continue;
            }
            for (const JsonField& record : field[name].items(kMaxRecordsInTable))
                table.records.push_back(record ? readRecord(record) : Record());
        }
        return trace;
    }

    void readWork(const JsonField& file) {
        const JsonField work[] = {file["dispatch"], file["draw"], file["trace"], file["graph"]};
        if (std::ranges::count_if(work, [](const JsonField& field) { return static_cast<bool>(field); }) != 1)
            file.fail("must have exactly one of dispatch, draw, trace and graph");
        else if (file["dispatch"])
            scenario_.work = Dispatch{readLaunchSize(file["dispatch"], kMaxGroupsOnAxis, kMaxLaunchSize, "groups")};
        else if (file["draw"])
            scenario_.work = readDraw(file["draw"], folder_);
        else if (file["graph"])
            scenario_.work = readGraph(file["graph"]);
        else
            scenario_.work = readTrace(file["trace"]);
    }

    std::string folder_;
    Scenario scenario_;
    uint64_t bytes_ = 0;
    size_t geometries_ = 0;
};

/// 0 for a file that is missing, which whoever opens it reports.
uint64_t sizeOfFile(const std::string& path) {
    uint64_t bytes = 0;
    return llvm::sys::fs::file_size(path, bytes) ? 0 : bytes;
}

Error checkFileSize(uint64_t bytes) {
    if (bytes <= kScenarioFileLimit.bytes)
        return Error::success();
    return failure(
        "the file has {} bytes, and the limit is {}; use `file`, `count`, `pattern` or `mesh` in place of long lists",
        bytes, kScenarioFileLimit.label);
}

Error checkShaderSizes(const Scenario& scenario) {
    uint64_t bytes = 0;
    for (size_t index = 0; index < scenario.shaders.size(); ++index) {
        bytes += sizeOfFile(scenario.shaders[index]);
        if (bytes > kShaderFilesLimit.bytes) {
            return failure("shaders[{}] takes the shaders past {}; list fewer, or strip their debug information", index,
                           kShaderFilesLimit.label);
        }
    }
    return Error::success();
}

}  // namespace

Error fillFromFile(Buffer& buffer, const std::string& path) {
    DXLENS_ASSIGN(ByteBuffer bytes, readFile(path));
    if (bytes.size() % bytesOf(buffer.data.type) != 0)
        return failure("{}: its {} bytes are no whole number of values of {} bytes; give the buffer another `type`",
                       path, bytes.size(), bytesOf(buffer.data.type));
    buffer.data.bytes = std::move(bytes);
    buffer.file = path;
    return Error::success();
}

Expected<Scenario> parseScenario(std::string_view json, const std::string& folder,
                                 std::vector<std::string>* ignoredKeys) {
    constexpr JsonFormat kFormat = {"a scenario", kFileVersion, {kMaxNesting, kMaxKeys, kMaxKeyBytes, "expect"}};
    Scenario scenario;
    DXLENS_ASSIGN(
        const std::vector<IgnoredKey> ignored,
        JsonField::readDocument(json, kFormat, [&](const JsonField& file) { scenario = Reader(folder).read(file); }));
    if (ignoredKeys) {
        ignoredKeys->clear();
        for (const IgnoredKey& key : ignored)
            ignoredKeys->push_back(key.sentence);
    }
    return scenario;
}

Expected<Scenario> loadScenario(const std::string& path, std::vector<std::string>* ignoredKeys) {
    DXLENS_TRY(within(path, checkFileSize(sizeOfFile(path))));
    DXLENS_ASSIGN(const std::string json, readTextFile(path));
    // A pipe has no size until it is read.
    DXLENS_TRY(within(path, checkFileSize(json.size())));
    DXLENS_ASSIGN(Scenario scenario, within(path, parseScenario(json, folderOf(path), ignoredKeys)));
    DXLENS_TRY(within(path, checkShaderSizes(scenario)));
    return scenario;
}

}  // namespace dxlens::scenario
