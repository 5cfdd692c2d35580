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
    {"stage-duplicate", kError, 1018, "Two shaders are of the same stage.",
     "Check one pipeline at a time, or list several in a manifest."},
    {"stage-compute", kError, 1022, "A compute shader is mixed with graphics stages.",
     "Check the compute shader by itself, or as a pipeline of its own in a manifest."},
    {"stage-mesh", kError, 1248, "Mesh stages are mixed with vertex, tessellation or geometry stages.",
     "Use either the vertex, hull, domain and geometry stages, or the amplification and mesh stages."},
    {"stage-mesh-missing", kError, 1250, "An amplification shader is not followed by a mesh shader.",
     "Add the mesh shader that DispatchMesh launches."},
    {"stage-bytecode", kError, 1046, "DXBC and DXIL shaders are mixed.",
     "Compile every stage with DXC, for shader model 6.0 or later."},
    {"position-missing", kError, 682, "The stage before the pixel shader has no SV_Position output.",
     "Give the last stage before the rasterizer a float4 output with the semantic SV_Position."},
    // Linkage
    {"link-missing", kError, 666,
     "An input has no output of the same semantic and index, and the hardware does not supply it.",
     "Write the semantic in the stage before, or remove the input."},
    {"link-register", kError, 660, "An input and its output are in different registers.",
     "Declare the same members in the same order in both stages, or run `dxlens patch relink`."},
    {"link-mask", kError, 662,
     "An input takes columns that its output lacks, or is narrower than a mesh shader's output.",
     "Declare the element with the same width, behind the same elements, in both stages."},
    {"link-type", kError, 661, "An input and its output differ in component type.",
     "Declare the element with the same scalar type in both stages."},
    {"link-precision", kError, 665, "An input and its output differ in minimum precision.",
     "Compile both stages with -enable-16bit-types, or both without it."},
    {"link-system-value", kError, 663, "An input and its output differ in system value.",
     "Pass the value under a name without SV_."},
    {"link-unwritten", kEither, 664, "A column is read but never written; a warning if other read columns are written.",
     "Write every column that the next stage reads."},
    {"link-primitive", kError, 681, "A geometry shader takes another primitive than the tessellator makes.",
     "Make the geometry shader's input primitive the hull shader's output topology."},
    {"link-payload", kError, 1276, "An amplification and a mesh shader differ in payload size.",
     "Use one payload struct in both stages."},
    {"tess-signature", kError, 659, "A hull and a domain shader differ in control points or patch constants.",
     "Give both stages the same control-point and patch-constant structs."},
    {"tess-control-points", kError, 669, "A hull and a domain shader differ in the number of control points.",
     "Size the domain shader's OutputPatch by the hull shader's [outputcontrolpoints]."},
    {"tess-domain", kError, 670, "A hull and a domain shader differ in domain.", "Give both stages the same [domain]."},
    {"tess-stage-missing", kError, 667, "A whole pipeline has only one of a hull and a domain shader.",
     "Add the other tessellation stage, or leave out both."},
    // Signatures
    {"signature-placement", kError, kInvalidBytecode, "An element lies where the packing rules forbid it.",
     "Compile the shader again, or correct the rows and columns that a tool gave its elements."},
    {"signature-semantic", kError, kInvalidBytecode,
     "A semantic is not allowed at this point, or its name is empty or too long.",
     "Rename the element, or move the system value to a stage that may have it."},
    {"signature-duplicate", kError, kInvalidBytecode, "A semantic and index occur twice.",
     "Give one of the elements another name or index; an array takes an index for each row."},
    {"signature-type", kError, kInvalidBytecode, "A system value has the wrong type.",
     "Declare the system value with the type that HLSL gives it."},
    {"signature-interpolation", kError, kInvalidBytecode,
     "An interpolation mode is invalid, or interpolates an integer.",
     "Use nointerpolation for integers, and a mode that the system value allows."},
    {"signature-index", kError, kInvalidBytecode, "A system value has an index or rows that it may not have.",
     "Declare the system value with an index and a size that HLSL allows it."},
    {"signature-clip-cull", kError, kInvalidBytecode, "Clip and cull distances take more than 2 rows or 8 columns.",
     "Use at most 8 clip and cull distances, in at most two vectors."},
    {"signature-mesh-rows", kError, kInvalidBytecode, "Vertex and primitive outputs take more than 32 rows together.",
     "Remove outputs, or join small ones into vectors."},
    {"llvm-record", kError, 0, "A record or list of dx.semantic.signatures is malformed.",
     "Give each entry function one record of itself, its input list and its output list."},
    {"llvm-element", kError, 0, "An element of dx.semantic.signatures is malformed.",
     "Give the element all 13 operands, with values in their ranges."},
    {"llvm-semantic", kError, 0, "An element of dx.semantic.signatures has a semantic that it may not have.",
     "Correct the element's name, kind or indices."},
    {"llvm-location", kError, 0, "An element of dx.semantic.signatures lies where it may not.",
     "Move the element to free rows and columns inside the signature."},
    {"llvm-access", kError, 0, "A load or store does not fit its element of dx.semantic.signatures.",
     "Make the access name an existing element, and a row, a column and a type that it has."},
    // Input layout
    {"input-missing", kError, 65, "A vertex input has no element in the layout.",
     "Add an element of that semantic and index to the layout, or remove the input."},
    {"input-type", kWarning, 245, "An element's format and its vertex input differ in type.",
     "Choose a format that is read as the input's type: FLOAT or NORM for float, UINT or SINT for integers."},
    {"input-count", kError, 53, "The layout has more than 32 elements.",
     "Remove elements, or fetch them from a buffer in the shader."},
    {"input-format", kError, 54, "An element's format is no vertex format.",
     "Choose a DXGI format that the input assembler can read."},
    {"input-slot", kError, 56, "An element's slot does not exist.", "Use a slot from 0 to 31."},
    {"input-step-rate", kError, 58, "A per-vertex element has a step rate.",
     "Set the step rate to 0, or make the element per-instance."},
    {"input-slot-class", kError, 59, "Elements of one slot advance at different rates.",
     "Move elements that advance at another rate to a slot of their own."},
    {"input-alignment", kError, 61, "An element is misaligned, or lies beyond the largest vertex.",
     "Align the offset to the format, and keep the vertex within 2048 bytes."},
    {"input-duplicate", kError, 62, "A semantic and index occur twice in the layout.",
     "Remove one of the elements, or give it another index."},
    {"input-semantic-digit", kError, 239, "A semantic name in the layout ends in a digit.",
     "Move the digit from the name into the semantic index."},
    // Pipeline state
    {"topology-undefined", kError, 673, "A pipeline without a mesh shader leaves its topology type undefined.",
     "Set PrimitiveTopologyType."},
    {"topology-patch", kError, 668,
     "Tessellation is given another topology type than patch, or patches go to no stage that takes them.",
     "Use the patch topology type with a hull and a domain shader, and only then."},
    {"topology-geometry", kError, 681, "A geometry shader takes another primitive than the topology type.",
     "Make the topology type that of the geometry shader's input."},
    {"topology-mesh", kError, 1323, "A mesh shader makes another primitive than the topology type.",
     "Make the topology type the mesh shader's [outputtopology]."},
    {"target-count", kError, 656, "There are more than 8 render targets.",
     "Pack the outputs into 8 targets, or draw twice."},
    {"target-format", kError, 0, "A render or depth target has a format that cannot serve as one.",
     "Use a typed color format for a render target, and a D format for depth."},
    {"target-type", kEither, 677, "A pixel output and its render target differ in type; a warning if only in sign.",
     "Choose a format that holds the output's type: FLOAT or NORM for float, UINT or SINT for integers."},
    {"target-blend", kError, 676, "An integer render target is blended.", "Turn blending off for that target."},
    {"target-missing", kWarning, 679, "A pixel output has no render target.",
     "Add the target's format, or remove the output."},
    {"target-depth-missing", kWarning, 680, "A pixel shader writes depth or stencil, and there is no depth target.",
     "Set the depth format, or remove the output."},
    {"shader-model", kError, 0, "A shader needs a newer shader model than the device has.",
     "Compile it for the older model, or ask for a newer device."},
    {"missing-stage", kError, 657, "A complete pipeline lacks a stage that it needs.",
     "Add the stage, or take `complete` out."},
    {"missing-input-layout", kError, 658, "A complete pipeline has vertex inputs and no input layout.",
     "Give the pipeline an input layout."},
    {"missing-root-signature", kError, 691, "A complete pipeline has no root signature.",
     "Give the pipeline a root signature, or embed one in a shader."},

    // Root signatures
    {"root-duplicate", kError, 1018, "A pipeline is given more than one root signature of a kind.",
     "Give one root signature, or for libraries one global and one local."},
    {"root-damaged", kError, 697, "A root signature cannot be decoded.",
     "Compile or serialize the root signature again."},
    {"root-signature-flags", kError, kBadRootSignature, "Flags are unknown or contradict each other.",
     "Remove the unknown flags, and keep one of those that exclude each other."},
    {"root-signature-size", kError, kBadRootSignature, "A root signature that is not local takes more than 64 DWORDs.",
     "Move root constants or root descriptors into a descriptor table, which takes one DWORD."},
    {"root-signature-mixed-table", kError, kBadRootSignature, "A table mixes samplers with other descriptors.",
     "Give the samplers a table of their own."},
    {"root-signature-range", kError, kBadRootSignature,
     "A range is empty, overflows, or is appended to an unbounded one.",
     "Give the range a count that fits, and an explicit offset behind an unbounded range."},
    {"root-signature-overlap", kError, kBadRootSignature, "A register is bound twice for one stage.",
     "Narrow one binding, move it to another space, or make the two visible to different stages."},
    {"root-signature-space", kError, kBadRootSignature, "A register space is one that the system reserves.",
     "Use a register space below 0xFFFFFFF0."},
    {"root-signature-visibility", kError, kBadRootSignature, "A local root signature has a binding for one stage only.",
     "Give every binding of a local root signature SHADER_VISIBILITY_ALL."},
    {"root-signature-sampler", kError, kBadRootSignature, "A static sampler has an invalid state.",
     "Correct the sampler state that the message names."},
    {"root-unbound", kEither, kRootMismatch,
     "Nothing binds a resource; a warning if the application may add a local root signature.",
     "Bind the register in the root signature. For $Globals, declare constants `static const`."},
    {"root-range", kError, kRootMismatch, "A resource array does not lie inside one range.",
     "Widen one range until it holds the whole array."},
    {"root-visibility", kError, kRootMismatch, "A visibility or a deny flag hides a resource from its stage.",
     "Make the binding visible to the stage, and remove that stage's deny flag."},
    {"root-descriptor", kError, kRootMismatch,
     "A root descriptor backs a texture, a typed buffer or a UAV with a counter.",
     "Bind the resource through a descriptor table."},
    {"root-heap-flag", kError, kRootMismatch,
     "A shader indexes a descriptor heap that the root signature does not open.",
     "Add the heap's DIRECTLY_INDEXED flag to the root signature."},
    {"root-local", kError, kRootMismatch, "A graphics or compute shader is given a local root signature.",
     "Remove the LOCAL_ROOT_SIGNATURE flag; it is for ray-tracing shaders only."},
    {"root-constants-overrun", kError, 0, "A shader uses a value beyond its root constants.",
     "Raise num32BitConstants, or bind the buffer as a CBV."},
    {"root-constants-indexed", kWarning, 0, "A shader reads root constants with a computed index.",
     "Use constant indices only, or bind the buffer as a CBV."},
    {"root-input-layout-flag", kEither, 683,
     "The root signature allows no input layout; a warning if no layout is given.",
     "Add RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT)."},
    {"root-differs", kWarning, 0, "The stages embed different root signatures.",
     "Embed the same root signature in every stage, or pass one when the pipeline is created."},
    // State objects
    {"subobjects-damaged", kError, kBadStateObject, "A library's subobjects cannot be decoded.",
     "Compile the library again."},
    {"duplicate-export", kError, kBadStateObject, "Two exports have one name.",
     "Rename one of them, for example with DXC's -exports."},
    {"export-missing", kError, kBadStateObject, "The application lists an export that its library does not have.",
     "Correct the name in the list of exports."},
    {"duplicate-function", kEither, kBadStateObject,
     "Two libraries export one function; a warning unless the pipeline is complete.",
     "Export it from one library only, or list the exports when the application adds the libraries."},
    {"undefined-function", kEither, kBadStateObject,
     "A library calls a function that no given library exports; a warning unless the pipeline is complete.",
     "Add the library that defines it with the same parameters, and mark the definition `export`."},
    {"unresolved-name", kEither, kBadStateObject,
     "A hit group or an association names something that no given file defines; a warning unless the pipeline is "
     "complete.",
     "Correct the name, or add the library that defines it."},
    {"association-conflict", kError, kBadStateObject,
     "An export is explicitly associated with two different definitions.",
     "Remove one of the associations, or make the two definitions equal."},
    {"association-ambiguous", kError, kBadStateObject, "An export has two different defaults of equal standing.",
     "Associate each subobject explicitly with the exports that it is meant for."},
    {"association-target", kError, kBadStateObject, "An association names a subobject that cannot be associated.",
     "Name a root signature or a config first, and the hit groups and shaders second."},
    {"hit-group-shader", kError, kBadStateObject, "A hit group names a shader of the wrong kind.",
     "Name the any-hit shader first, then the closest-hit and the intersection shader."},
    {"hit-group-type", kError, kBadStateObject,
     "A procedural group has no intersection shader, or a triangle group has one.",
     "Give an intersection shader to every procedural group, and to no triangle group."},
    {"hit-group-mismatch", kError, kBadStateObject, "The shaders of a hit group have different associations.",
     "Associate the subobject with the hit group itself."},
    {"hit-group-attributes", kWarning, 0, "A hit shader takes more attributes than its group supplies.",
     "Take the struct of the group's ReportHit, or BuiltInTriangleIntersectionAttributes."},
    {"hit-group-payload", kWarning, 0, "The hit shaders of a group take payloads of different sizes.",
     "Declare the same payload in the any-hit and the closest-hit shader."},
    {"resource-unassigned", kEither, kBadStateObject,
     "A shader uses a resource that has no register; a warning if it has no root signature.",
     "Declare it with a register. For $Globals, declare constants `static const`."},
    {"record-size", kError, kBadStateObject, "A shader record takes more than 4096 bytes.",
     "Move constants into a buffer behind a root CBV."},
    {"record-overlap", kError, kBadStateObject, "A local and a global root signature bind the same register.",
     "Keep local arguments in a register space of their own."},
    {"record-static-sampler", kError, kBadStateObject, "Local root signatures define one static sampler differently.",
     "Give the samplers the same definition, or different registers."},
    {"record-globals-differ", kWarning, 0, "Exports have different global root signatures.",
     "Give all shaders of one dispatch the same global root signature."},
    {"config-payload", kError, kBadStateObject, "A payload is larger than the shader config allows.",
     "Raise MaxPayloadSizeInBytes, even for a payload with access qualifiers, or shrink the struct."},
    {"config-attributes", kError, kBadStateObject, "Hit attributes are larger than the shader config allows.",
     "Raise MaxAttributeSizeInBytes, or shrink the struct."},
    {"config-recursion", kEither, 0,
     "A ray is traced beyond the recursion limit; a warning if a condition may prevent it.",
     "Raise MaxTraceRecursionDepth, or trace from a loop in the ray generation shader."},
    {"config-limit", kError, kBadStateObject,
     "A config allows over 32 bytes of attributes or a recursion depth over 31.",
     "Lower the limit. A shader config has the payload size first, and the attribute size second."},
    {"config-flags", kError, kBadStateObject, "A pipeline config skips both triangles and procedural primitives.",
     "Keep at most one of the two flags."},
    {"config-mismatch", kError, kBadStateObject, "Exports have different shader or pipeline configs.",
     "Give all shaders of the state object one config of each kind."},
    {"config-missing", kEither, kBadStateObject,
     "An export has no shader or pipeline config; a warning unless the pipeline is complete.",
     "Add the export to the association, or leave that association's list empty."},
    // Work graphs
    {"graph-output-missing", kError, kBadStateObject, "A node has an output to a node that no given library has.",
     "Add the library that has the node, correct the [NodeID], or mark the output [AllowSparseNodes]."},
    {"graph-record-size", kError, kBadStateObject, "An output's records and its target's input differ in size.",
     "Declare the output and the input with one record struct."},
    {"graph-record-layout", kWarning, 0,
     "They have the same size, but other members or another place for SV_DispatchGrid.",
     "Declare the output and the input with one record struct."},
    {"graph-record-tracking", kError, kBadStateObject,
     "Only one end of an edge has [NodeTrackRWInputSharing], or an entry calls FinishedCrossGroupSharing.",
     "Use one record struct at both ends, and track only records that come from another node."},
    {"graph-duplicate-node", kError, kBadStateObject, "Two shaders have one node ID.",
     "Give one of them another [NodeID], or another index in the array."},
    {"graph-node-array", kError, kBadStateObject, "The nodes of one array differ in their launch or their input.",
     "Declare the launch and the input of all nodes of an array alike."},
    {"graph-grid", kError, kBadStateObject, "A broadcasting node has no dispatch grid, or one that is too large.",
     "Give it [NodeDispatchGrid], or [NodeMaxDispatchGrid] and an SV_DispatchGrid, within 65,535 groups on a side."},
    {"graph-output-limit", kError, kBadStateObject,
     "A node declares more output records, bytes or outputs than its launch mode allows.",
     "Lower [MaxRecords], share budgets with [MaxRecordsSharedWith], or make the records smaller."},
    {"graph-max-records", kError, 0, "One call asks for more records than the output's [MaxRecords].",
     "Raise [MaxRecords] to what a whole group can ask for."},
    {"graph-shared-input", kError, kBadStateObject, "A node shares an input that cannot be shared.",
     "Remove [NodeShareInputOf], and send the node records of its own."},
    {"graph-recursion", kError, kBadStateObject, "A node sends records to itself without [NodeMaxRecursionDepth].",
     "Declare the depth, and stop when GetRemainingRecursionLevels() is 0."},
    {"graph-cycle", kError, kBadStateObject, "Records go round in a circle of several nodes.",
     "Merge the nodes, or unroll the circle."},
    {"graph-depth", kError, kBadStateObject,
     "A chain of nodes is longer than 32, with each level of recursion counted.",
     "Lower [NodeMaxRecursionDepth], or merge nodes."},
    {"graph-node-count", kError, kBadStateObject,
     "The node IDs take more than 24 bits, with the gaps in arrays counted.",
     "Number the nodes of each array from 0, without wide gaps."},
    // View instancing
    {"view-storage", kError, 1104,
     "With one copy of each view-dependent scalar for each view, a signature does not fit.",
     "Draw fewer views at once, or compute view-dependent values in a later stage."},
    {"view-mesh-storage", kError, 1272, "With one copy for each view, a mesh shader's outputs take more than 32 KiB.",
     "Draw fewer views at once, or output fewer vertices or view-dependent values."},
    {"view-signature", kError, 1103, "With several views, two stages do not list their elements alike.",
     "Declare the same elements in the same order in both stages, with generated values last."},
    {"view-id-slot", kError, kInvalidBytecode, "A pixel shader reads SV_ViewID but has no empty input row for it.",
     "Remove or pack inputs until one row is empty."},
    {"view-tess-factor", kWarning, 0, "A tessellation factor depends on the view.",
     "Compute the factors from a point that all views share."},
    {"view-missed", kWarning, 0, "An output depends on SV_ViewID, but DXC's ViewID state does not say so.",
     "Follow the finding's chain to the step that DXC misses, and make the dependency plain there."},
    {"view-missed-input", kWarning, 0, "An output depends on an input, but DXC's ViewID state does not say so.",
     "Follow the finding's chain to the step that DXC misses, and make the dependency plain there."},
    {"view-state-stale", kWarning, 0, "The stored ViewID state is not that of the code.", "Compile the shader again."},
    {"view-state-damaged", kError, kInvalidBytecode, "The stored ViewID state cannot be decoded.",
     "Compile the shader again."},
    // Suspect code
    {"index-non-uniform", kWarning, 0,
     "A resource's index may differ between lanes, and is not marked with NonUniformResourceIndex.",
     "Wrap the index in NonUniformResourceIndex where the array or heap is indexed."},
    {"ray-payload", kWarning, 0,
     "The constants of a TraceRay or CallShader select a shader with another payload, or a record past the table.",
     "Correct the call's indices, or give the call and the shader one payload struct."},
    {"position-not-precise", kWarning, 0,
     "A depth pass and a color pass compute the position alike in two shaders, without `precise`.",
     "Declare SV_Position `precise` in both shaders."},
    {"writes-nothing", kWarning, 0, "A shader writes no output and no UAV.",
     "Look for what removed its stores, or stop compiling that permutation."},

    // Containers and code
    {"bad-instruction", kError, kInvalidBytecode,
     "A call does not fit its opcode, the signatures or the resources, such as a load outside its element.",
     "Correct the source or the tool that made the instruction, and compile with validation."},
    {"bad-instruction-unused", kWarning, 0, "Such a call only reads, and nothing uses its result.",
     "Correct the tool that made the instruction; a patch that edits the shader removes it."},
    {"hash-wrong", kError, kInvalidBytecode, "The container's hash is not that of its bytes.",
     "Compile the shader again, or validate and sign it with dxv."},
    {"hash-unsigned", kWarning, kInvalidBytecode, "The container has no hash, or the bypass hash.",
     "Compile with validation, or validate and sign the container with dxv."},
    {"hash-preview", kWarning, kInvalidBytecode,
     "The preview hash needs developer mode and experimental shader models on every runtime.",
     "Compile for a released shader model before shipping."},
    {"hash-part", kWarning, 0, "The HASH part is not the hash of the code.",
     "Compile the shader again, so that it and its PDB have the same hash."},
    {"part-stale", kError, kInvalidBytecode, "A part that is derived from the module disagrees with it.",
     "Compile the shader again, or rebuild its parts with `dxlens patch none`."},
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

std::string descriptionOf(const Rule& rule) {
    constexpr std::array<std::string_view, 3> kConsequences = {
        "D3D12 refuses such a pipeline, or leaves what it does undefined.",
        "The files alone do not prove that D3D12 refuses the pipeline, but it is suspect.",
        "As an error, D3D12 refuses the pipeline or leaves what it does undefined."};
    std::string description = text("{} {}", rule.summary, kConsequences[static_cast<size_t>(rule.level)]);
    if (rule.messageId == kRootMismatch)
        description += " The debug layer reports it as a mismatch between the stage and its root signature.";
    else if (rule.messageId == kInvalidBytecode)
        description += " The debug layer reports it as invalid bytecode.";
    else if (rule.messageId != 0)
        description += text(" The debug layer's message for it is {}.", rule.messageId);
    return description;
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
