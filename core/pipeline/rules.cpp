#include "core/pipeline/rules.h"

#include <algorithm>
#include <array>
#include <llvm/ADT/StringRef.h>

namespace dxlens::pipeline {
namespace {

using dxil::Stage;

constexpr Rule::Level kError = Rule::Level::Error;
constexpr Rule::Level kWarning = Rule::Level::Warning;
constexpr Rule::Level kEither = Rule::Level::Either;
constexpr uint32_t kRootMismatch = Rule::kRootMismatch;
constexpr uint32_t kInvalidBytecode = Rule::kInvalidBytecode;
// D3D12 has one message for each of these whole families.
constexpr uint32_t kBadRootSignature = 698;
constexpr uint32_t kBadStateObject = 1194;

constexpr Rule kRules[] = {
    // Stages
    {"stage-duplicate", kError, 1018, "Two shaders are of the same stage."},
    {"stage-compute", kError, 1022, "A compute shader is mixed with graphics stages."},
    {"stage-mesh", kError, 1248, "Mesh stages are mixed with vertex, tessellation or geometry stages."},
    {"stage-mesh-missing", kError, 1250, "An amplification shader is not followed by a mesh shader."},
    {"stage-bytecode", kError, 1046, "DXBC and DXIL shaders are mixed."},
    {"position-missing", kError, 682, "The stage before the pixel shader has no SV_Position output."},
    // Linkage
    {"link-missing", kError, 666, "An input has no output of the same semantic and index."},
    {"link-register", kError, 660, "An input and its output are in different registers."},
    {"link-mask", kError, 662, "An input takes columns that its output does not have."},
    {"link-type", kError, 661, "An input and its output differ in component type."},
    {"link-precision", kError, 665, "An input and its output differ in minimum precision."},
    {"link-system-value", kError, 663, "An input and its output differ in system value."},
    {"link-unwritten", kEither, 664,
     "A column is read but never written; a warning if other read columns are written."},
    {"link-primitive", kError, 681, "A geometry shader takes another primitive than the tessellator makes."},
    {"link-payload", kError, 1276, "An amplification and a mesh shader differ in payload size."},
    {"tess-signature", kError, 659, "A hull and a domain shader differ in control points or patch constants."},
    {"tess-control-points", kError, 669, "A hull and a domain shader differ in the number of control points."},
    {"tess-domain", kError, 670, "A hull and a domain shader differ in domain."},
    {"tess-stage-missing", kError, 667, "A whole pipeline has only one of a hull and a domain shader."},
    // Signatures
    {"signature-placement", kError, kInvalidBytecode, "An element lies where the packing rules forbid it."},
    {"signature-semantic", kError, kInvalidBytecode,
     "A semantic is not allowed at this point, or its name is empty or too long."},
    {"signature-duplicate", kError, kInvalidBytecode, "A semantic and index occur twice."},
    {"signature-type", kError, kInvalidBytecode, "A system value has the wrong type."},
    {"signature-interpolation", kError, kInvalidBytecode,
     "An interpolation mode is invalid, or interpolates an integer."},
    {"signature-index", kError, kInvalidBytecode, "A system value has an index or rows that it may not have."},
    {"signature-clip-cull", kError, kInvalidBytecode, "Clip and cull distances take more than 2 rows or 8 columns."},
    {"signature-mesh-rows", kError, kInvalidBytecode, "Vertex and primitive outputs take more than 32 rows together."},
    {"llvm-record", kError, 0, "A record or list of dx.semantic.signatures is malformed."},
    {"llvm-element", kError, 0, "An element of dx.semantic.signatures is malformed."},
    {"llvm-semantic", kError, 0, "An element of dx.semantic.signatures has a semantic that it may not have."},
    {"llvm-location", kError, 0, "An element of dx.semantic.signatures lies where it may not."},
    {"llvm-access", kError, 0, "A load or store does not fit its element of dx.semantic.signatures."},
    // Input layout
    {"input-missing", kError, 65, "A vertex input has no element in the layout."},
    {"input-type", kWarning, 245, "An element's format and its vertex input differ in type."},
    {"input-count", kError, 53, "The layout has more than 32 elements."},
    {"input-format", kError, 54, "An element's format is no vertex format."},
    {"input-slot", kError, 56, "An element's slot does not exist."},
    {"input-step-rate", kError, 58, "A per-vertex element has a step rate."},
    {"input-slot-class", kError, 59, "Elements of one slot advance at different rates."},
    {"input-alignment", kError, 61, "An element is misaligned, or lies beyond the largest vertex."},
    {"input-duplicate", kError, 62, "A semantic and index occur twice in the layout."},
    {"input-semantic-digit", kError, 239, "A semantic name in the layout ends in a digit."},
    // Root signatures
    {"root-duplicate", kError, 1018, "A pipeline is given more than one root signature of a kind."},
    {"root-damaged", kError, 697, "A root signature cannot be decoded."},
    {"root-signature-flags", kError, kBadRootSignature, "Flags are unknown or contradict each other."},
    {"root-signature-size", kError, kBadRootSignature, "A root signature that is not local takes more than 64 DWORDs."},
    {"root-signature-mixed-table", kError, kBadRootSignature, "A table mixes samplers with other descriptors."},
    {"root-signature-range", kError, kBadRootSignature,
     "A range is empty, overflows, or is appended to an unbounded one."},
    {"root-signature-overlap", kError, kBadRootSignature, "A register is bound twice for one stage."},
    {"root-signature-space", kError, kBadRootSignature, "A register space is one that the system reserves."},
    {"root-signature-visibility", kError, kBadRootSignature,
     "A local root signature has a binding for one stage only."},
    {"root-signature-sampler", kError, kBadRootSignature, "A static sampler has an invalid state."},
    {"root-unbound", kError, kRootMismatch, "Nothing binds a resource."},
    {"root-range", kError, kRootMismatch, "A resource array does not lie inside one range."},
    {"root-visibility", kError, kRootMismatch, "A visibility or a deny flag hides a resource from its stage."},
    {"root-descriptor", kError, kRootMismatch,
     "A root descriptor backs a texture, a typed buffer or a UAV with a counter."},
    {"root-heap-flag", kError, kRootMismatch,
     "A shader indexes a descriptor heap that the root signature does not open."},
    {"root-local", kError, kRootMismatch, "A graphics or compute shader is given a local root signature."},
    {"root-constants-overrun", kError, 0, "A shader uses a value beyond its root constants."},
    {"root-constants-indexed", kWarning, 0, "A shader reads root constants with a computed index."},
    {"root-input-layout-flag", kEither, 683,
     "The root signature allows no input layout; a warning if no layout is given."},
    {"root-differs", kWarning, 0, "The stages embed different root signatures."},
    // State objects
    {"subobjects-damaged", kError, kBadStateObject, "A library's subobjects cannot be decoded."},
    {"duplicate-export", kError, kBadStateObject, "Two exports have one name."},
    {"unresolved-name", kWarning, kBadStateObject,
     "A hit group or an association names something that no given file defines."},
    {"association-conflict", kError, kBadStateObject,
     "An export is explicitly associated with two different definitions."},
    {"association-ambiguous", kError, kBadStateObject, "An export has two different defaults of equal standing."},
    {"association-target", kError, kBadStateObject, "An association names a subobject that cannot be associated."},
    {"hit-group-shader", kError, kBadStateObject, "A hit group names a shader of the wrong kind."},
    {"hit-group-type", kError, kBadStateObject,
     "A procedural group has no intersection shader, or a triangle group has one."},
    {"hit-group-mismatch", kError, kBadStateObject, "The shaders of a hit group have different associations."},
    {"hit-group-attributes", kWarning, 0, "A hit shader takes more attributes than its group supplies."},
    {"hit-group-payload", kWarning, 0, "The hit shaders of a group take payloads of different sizes."},
    {"resource-unassigned", kError, kBadStateObject,
     "A shader with a root signature uses a resource that has no register."},
    {"record-size", kError, kBadStateObject, "A shader record takes more than 4096 bytes."},
    {"record-overlap", kError, kBadStateObject, "A local and a global root signature bind the same register."},
    {"record-static-sampler", kError, kBadStateObject, "Local root signatures define one static sampler differently."},
    {"record-globals-differ", kWarning, 0, "Exports have different global root signatures."},
    {"config-payload", kError, kBadStateObject, "A payload is larger than the shader config allows."},
    {"config-attributes", kError, kBadStateObject, "Hit attributes are larger than the shader config allows."},
    {"config-recursion", kEither, 0,
     "A ray is traced beyond the recursion limit; a warning if a condition may prevent it."},
    {"config-limit", kError, kBadStateObject,
     "A config allows over 32 bytes of attributes or a recursion depth over 31."},
    {"config-mismatch", kError, kBadStateObject, "Exports have different shader or pipeline configs."},
    {"config-missing", kWarning, kBadStateObject,
     "Some exports have a shader or pipeline config and others have none."},
    // View instancing
    {"view-storage", kError, 1104,
     "With one copy of each view-dependent scalar for each view, a signature does not fit."},
    {"view-mesh-storage", kError, 1272, "With one copy for each view, a mesh shader's outputs take more than 32 KiB."},
    {"view-signature", kError, 1103, "With several views, two stages do not list their elements alike."},
    {"view-id-slot", kError, kInvalidBytecode, "A pixel shader reads SV_ViewID but has no empty input row for it."},
    {"view-tess-factor", kWarning, 0, "A tessellation factor depends on the view."},
    {"view-missed", kWarning, 0, "An output depends on SV_ViewID, but DXC's ViewID state does not say so."},
    {"view-missed-input", kWarning, 0, "An output depends on an input, but DXC's ViewID state does not say so."},
    {"view-state-stale", kWarning, 0, "The stored ViewID state is not that of the code."},
    {"view-state-damaged", kError, kInvalidBytecode, "The stored ViewID state cannot be decoded."},
    // Containers
    {"hash-wrong", kError, kInvalidBytecode, "The container's hash is not that of its bytes."},
    {"hash-unsigned", kWarning, kInvalidBytecode, "The container is not signed."},
    {"hash-part", kWarning, 0, "The HASH part is not the hash of the code."},
    {"part-stale", kError, kInvalidBytecode, "A part that is derived from the module disagrees with it."},
};

struct StageMessages {
    Stage stage;
    uint32_t rootMismatch;
    uint32_t invalidBytecode;
};

constexpr StageMessages kStageMessages[] = {
    {Stage::Vertex, 688, 67},
    {Stage::Hull, 686, 290},
    {Stage::Domain, 687, 295},
    {Stage::Geometry, 689, 70},
    {Stage::Pixel, 690, 93},
    {Stage::Compute, 882, 322},
    {Stage::Mesh, 1245, 1265},
    {Stage::Amplification, 1244, 1278},
    {Stage::Library, kBadStateObject, kBadStateObject},
};

}  // namespace

std::span<const Rule> allRules() {
    return kRules;
}

const Rule* findRule(std::string_view name) {
    const Rule* rule = std::ranges::find(kRules, name, &Rule::name);
    return rule == std::end(kRules) ? nullptr : rule;
}

Error requireRule(std::string_view name) {
    if (findRule(name))
        return Error::success();
    const auto distance = [&](const Rule& rule) { return llvm::StringRef(name).edit_distance(rule.name); };
    return failure("there is no rule '{}'; the nearest is {}, and `dxlens check --list-rules` lists them all", name,
                   std::ranges::min_element(kRules, {}, distance)->name);
}

std::string_view nameOf(Rule::Level level) {
    constexpr std::array<std::string_view, 3> kNames = {"error", "warning", "error or warning"};
    return kNames[static_cast<size_t>(level)];
}

std::string messageIdText(const Rule& rule) {
    if (rule.messageId == kRootMismatch || rule.messageId == kInvalidBytecode)
        return rule.messageId == kRootMismatch ? "root mismatch" : "bytecode";
    return rule.messageId == 0 ? "" : std::to_string(rule.messageId);
}

uint32_t messageIdOf(std::string_view rule, Stage stage) {
    const Rule* found = findRule(rule);
    if (!found || found->messageId < kRootMismatch)
        return found ? found->messageId : 0;
    for (const StageMessages& messages : kStageMessages)
        if (messages.stage == stage)
            return found->messageId == kRootMismatch ? messages.rootMismatch : messages.invalidBytecode;
    return 0;
}

}  // namespace dxlens::pipeline
