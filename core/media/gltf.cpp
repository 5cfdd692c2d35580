#include "core/media/mesh_files.h"
#include "core/scenario/builtin/space.h"
#include "core/scenario/limits.h"
#include "core/support/files.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <nlohmann/json.hpp>
#include <numeric>

namespace dxlens::media {
namespace {

using scenario::Float4;
using scenario::Matrix;
using scenario::Vector;
/// An accessor's elements, in a type that holds 32-bit indices too.
using Elements = std::vector<std::array<double, 4>>;

constexpr uint32_t kMaxNodeDepth = 256;

template <size_t Count>
std::array<float, Count> floatsOr(const JsonField& field, std::array<float, Count> values) {
    const std::vector<JsonField> items = field.items(Count);
    for (size_t index = 0; index < items.size(); ++index)
        values[index] = static_cast<float>(items[index].realOr(0));
    return values;
}

Matrix transformOf(const JsonField& node) {
    Matrix matrix = scenario::kIdentity;
    if (node["matrix"]) {
        const auto columns = floatsOr<16>(node["matrix"], {});
        for (size_t index = 0; index < columns.size(); ++index)
            matrix[index % 4][index / 4] = columns[index];
        return matrix;
    }
    const auto [x, y, z, w] = floatsOr<4>(node["rotation"], {0, 0, 0, 1});
    const auto scale = floatsOr<3>(node["scale"], {1, 1, 1});
    const auto shift = floatsOr<3>(node["translation"], {});
    matrix[0] = {1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), shift[0]};
    matrix[1] = {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), shift[1]};
    matrix[2] = {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), shift[2]};
    for (size_t index = 0; index < 9; ++index)
        matrix[index / 3][index % 3] *= scale[index % 3];
    return matrix;
}

/// Where a node puts its mesh.
struct Placement {
    explicit Placement(const Matrix& whole) : matrix(whole) {
        for (size_t row = 0; row < 3; ++row)
            rows[row] = {matrix[row][0], matrix[row][1], matrix[row][2]};
        handedness = rows[0].cross(rows[1]).dot(rows[2]) < 0 ? -1 : 1;
    }

    Float4 apply(std::string_view key, const Float4& value) const {
        const Vector vector = {value[0], value[1], value[2]};
        const auto unit = [](Vector direction) {
            return direction.dot(direction) > 0 ? direction.normalized() : direction;
        };
        if (key == "POSITION0")
            return transform(matrix, vector);
        if (key == "TANGENT0")
            return extended(unit({rows[0].dot(vector), rows[1].dot(vector), rows[2].dot(vector)}),
                            value[3] * handedness);
        if (key != "NORMAL0")
            return value;
        const Vector turned = {rows[1].cross(rows[2]).dot(vector), rows[2].cross(rows[0]).dot(vector),
                               rows[0].cross(rows[1]).dot(vector)};
        return extended(unit(turned * handedness), value[3]);
    }

    Matrix matrix;
    std::array<Vector, 3> rows;
    float handedness = 1;
};

std::string keyOf(llvm::StringRef attribute) {
    const auto [name, index] = attribute.ltrim('_').rsplit('_');
    const llvm::StringRef usual = name == "JOINTS" ? "BLENDINDICES" : name == "WEIGHTS" ? "BLENDWEIGHT" : name;
    return scenario::attributeKey((usual + index).str());
}

std::string withoutEscapes(llvm::StringRef uri) {
    std::string path;
    while (!uri.empty()) {
        std::string escaped;
        const bool isEscape = uri.size() >= 3 && uri[0] == '%' && llvm::tryGetFromHex(uri.substr(1, 2), escaped);
        path += isEscape ? escaped[0] : uri[0];
        uri = uri.drop_front(isEscape ? 3 : 1);
    }
    return path;
}

class GltfReader {
public:
    GltfReader(const JsonField& file, Bytes embedded, std::string folder)
        : file_(file), embedded_(embedded), folder_(std::move(folder)) {}

    scenario::MeshData read() {
        for (const std::string& extension : file_["extensionsRequired"].strings())
            if (extension.find("compression") != std::string::npos)
                file_["extensionsRequired"].fail(text("has {}; export the mesh without compression", extension));
        if (file_["scenes"].items().empty()) {
            for (const JsonField& mesh : file_["meshes"].items())
                addMesh(mesh, Placement(scenario::kIdentity));
        } else {
            const JsonField scene = file_["scene"] ? follow(file_["scene"], "scenes") : file_["scenes"].item(0);
            for (const JsonField& node : scene["nodes"].items())
                addNode(follow(node, "nodes"), scenario::kIdentity, 0);
        }
        if (isTooLarge_)
            return {};
        for (scenario::MeshData::Stream& stream : mesh_.streams)
            stream.values.resize(vertexCount_, {0, 0, 0, 1});
        return std::move(mesh_);
    }

private:
    JsonField follow(const JsonField& index, std::string_view list) const {
        const JsonField items = file_[list];
        const size_t count = items && items.value()->is_array() ? items.value()->size() : 0;
        return index.require(index.integer() < count, text("an index into {}", list)) ? items.item(index.integer())
                                                                                      : file_["absent"];
    }

