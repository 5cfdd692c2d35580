#pragma once

#include "core/dxil/enums.h"
#include "core/raytracing/records.h"
#include "core/scenario/values.h"

#include <array>
#include <map>
#include <memory>
#include <set>

// What to run and on which data, in D3D12's terms. docs/scenarios.md describes the file that holds it.
namespace dxlens::scenario {

using Extent = std::array<uint32_t, 3>;

struct Buffer {
    Values data;
    std::optional<uint32_t> counter;
    std::string file;  ///< that `data` is from, unless it has been edited
    friend bool operator==(const Buffer&, const Buffer&) = default;
};

enum class Dimension : uint8_t { D1, D1Array, D2, D2Array, D2Multisampled, D2MultisampledArray, D3, Cube, CubeArray };
enum class Format : uint8_t { R32F, Rg32F, Rgba32F, R32U, Rgba32U, R32I, Rgba32I, R64U, Rgba8Unorm };
/// Texels that are computed instead of listed.
enum class Pattern : uint8_t { None, White, Checker, Clouds, Hills, Slopes, Bumps, Sky };

uint32_t channelsOf(Format format);
ScalarType scalarOf(Format format);
dxil::ResourceKind kindOf(Dimension dimension);
/// The 32-bit type that holds a signature element's components.
ScalarType wordTypeOf(dxil::ComponentType type);

struct Texture {
    Dimension dimension = Dimension::D2;
    Format format = Format::Rgba32F;
    Extent size = {1, 1, 1};  ///< the last is the depth or the number of layers
    uint32_t mips = 1;
    Pattern pattern = Pattern::None;
    Values data;  ///< empty for zeros or a pattern
    /// An image, which gives all the above once run::loadFiles has read it.
    std::string file;
    std::string fileFormat;  ///< a DXGI name, if its bytes are to be read as another format

    bool isMultisampled() const {
        return dimension == Dimension::D2Multisampled || dimension == Dimension::D2MultisampledArray;
    }
    uint32_t samples() const { return isMultisampled() ? 4 : 1; }
    Extent sizeOfMip(uint32_t mip) const;
    /// Of all channels and mips.
    uint64_t valueCount() const;
    /// What it counts against the limit on memory, with all its samples.
    uint64_t byteCount() const;
    friend bool operator==(const Texture&, const Texture&) = default;
};

/// In the order of D3D12's comparison functions.
enum class Compare : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

struct Sampler {
    bool isLinear = false;
    bool wraps = false;
    std::optional<Compare> compare;
    friend bool operator==(const Sampler&, const Sampler&) = default;
};

struct Geometry {
    bool isBoxes = false;
    std::vector<float> coordinates;  ///< nine for each triangle, or six for each box
    bool isOpaque = true;

    size_t primitiveCount() const { return coordinates.size() / (isBoxes ? 6 : 9); }
    friend bool operator==(const Geometry&, const Geometry&) = default;
};

/// The numbers of the bits in D3D12's instance flags, and in Vulkan's.
enum class InstanceFlag : uint8_t { CullDisable, FrontCounterclockwise, ForceOpaque, ForceNonOpaque };

struct Instance {
    std::vector<Geometry> geometries;
    std::array<float, 12> transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    uint32_t id = 0;
    uint32_t mask = 255;
    uint32_t hitGroupOffset = 0;
    uint32_t flags = 0;

    bool has(InstanceFlag flag) const { return (flags >> static_cast<uint32_t>(flag) & 1) != 0; }
    friend bool operator==(const Instance&, const Instance&) = default;
};

struct Scene {
    std::vector<Instance> instances;
    friend bool operator==(const Scene&, const Scene&) = default;
};

using Resource = std::variant<Buffer, Texture, Sampler, Scene>;

/// Empty if its contents are from no file.
std::string fileOf(const Resource& resource);

struct View {
    std::string resource;  ///< empty for a hole in a heap
    uint32_t offset = 0;
    friend auto operator<=>(const View&, const View&) = default;
};

struct Register {
    dxil::ResourceClass resourceClass = dxil::ResourceClass::Srv;
    uint32_t space = 0;
    uint32_t index = 0;

    /// "t3" or "u0,space1".
    std::string label() const;
    friend auto operator<=>(const Register&, const Register&) = default;
};

struct Dispatch {
    Extent groups = {1, 1, 1};
    friend bool operator==(const Dispatch&, const Dispatch&) = default;
};

enum class Topology : uint8_t { Points, Lines, Triangles, LinesAdjacent, TrianglesAdjacent, Patches };
/// A built-in mesh, which supplies the vertex inputs that a draw does not list.
enum class Shape : uint8_t { Screen, Grid, Sphere, Torus };

/// The triangles of a file.
struct MeshData {
    struct Stream {
        std::string key;  ///< as from `attributeKey`
        std::vector<std::array<float, 4>> values;
    };
    std::vector<Stream> streams;  ///< of one length, with POSITION0 among them
    std::vector<uint32_t> indices;

