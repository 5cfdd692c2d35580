#include "core/scenario/builtin/meshes.h"

#include "core/scenario/limits.h"
#include "core/scenario/mentions.h"

#include <llvm/ADT/STLExtras.h>
#include <numbers>

namespace dxlens::scenario {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

MeshVertex surfacePoint(Shape shape, float u, float v) {
    const Vector outwards = {std::cos(2 * kPi * u), 0, std::sin(2 * kPi * u)};
    const Vector around = {-outwards.z, 0, outwards.x};
    const auto tilted = [&](float angle) { return outwards * std::sin(angle) + Vector{0, std::cos(angle), 0}; };
    switch (shape) {
    case Shape::Screen: return {{2 * u - 1, 1 - 2 * v, 0.5F}, {0, 0, -1}, {1, 0, 0}, u, v};
    case Shape::Grid: return {{2 * u - 1, 0, 1 - 2 * v}, {0, 1, 0}, {1, 0, 0}, u, v};
    case Shape::Sphere: return {tilted(kPi * v), tilted(kPi * v), around, u, v};
    case Shape::Torus: return {outwards * 0.7F + tilted(2 * kPi * v) * 0.3F, tilted(2 * kPi * v), around, u, v};
    }
    return {};
}

using CellPoint = std::array<float, 2>;

std::vector<CellPoint> patchPoints(uint32_t count) {
    std::vector<CellPoint> points;
    const auto side = static_cast<uint32_t>(std::lround(std::sqrt(count)));
    for (uint32_t point = 0; point < count; ++point) {
        const float angle = 2 * kPi * static_cast<float>(point) / static_cast<float>(count);
        const uint32_t row = point / side;
        const auto last = static_cast<float>(side - 1);
        points.push_back(side > 1 && side * side == count
                             ? CellPoint{static_cast<float>(point % side) / last, static_cast<float>(row) / last}
                             : CellPoint{0.5F + 0.5F * std::cos(angle), 0.5F + 0.5F * std::sin(angle)});
    }
    return points;
}

/// The vertices that one cell contributes, in its own coordinates.
std::vector<CellPoint> cellPoints(Topology topology, uint32_t controlPoints) {
    switch (topology == Topology::Patches && controlPoints == 3 ? Topology::Triangles : topology) {
    case Topology::Points: return {{0.5F, 0.5F}};
    case Topology::Lines: return {{0, 0}, {1, 0}, {0, 0}, {0, 1}};
    case Topology::Triangles: return {{0, 0}, {1, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 1}};
    case Topology::LinesAdjacent: return {{-1, 0}, {0, 0}, {1, 0}, {2, 0}};
    case Topology::TrianglesAdjacent:
        return {{0, 0}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {1, 0}, {2, 0}, {1, 1}, {0, 2}, {0, 1}, {0, 0}};
    case Topology::Patches: return patchPoints(controlPoints);
    }
    return {};
}

using Source = Float4 (*)(const MeshVertex&);

Float4 colourOf(const MeshVertex& vertex) {
    return extended(vertex.normal * 0.2F + Vector{0.8F, 0.8F, 0.8F}, 1);
}

/// Guesses from a semantic what the shader expects there.
Source sourceFor(const dxil::SignatureElement& element, Shape shape) {
    const std::string& name = element.semantic;
    if (!dxil::isFloat(element.type)) {
        if (mentions(name, "tile cell coord"))
            return
                [](const MeshVertex& at) { return Float4{static_cast<float>(at.cellX), static_cast<float>(at.cellY)}; };
        return [](const MeshVertex&) { return Float4{1, 1, 1, 1}; };
    }
    if ((equalsIgnoringCase(name, "SV_Position") || mentions(name, "clippos")) && shape != Shape::Screen)
        return [](const MeshVertex& at) { return transform(Camera().viewProjection(), at.position); };
    if (mentions(name, "pos world center centre"))
        return [](const MeshVertex& at) { return extended(at.position, 1); };
    if (mentions(name, "binormal bitangent"))
        return [](const MeshVertex& at) { return extended(at.normal.cross(at.tangent), 0); };
    if (mentions(name, "tangent"))
        return [](const MeshVertex& at) { return extended(at.tangent, 1); };
    if (mentions(name, "normal"))
        return [](const MeshVertex& at) { return extended(at.normal, 0); };
    if (mentions(name, "eye view"))
        return [](const MeshVertex& at) { return extended(Camera().eye - at.position, 0); };
    if (mentions(name, "weight"))
        return [](const MeshVertex&) { return Float4{1, 0, 0, 0}; };
    if (mentions(name, "col"))
        return colourOf;
    if (mentions(name, "fog occlusion alpha distance"))
        return [](const MeshVertex&) { return Float4{1, 1, 1, 1}; };
    return [](const MeshVertex& at) { return Float4{at.u, at.v, 0.5F, 1}; };
}

/// Takes every `step`th vertex, and starts again at the mesh's end.
Values fromMesh(std::span<const MeshVertex> vertices, size_t step, uint32_t count, Source source, ScalarType type) {
    Values values = Values::zeros(type, size_t{4} * count);
    for (size_t item = 0; item < count; ++item) {
        const Float4 components = source(vertices[item * step % vertices.size()]);
        for (size_t component = 0; component < 4; ++component)
            values.set(4 * item + component, double{components[component]});
    }
    return values;
}

Expected<Values> fromList(const Attribute& attribute, uint32_t count, ScalarType type) {
    if (attribute.size() < count)
        return failure("it has {}, and the draw takes {}", counted(attribute.size(), "value"), count);
    Values values = Values::zeros(type, size_t{4} * count);
    for (size_t vertex = 0; vertex < count; ++vertex) {
        // D3D fills what a vertex leaves out from (0, 0, 0, 1).
        values.set(4 * vertex + 3, 1.0);
        for (const auto [component, number] : llvm::enumerate(attribute[vertex])) {
            if (!values.set(4 * vertex + component, number))
                return failure("vertex {} has {}, which the shader's integer input cannot hold", vertex,
                               toText(number, ScalarType::F64));
        }
    }
    return values;
}

/// A row of the vertex shader's inputs that the draw must supply.
struct InputRow {
    const dxil::SignatureElement* element = nullptr;
    std::string key;
    uint32_t location = 0;
    bool isPerInstance = false;
    uint32_t count = 0;  ///< of vertices or instances
};

std::vector<InputRow> inputRowsOf(const Draw& draw, uint32_t vertexCount, const dxil::Signature& inputs) {
    std::vector<InputRow> rows;
    for (const dxil::SignatureElement& element : inputs) {
        if (!element.isAllocated() || element.kind != dxil::SemanticKind::Arbitrary)
            continue;
        for (uint32_t row = 0; row < element.rows; ++row) {
            const std::string key = attributeKey(text("{}{}", element.semantic, element.indices[row]));
            const bool isPerInstance = draw.perInstance.contains(key);
            rows.push_back({.element = &element,
                            .key = key,
                            .location = element.startRow + row,
                            .isPerInstance = isPerInstance,
                            .count = isPerInstance ? draw.instances : vertexCount});
        }
    }
    return rows;
}

Error checkDrawSize(const Draw& draw, uint32_t vertexCount, std::span<const InputRow> rows) {
    if (uint64_t{vertexCount} * draw.instances > kMaxLaunchSize) {
        return failure("draw.instances repeats {} vertices {} times, and the limit is {} in all; draw fewer",
                       vertexCount, draw.instances, kMaxLaunchSize);
    }
    uint64_t bytes = 0;
    for (const InputRow& row : rows)
        bytes += sizeof(Float4) * uint64_t{row.count};
    if (bytes > kMemoryLimit.bytes)
        return failure("the draw needs more than {} of vertex inputs; draw fewer vertices or instances",
                       kMemoryLimit.label);
    return Error::success();
}

/// What a file lacks is made up: smooth normals, and tangents at right angles to them.
std::vector<MeshVertex> verticesOf(const MeshData& data) {
    const auto vectorAt = [](const MeshData::Stream* stream, size_t index) {
        return stream ? Vector{stream->values[index][0], stream->values[index][1], stream->values[index][2]} : Vector();
    };
    const MeshData::Stream* positions = data.find("POSITION0");
    const MeshData::Stream* normals = data.find("NORMAL0");
    const MeshData::Stream* coordinates = data.find("TEXCOORD0");
    std::vector<MeshVertex> vertices;
    for (size_t index = 0; index < positions->values.size(); ++index) {
        const Vector uv = vectorAt(coordinates, index);
        vertices.push_back({vectorAt(positions, index), vectorAt(normals, index), {}, uv.x, uv.y});
    }
    for (size_t first = 0; first + 3 <= data.indices.size(); first += 3) {
        const auto corner = [&](size_t number) -> MeshVertex& { return vertices[data.indices[first + number]]; };
        const Vector face = (corner(1).position - corner(0).position).cross(corner(2).position - corner(0).position);
        for (size_t number = 0; number < 3; ++number)
            if (const Vector own = vectorAt(normals, data.indices[first + number]); own.dot(own) == 0)
                corner(number).normal = corner(number).normal + face;
    }
    for (MeshVertex& vertex : vertices) {
        vertex.normal = vertex.normal.dot(vertex.normal) > 0 ? vertex.normal.normalized() : Vector{0, 1, 0};
        vertex.tangent =
            (std::abs(vertex.normal.y) < 0.9F ? Vector{0, 1, 0} : Vector{0, 0, -1}).cross(vertex.normal).normalized();
    }
    return vertices;
}

Expected<Values> valuesFor(const InputRow& row, const Draw& draw, std::span<const MeshVertex> mesh) {
    const ScalarType type = wordTypeOf(row.element->type);
    if (const auto own = draw.vertices.find(row.key); own != draw.vertices.end())
        return within(text("draw.vertices.{}", row.key), fromList(own->second, row.count, type));
    if (!draw.mesh)
        return failure("the vertex shader reads {}; add it to draw.vertices, or give the draw a mesh", row.key);
    if (const MeshData* data = draw.mesh->data.get()) {
        const MeshData::Stream* stream = row.isPerInstance ? nullptr : data->find(row.key);
        Values values = fromMesh(mesh, 1, row.count, sourceFor(*row.element, Shape::Screen), type);
        // The readers give zero for the normals of a part that has none.
        const auto isLacking = [&](const std::array<float, 4>& own) {
            return row.key == "NORMAL0" && own[0] == 0 && own[1] == 0 && own[2] == 0;
        };
        for (size_t index = 0; stream && index < values.size(); ++index)
            if (!isLacking(stream->values[index / 4]))
                values.set(index, double{stream->values[index / 4][index % 4]});
        return values;
    }
    const size_t verticesInCell = mesh.size() / draw.mesh->detail / draw.mesh->detail;
    return fromMesh(mesh, row.isPerInstance ? verticesInCell : 1, row.count, sourceFor(*row.element, draw.mesh->shape),
                    type);
}

}  // namespace

