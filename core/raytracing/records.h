#pragma once

#include "core/raytracing/state_object.h"
#include "core/rootsig/rules.h"

// Shader records, and the root parameter that feeds each resource.
namespace dxlens::raytracing {

inline constexpr uint32_t kShaderIdentifierBytes = 32;
inline constexpr uint32_t kRecordAlignment = 32;
inline constexpr uint32_t kTableAlignment = 64;
inline constexpr uint32_t kMaxRecordBytes = 4096;

/// One local root argument. Offsets count from the start of the record, identifier included.
struct RecordField {
    uint64_t offset = 0;
    uint64_t size = 0;
    uint64_t paddingBefore = 0;

    uint64_t end() const { return offset + size; }
};

struct RecordLayout {
    uint32_t identifierBytes = kShaderIdentifierBytes;
    std::vector<RecordField> fields;  ///< one for each parameter
    uint64_t size = 0;
    uint64_t stride = 0;  ///< the smallest legal one for this record alone
};

/// For a size that the user gives in place of D3D12's 32.
Error checkIdentifierSize(uint32_t identifierBytes);

RecordLayout layOutRecord(std::span<const rootsig::RootParameter> parameters,
                          uint32_t identifierBytes = kShaderIdentifierBytes);

enum class TableKind : uint8_t { RayGeneration, Miss, HitGroup, Callable };
inline constexpr std::array kTableKinds = {TableKind::RayGeneration, TableKind::Miss, TableKind::HitGroup,
                                           TableKind::Callable};
/// "raygen", "miss", "hit" or "callable".
std::string_view nameOf(TableKind table);
/// The table whose record a shader or hit group reads.
TableKind tableOf(const Export& item);

struct Record {
    size_t owner = 0;  ///< in StateObject::exports
    TableKind table = TableKind::HitGroup;
    RecordLayout layout;
};

/// One for each hit group and each raygen, miss and callable shader, and one for each hit shader that is in no group.
std::vector<Record> recordsOf(const StateObject& state, uint32_t identifierBytes = kShaderIdentifierBytes);

/// The local root parameters of an export; empty if it has no local root signature.
std::span<const rootsig::RootParameter> parametersOf(const StateObject& state, const Export& item);

/// Where one export gets one resource from. Having both is an error, and so is having neither whole if there is a
/// global root signature.
struct Feed {
    ResourceRef resource;
    std::optional<rootsig::BindingMatch> local;
    std::optional<rootsig::BindingMatch> global;

    /// Whether this local root parameter binds any of the resource's registers.
    bool isFedBy(size_t parameter) const;
};

/// One for each of Export::resources.
std::vector<Feed> feedsOf(const StateObject& state, const Export& item);
/// The resources among `feeds` that a local root parameter binds.
std::vector<std::string> namesFedBy(const StateObject& state, std::span<const Feed> feeds, size_t parameter);

/// Why the record that D3D12 wants may not be the one that the given files make; empty if nothing suggests so.
std::string doubtAboutRecord(const StateObject& state, const Export& item);

/// The root signature that gives a resource. Static is a static sampler of either; Mixed means that shaders differ.
enum class BoundBy : uint8_t { Unknown, Local, Static, Global, Mixed };
/// "local", "static", "global", "mixed"; empty for Unknown.
std::string_view nameOf(BoundBy source);
BoundBy boundBy(const Feed& feed);
/// For each resource of one library, over all the shaders that use it.
std::vector<BoundBy> boundBy(const StateObject& state, size_t library);
/// For each resource of a shader that is no library.
std::vector<BoundBy> boundBy(const dxil::Shader& shader, const rootsig::RootSignature& signature);

}  // namespace dxlens::raytracing