    Bytes bufferAt(const JsonField& index) {
        const JsonField uri = follow(index, "buffers")["uri"];
        if (!uri)
            return embedded_;
        const auto [known, isNew] = buffers_.try_emplace(index.integer());
        if (!isNew)
            return known->second;
        const std::string place = uri.string();
        if (place.starts_with("data:")) {
            std::vector<char> decoded;
            if (Error error = llvm::decodeBase64(llvm::StringRef(place).split(',').second, decoded))
                uri.fail(text("is damaged: {}", messageOf(std::move(error))));
            known->second.assign(decoded.begin(), decoded.end());
        } else if (Expected<ByteBuffer> bytes = readFile(pathFrom(folder_, withoutEscapes(place)))) {
            known->second = std::move(*bytes);
        } else {
            uri.fail(text("cannot be read: {}", messageOf(bytes.takeError())));
        }
        return known->second;
    }

    Elements elementsOf(const JsonField& index) {
        using enum scenario::ScalarType;
        constexpr std::string_view kShapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
        constexpr scenario::ScalarType kScalars[] = {U8, U8, I16, U16, I32, U32, F32};
        constexpr double kLargest[] = {127, 255, 32767, 65535, 1, 1, 1};
        constexpr uint32_t kSignedByte = 5120;
        const JsonField accessor = follow(index, "accessors");
        if (accessor["sparse"] || !accessor["bufferView"])
            accessor.fail("is sparse; export the mesh without sparse accessors");
        const size_t width = accessor["type"].choice<size_t>(kShapes) + 1;
        const size_t kind =
            std::max(accessor["componentType"].integer(kSignedByte, kSignedByte + 6), kSignedByte) - kSignedByte;
        const bool isNormalized = accessor["normalized"].flag(false);
        const JsonField view = follow(accessor["bufferView"], "bufferViews");
        const Bytes buffer = bufferAt(view["buffer"]);
        const uint32_t bytes = static_cast<uint32_t>(width) * bytesOf(kScalars[kind]);
        const uint64_t stride = view["byteStride"].integerOr(bytes, bytes, 252);
        const uint64_t start = uint64_t{view["byteOffset"].integerOr(0)} + accessor["byteOffset"].integerOr(0);
        const uint64_t count = accessor["count"].integer(1, scenario::kMaxVertices);
        const uint64_t end = start + (count - 1) * stride + bytes;
        if (count == 0 || end > buffer.size()) {
            accessor.fail(text("reaches past the {} bytes of its buffer; export the mesh again", buffer.size()));
            return {};
        }
        if (const uint64_t length = view["byteLength"].integerOr(UINT32_MAX);
            end > view["byteOffset"].integerOr(0) + length)
            accessor.fail(text("reaches past the {} bytes of its view; export the mesh again", length));
        Elements elements(count, {0, 0, 0, 1});
        scenario::Values values = scenario::Values::zeros(kScalars[kind], width);
        for (size_t element = 0; element < count; ++element) {
            std::copy_n(&buffer[start + element * stride], bytes, values.bytes.begin());
            for (size_t component = 0; component < width; ++component) {
                const double value =
                    kind == 0 ? static_cast<int8_t>(values.bytes[component]) : scenario::toDouble(values.at(component));
                elements[element][component] = isNormalized ? std::max(value / kLargest[kind], -1.0) : value;
            }
        }
        return elements;
    }

    void addTriangles(const JsonField& primitive, uint32_t count, bool isMirrored) {
        constexpr uint32_t kList = 4;
        constexpr uint32_t kStrip = 5;
        constexpr uint32_t kFan = 6;
        std::vector<uint32_t> corners(primitive["indices"] ? 0 : count);
        std::iota(corners.begin(), corners.end(), 0U);
        for (const auto& index : primitive["indices"] ? elementsOf(primitive["indices"]) : Elements()) {
            if (!(index[0] >= 0 && index[0] < count))
                return primitive["indices"].fail(text("names vertex {}, and there are {}", index[0], count));
            corners.push_back(static_cast<uint32_t>(index[0]));
        }
        const uint32_t mode = primitive["mode"].integerOr(kList, 0, kFan);
        for (size_t first = 0; mode >= kList && first + 3 <= corners.size(); first += mode == kList ? 3 : 1) {
            const bool isTurned = isMirrored != (mode == kStrip && first % 2 == 1);
            for (const size_t corner :
                 {mode == kFan ? 0 : first, first + (isTurned ? 2 : 1), first + (isTurned ? 1 : 2)})
                mesh_.indices.push_back(vertexCount_ + corners[corner]);
        }
    }