std::vector<MeshVertex> verticesOf(const Mesh& mesh, Topology topology, uint32_t controlPoints) {
    const std::vector<CellPoint> points = cellPoints(topology, controlPoints);
    const auto along = [&](uint32_t cell, float part) {
        return (static_cast<float>(cell) + part) / static_cast<float>(mesh.detail);
    };
    std::vector<MeshVertex> vertices;
    for (uint32_t y = 0; y < mesh.detail; ++y) {
        for (uint32_t x = 0; x < mesh.detail; ++x) {
            for (const CellPoint& point : points) {
                MeshVertex& vertex =
                    vertices.emplace_back(surfacePoint(mesh.shape, along(x, point[0]), along(y, point[1])));
                vertex.cellX = x;
                vertex.cellY = y;
            }
        }
    }
    return vertices;
}

Expected<VertexData> vertexDataOf(const Draw& draw, const dxil::Signature& inputs) {
    std::vector<MeshVertex> mesh;
    const MeshData* file = draw.mesh ? draw.mesh->data.get() : nullptr;
    if (file && draw.topology != Topology::Points && draw.verticesPerPrimitive() != 3)
        return failure("a mesh file holds triangles; make draw.topology triangles, patch3 or points");
    if (draw.mesh)
        mesh = file ? verticesOf(*file) : verticesOf(*draw.mesh, draw.topology, draw.controlPoints);
    VertexData data{.indices = file && draw.indices.empty() && draw.topology != Topology::Points ? file->indices
                                                                                                 : draw.indices};
    if (!data.indices.empty() && draw.count > data.indices.size())
        return failure("draw.count is {}, and there are only {} indices; leave it out", draw.count,
                       data.indices.size());
    data.count =
        draw.count != 0 ? draw.count : static_cast<uint32_t>(data.indices.empty() ? mesh.size() : data.indices.size());
    data.indices.resize(data.indices.empty() ? 0 : data.count);
    if (draw.mesh && data.idCount() > mesh.size())
        return failure("{} {}, and the mesh has only {} vertices; {}",
                       data.indices.empty() ? "draw.count is" : "draw.indices need", data.idCount(), mesh.size(),
                       file ? "draw fewer" : "raise its detail");
    const std::vector<InputRow> rows = inputRowsOf(draw, data.idCount(), inputs);
    DXLENS_TRY(checkDrawSize(draw, data.count, rows));
    for (const InputRow& row : rows) {
        DXLENS_ASSIGN(Values values, valuesFor(row, draw, mesh));
        data.streams.push_back({row.location, row.isPerInstance, std::move(values)});
    }
    return data;
}

}  // namespace dxlens::scenario
