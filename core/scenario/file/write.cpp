#include "core/scenario/file.h"
#include "core/scenario/json_numbers.h"
#include "core/scenario/spelling.h"
#include "core/support/files.h"
#include "core/support/paths.h"

#include <cmath>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::scenario {
namespace {

constexpr size_t kLineWidth = 120;
/// Up to this many zeros at the end of a buffer are listed, so that they can be edited.
constexpr size_t kMaxTrailingZeros = 256;

template <class Enum>
std::string_view spell(std::span<const std::string_view> words, Enum value) {
    return words[static_cast<size_t>(value)];
}

/// 0.1 in place of 0.10000000149011612, which reads back as the same float.
Json shortJson(Number number, ScalarType type) {
    return toJson(*parseNumber(toText(number, type)));
}

Json writeFirst(const Values& values, size_t count) {
    Json list = Json::array();
    for (size_t index = 0; index < count; ++index)
        list.push_back(shortJson(values.at(index), values.type));
    return list;
}

Json write(const Values& values) {
    return writeFirst(values, values.size());
}

size_t countBeforeTrailingZeros(const Values& values) {
    // A page at a time first: an output buffer may be a gigabyte of zeros.
    static constexpr std::array<uint8_t, 4096> kZeros = {};
    size_t bytes = values.bytes.size();
    while (bytes >= kZeros.size() &&
           std::memcmp(&values.bytes[bytes - kZeros.size()], kZeros.data(), kZeros.size()) == 0)
        bytes -= kZeros.size();
    while (bytes > 0 && values.bytes[bytes - 1] == 0)
        --bytes;
    return llvm::divideCeil(bytes, bytesOf(values.type));
}

Json writeFloats(std::span<const float> floats) {
    Json list = Json::array();
    for (const float value : floats)
        list.push_back(shortJson(double{value}, ScalarType::F32));
    return list;
}

Json write(const View& view) {
    if (view.resource.empty())
        return nullptr;
    return view.offset == 0 ? Json(view.resource) : Json{{"resource", view.resource}, {"offset", view.offset}};
}

void add(Json& json, const Buffer& buffer) {
    json["type"] = spell(spelling::kTypes, buffer.data.type);
    const size_t count = buffer.data.size();
    const size_t needed = !buffer.file.empty() ? 0 : countBeforeTrailingZeros(buffer.data);
    const bool listsAll = needed > 0 && count - needed <= kMaxTrailingZeros;
    // A file that grows must still fit.
    if (uint64_t bytes = 0; !listsAll && (buffer.file.empty() || llvm::sys::fs::file_size(buffer.file, bytes) ||
                                          bytes < buffer.data.bytes.size()))
        json["count"] = count;
    if (needed > 0)
        json["data"] = writeFirst(buffer.data, listsAll ? count : needed);
    if (buffer.counter)
        json["counter"] = *buffer.counter;
}

void add(Json& json, const Texture& texture) {
    if (!texture.fileFormat.empty())
        json["format"] = texture.fileFormat;
    if (!texture.file.empty())
        return;
    json["dimension"] = spell(spelling::kDimensions, texture.dimension);
    json["format"] = spell(spelling::kFormats, texture.format);
    json["size"] = texture.size;
    if (texture.mips != 1)
        json["mips"] = texture.mips;
    if (texture.pattern != Pattern::None)
        json["pattern"] = spell(spelling::kPatterns, texture.pattern);
    if (!texture.data.bytes.empty())
        json["data"] = write(texture.data);
}

void add(Json& json, const Sampler& sampler) {
    json["filter"] = spell(spelling::kFilters, sampler.isLinear);
    json["address"] = spell(spelling::kAddressModes, sampler.wraps);
    if (sampler.compare)
        json["compare"] = spell(spelling::kCompares, *sampler.compare);
}

void add(Json& json, const Scene& scene) {
    json["instances"] = Json::array();
    for (const Instance& instance : scene.instances) {
        Json entry{{"id", instance.id},
                   {"mask", instance.mask},
                   {"hit_group_offset", instance.hitGroupOffset},
                   {"transform", writeFloats(instance.transform)}};
        for (const auto [bit, flag] : llvm::enumerate(spelling::kInstanceFlags))
            if (instance.has(static_cast<InstanceFlag>(bit)))
                entry["flags"].push_back(flag);
        for (const Geometry& geometry : instance.geometries) {
            entry["geometries"].push_back(
                {{"opaque", geometry.isOpaque},
                 {geometry.isBoxes ? "aabbs" : "triangles", writeFloats(geometry.coordinates)}});
        }
        json["instances"].push_back(std::move(entry));
    }
}

void add(Json& file, const Dispatch& dispatch) {
    file["dispatch"] = dispatch.groups;
}

void addVertices(Json& json, const Draw& draw) {
    const std::string_view topology = spell(spelling::kTopologies, draw.topology);
    json["topology"] =
        draw.topology == Topology::Patches ? text("{}{}", topology, draw.controlPoints) : text("{}", topology);
    if (draw.mesh && draw.mesh->file.empty())
        json["mesh"] = {{"shape", spell(spelling::kShapes, draw.mesh->shape)}, {"detail", draw.mesh->detail}};
    if (!draw.indices.empty())
        json["indices"] = draw.indices;
    if ((!draw.mesh && draw.indices.empty()) || draw.count != 0)
        json["count"] = draw.count;
    json["instances"] = draw.instances;
    for (const std::string& semantic : draw.perInstance)
        json["per_instance"].push_back(semantic);
    for (const auto& [semantic, attribute] : draw.vertices) {
        Json& vertices = json["vertices"][semantic] = Json::array();
        for (const std::vector<Number>& components : attribute) {
            Json& vertex = vertices.emplace_back();
            for (const Number component : components)
                vertex.push_back(toJson(component));
        }
    }
}

void add(Json& file, const Draw& draw) {
    Json& json = file["draw"];
    json["target"] = draw.target;
    json["views"] = draw.views;
    if (draw.layers != 1)
        json["layers"] = draw.layers;
    json["depth_test"] = draw.testsDepth;
    if (draw.cull != Cull::None)
        json["cull"] = spell(spelling::kCulls, draw.cull);
    if (draw.blend != Blend::None)
        json["blend"] = spell(spelling::kBlends, draw.blend);
    if (draw.groups)
        json["groups"] = *draw.groups;
    else
        addVertices(json, draw);
}

Json write(const Record& record) {
    if (record.name.empty())
        return nullptr;
    Json arguments = Json::array();
    for (const Argument& argument : record.arguments) {
        if (const auto* constants = std::get_if<Values>(&argument))
            arguments.push_back({{"constants", write(*constants)}, {"type", spell(spelling::kTypes, constants->type)}});
        else if (const auto* view = std::get_if<View>(&argument))
            arguments.push_back({{"view", write(*view)}});
        else
            arguments.push_back({{"table", std::get<TableStart>(argument).index}});
    }
    return {{"export", record.name}, {"args", std::move(arguments)}};
}

void add(Json& file, const Trace& trace) {
    Json& json = file["trace"];
    json["size"] = trace.size;
    for (const raytracing::TableKind kind : raytracing::kTableKinds) {
        const std::string_view name = raytracing::nameOf(kind);
        for (const Record& record : trace.table(kind).records) {
            if (kind == raytracing::TableKind::RayGeneration)
                json[name] = write(record);
            else
                json[name].push_back(write(record));
        }
        if (const std::optional<uint32_t> stride = trace.table(kind).stride)
            json["strides"][name] = *stride;
    }
}

void add(Json& file, const GraphLaunch& graph) {
    file["graph"] = {{"entry", graph.entry}, {"type", spell(spelling::kTypes, graph.type)}, {"records", Json::array()}};
    for (const ByteBuffer& record : graph.records)
        file["graph"]["records"].push_back(write(Values{graph.type, record}));
}

Json write(const Expectation& expectation) {
    Json json{{"data", Json::array()}};
    for (const std::optional<Number>& value : expectation.data)
        json["data"].push_back(value ? toJson(*value) : Json());
    if (expectation.tolerance != 0)
        json["tolerance"] = toJson(expectation.tolerance);
    if (expectation.counter)
        json["counter"] = *expectation.counter;
    return json;
}

std::string spell(const Json& scalar) {
    return scalar.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string keyOf(const Json& parent, const Json::const_iterator& item) {
    return parent.is_object() ? spell(Json(item.key())) + ": " : "";
}

/// Gives up, with false, once the line is longer than `room`.
bool appendOnOneLine(const Json& json, std::string& line, size_t room) {
    if (!json.is_structured()) {
        line += spell(json);
        return line.size() <= room;
    }
    line += json.is_object() ? '{' : '[';
    for (auto item = json.begin(); item != json.end(); ++item) {
        line += (item == json.begin() ? "" : ", ") + keyOf(json, item);
        if (!appendOnOneLine(*item, line, room))
            return false;
    }
    line += json.is_object() ? '}' : ']';
    return true;
}

/// Whatever fits stays on one line and lists of numbers fill their lines, where the library gives each number its own.
void appendWrapped(const Json& json, std::string& output, size_t indent) {
    const auto column = [&] { return output.size() - output.rfind('\n'); };
    std::string line;
    if (appendOnOneLine(json, line, kLineWidth - std::min(column(), kLineWidth)) || !json.is_structured()) {
        output += line;
        return;
    }
    constexpr size_t kNumberWidth = 14;
    output += json.is_object() ? '{' : '[';
    for (auto item = json.begin(); item != json.end(); ++item) {
        const bool isFirst = item == json.begin();
        const bool continues =
            !isFirst && json.is_array() && !item->is_structured() && column() + kNumberWidth < kLineWidth;
        output += isFirst ? "" : ",";
        output += (continues ? " " : "\n" + std::string(indent + 2, ' ')) + keyOf(json, item);
        appendWrapped(*item, output, indent + 2);
    }
    output += "\n" + std::string(indent, ' ') + (json.is_object() ? '}' : ']');
}

}  // namespace

std::string writeScenario(const Scenario& scenario, const std::string& folder) {
    Json file{{"version", kFileVersion}};
    if (!scenario.description.empty())
        file["description"] = scenario.description;
    const auto stored = [&](const std::string& path) { return pathToStore(resolvedPath(folder), resolvedPath(path)); };
    for (const std::string& path : scenario.shaders)
        file["shaders"].push_back(stored(path));
    for (const auto& [name, resource] : scenario.resources) {
        Json json{{"kind", spelling::kKinds[resource.index()]}};
        if (const std::string path = fileOf(resource); !path.empty())
            json["file"] = stored(path);
        std::visit([&](const auto& contents) { add(json, contents); }, resource);
        file["resources"][name] = std::move(json);
    }
    for (const auto& [place, view] : scenario.bindings)
        file["bind"][place.label()] = write(view);
    for (const View& view : scenario.heap)
        file["heap"].push_back(write(view));
    for (const View& view : scenario.samplerHeap)
        file["sampler_heap"].push_back(write(view));
    if (!scenario.application.empty())
        file["state_object"] = Json::parse(raytracing::writeApplicationState(scenario.application));
    std::visit([&](const auto& work) { add(file, work); }, scenario.work);
    if (const auto* draw = std::get_if<Draw>(&scenario.work); draw && draw->mesh && !draw->mesh->file.empty())
        file["draw"]["mesh"]["file"] = stored(draw->mesh->file);
    for (const auto& [name, expectation] : scenario.expectations)
        file["expect"][name] = write(expectation);
    for (const auto& [name, expectation] : scenario.outdatedExpectations)
        file["outdated_expect"][name] = write(expectation);

    std::string output;
    appendWrapped(file, output, 0);
    return output + "\n";
}

Error saveScenario(const Scenario& scenario, const std::string& path) {
    return writeFile(path, asBytes(writeScenario(scenario, llvm::sys::path::parent_path(path).str())));
}

}  // namespace dxlens::scenario