    /// Every attribute of any primitive takes memory for all the vertices of the scene.
    bool fitsLimits(const JsonField& mesh, uint64_t vertices) {
        if (std::max<uint64_t>(vertices, mesh_.indices.size()) > scenario::kMaxVertices)
            mesh.fail(text("takes the scene past {} vertices or indices; use a smaller one", scenario::kMaxVertices));
        else if (mesh_.streams.size() * vertices * sizeof(Float4) > scenario::kMemoryLimit.bytes)
            mesh.fail(text("takes the scene's {} attributes past {}; export fewer", mesh_.streams.size(),
                           scenario::kMemoryLimit.label));
        else
            return true;
        isTooLarge_ = true;
        return false;
    }

    void addMesh(const JsonField& mesh, const Placement& placement) {
        if (isTooLarge_)
            return;
        for (const JsonField& primitive : mesh["primitives"].items()) {
            const uint32_t count = follow(primitive["attributes"]["POSITION"], "accessors")["count"].integer();
            if (!fitsLimits(mesh, uint64_t{vertexCount_} + count))
                return;
            for (const auto& [name, accessor] : primitive["attributes"].members()) {
                if (const uint32_t own = follow(accessor, "accessors")["count"].integer(); own != count)
                    return accessor.fail(text("has {} values, and POSITION has {}; export the mesh again", own, count));
                const std::string key = keyOf(name);
                std::vector<Float4>& values = mesh_.stream(key);
                if (!fitsLimits(mesh, uint64_t{vertexCount_} + count))
                    return;
                values.resize(vertexCount_, {0, 0, 0, 1});
                for (const auto& element : elementsOf(accessor)) {
                    Float4 value{};
                    std::ranges::transform(element, value.begin(),
                                           [](double wide) { return static_cast<float>(wide); });
                    values.push_back(placement.apply(key, value));
                }
            }
            addTriangles(primitive, count, placement.handedness < 0);
            vertexCount_ += count;
            if (!fitsLimits(mesh, vertexCount_))
                return;
        }
    }

    void addNode(const JsonField& node, const Matrix& parent, uint32_t depth) {
        if (depth > kMaxNodeDepth || !visited_.insert(node.value()).second)
            return node.fail("lies too deep, in two places or within itself; export the mesh again");
        const Matrix matrix = scenario::multiply(parent, transformOf(node));
        if (node["mesh"])
            addMesh(follow(node["mesh"], "meshes"), Placement(matrix));
        for (const JsonField& child : node["children"].items())
            addNode(follow(child, "nodes"), matrix, depth + 1);
    }

    const JsonField& file_;
    Bytes embedded_;
    std::string folder_;
    std::map<uint32_t, ByteBuffer> buffers_;
    scenario::MeshData mesh_;
    uint32_t vertexCount_ = 0;
    bool isTooLarge_ = false;
    std::set<const Json*> visited_;
};

}  // namespace

bool isGltf(Bytes file) {
    constexpr size_t kEnough = 256;
    const std::string_view start = asText(file).substr(0, kEnough);
    // A byte-order mark and the zeros of UTF-16 may come before the brace.
    const size_t first = start.find_first_not_of(std::string_view("\xEF\xBB\xBF\xFF\xFE \t\r\n\0", 10));
    return start.starts_with("glTF") || (first != std::string_view::npos && start[first] == '{');
}

Expected<scenario::MeshData> readGltf(Bytes file, const std::string& path) {
    Bytes json = file;
    Bytes embedded;
    if (asText(file).starts_with("glTF")) {
        ByteReader reader(file, 12);
        const auto takeChunk = [&] {
            const uint32_t length = reader.u32();
            reader.u32();
            return reader.take(length);
        };
        json = takeChunk();
        embedded = reader.remaining() != 0 ? takeChunk() : Bytes();
        if (reader.overran())
            return failure("the GLB ends too early; export it again");
    }
    DXLENS_ASSIGN(const std::string source, decodeText(json));
    scenario::MeshData mesh;
    const auto read = [&](const JsonField& document) { mesh = GltfReader(document, embedded, folderOf(path)).read(); };
    DXLENS_TRY(JsonField::readDocument(
                   source, {.name = "a glTF file", .version = JsonFormat::kForeign, .decidesVerdict = false}, read)
                   .takeError());
    return mesh;
}

}  // namespace dxlens::media