    const Stream* find(std::string_view key) const;
    /// Adds it if it is new.
    std::vector<std::array<float, 4>>& stream(std::string_view key);
};

struct Mesh {
    Shape shape = Shape::Sphere;
    uint32_t detail = 16;                  ///< cells along each side
    std::string file;                      ///< in place of both
    std::shared_ptr<const MeshData> data;  ///< once run::loadFiles has read it
    friend bool operator==(const Mesh&, const Mesh&) = default;
};

/// One list of components for each vertex.
using Attribute = std::vector<std::vector<Number>>;

/// Clockwise is the front.
enum class Cull : uint8_t { None, Back, Front };
/// For all targets that hold floats.
enum class Blend : uint8_t { None, Add, Alpha, Premultiplied, Max };

struct Draw {
    Topology topology = Topology::Triangles;
    uint32_t controlPoints = 0;  ///< of a patch
    uint32_t count = 0;          ///< of vertices or indices; 0 takes all those of `indices` or the mesh
    uint32_t instances = 1;
    std::map<std::string, Attribute> vertices;  ///< by semantic and index, in capitals
    std::optional<Mesh> mesh;
    /// The semantics that have one value for each instance. From a mesh, instance i gets the first vertex of cell i.
    std::set<std::string> perInstance;
    std::optional<Extent> groups;  ///< of a mesh shader, in place of all the above
    uint32_t views = 1;
    uint32_t layers = 1;  ///< of each view, for SV_RenderTargetArrayIndex
    std::array<uint32_t, 2> target = {1, 1};
    bool testsDepth = false;
    std::vector<uint32_t> indices;
    Cull cull = Cull::None;
    Blend blend = Blend::None;

    uint32_t verticesPerPrimitive() const;
    friend bool operator==(const Draw&, const Draw&) = default;
};

/// How a draw spells a semantic: "TEXCOORD0" for "TexCoord" or "texcoord0".
std::string attributeKey(std::string_view semantic);

struct TableStart {
    uint32_t index = 0;
    friend bool operator==(const TableStart&, const TableStart&) = default;
};

/// Root constants, a root descriptor or a descriptor table.
using Argument = std::variant<Values, View, TableStart>;

struct Record {
    std::string name;  ///< of the export; empty for a null identifier
    std::vector<Argument> arguments;
    friend bool operator==(const Record&, const Record&) = default;
};

struct Table {
    std::vector<Record> records;
    std::optional<uint32_t> stride;
    friend bool operator==(const Table&, const Table&) = default;
};

/// A record's place among the shader tables.
struct RecordId {
    raytracing::TableKind table = raytracing::TableKind::RayGeneration;
    uint32_t index = 0;

    /// "hit record 2".
    std::string label() const;
    friend auto operator<=>(const RecordId&, const RecordId&) = default;
};

struct Trace {
    Extent size = {1, 1, 1};
    std::array<Table, raytracing::kTableKinds.size()> tables;

    Table& table(raytracing::TableKind kind) { return tables[static_cast<size_t>(kind)]; }
    const Table& table(raytracing::TableKind kind) const { return tables[static_cast<size_t>(kind)]; }
    const Record& record(RecordId id) const { return table(id.table).records[id.index]; }
    /// Of every record, table by table.
    std::vector<RecordId> recordIds() const;
    friend bool operator==(const Trace&, const Trace&) = default;
};

/// DispatchGraph, with records for one node.
struct GraphLaunch {
    std::string entry;                  ///< "Spread" or "Fill[1]"
    ScalarType type = ScalarType::U32;  ///< in which the records are written
    std::vector<ByteBuffer> records;    ///< zeros fill up a short one
    friend bool operator==(const GraphLaunch&, const GraphLaunch&) = default;
};

struct Expectation {
    std::vector<std::optional<Number>> data;  ///< nothing for a value that is not checked
    double tolerance = 0;
    std::optional<uint32_t> counter;

    bool checksAnything() const;
    friend bool operator==(const Expectation&, const Expectation&) = default;
};

struct Scenario {
    std::string description;
    std::vector<std::string> shaders;  ///< paths that can be opened as they are
    std::map<std::string, Resource> resources;
    std::map<Register, View> bindings;
    std::vector<View> heap;
    std::vector<View> samplerHeap;
    raytracing::ApplicationState application;
    std::variant<Dispatch, Draw, Trace, GraphLaunch> work;
    std::map<std::string, Expectation> expectations;
    /// Those for the inputs as they were before an edit. They are not checked, and are kept so that saving loses none.
    std::map<std::string, Expectation> outdatedExpectations;

    /// For every edit of the inputs.
    void outdateExpectations();

    /// Null if there is no such resource of that kind.
    template <class Kind>
    const Kind* find(const std::string& name) const {
        const auto found = resources.find(name);
        return found == resources.end() ? nullptr : std::get_if<Kind>(&found->second);
    }
    friend bool operator==(const Scenario&, const Scenario&) = default;
};

/// Colour target n is the resource with this name and then n.
inline constexpr std::string_view kTargetPrefix = "SV_Target";
/// The depth buffer of a draw that tests depth.
inline constexpr std::string_view kDepthTarget = "SV_Depth";

}  // namespace dxlens::scenario
