#pragma once

#include "core/container/container.h"
#include "core/dxil/resource.h"
#include "core/dxil/signature.h"
#include "core/ir/module.h"

#include <memory>

namespace dxlens::dxil {

struct Version {
    uint32_t major = 0;
    uint32_t minor = 0;
    friend auto operator<=>(const Version&, const Version&) = default;
};

/// Of a hull shader; a domain shader has only `domain` and `inputControlPoints`.
struct TessellationState {
    ir::FunctionId patchConstantFunction;
    uint32_t inputControlPoints = 0;  ///< at most 32, like the output ones
    uint32_t outputControlPoints = 0;
    TessDomain domain = TessDomain::Undefined;
    TessPartitioning partitioning = TessPartitioning::Undefined;
    TessOutput output = TessOutput::Undefined;
    float maxFactor = 64;
};

struct GeometryState {
    InputPrimitive input = InputPrimitive::Undefined;
    uint32_t maxVertices = 0;
    uint32_t activeStreams = 0;  ///< a mask
    OutputTopology topology = OutputTopology::Undefined;
    uint32_t instances = 1;
};

struct MeshState {
    uint32_t maxVertices = 0;
    uint32_t maxPrimitives = 0;
    MeshTopology topology = MeshTopology::Undefined;
};

struct WaveSize {
    uint32_t min = 0;  ///< 0 if the shader asks for none
    uint32_t max = 0;  ///< 0 unless it gives a range
    uint32_t preferred = 0;
};

struct EntryPoint {
    std::string name;        ///< as exported, without C++ mangling
    std::string symbolName;  ///< as the metadata has it
    Stage stage = Stage::Vertex;
    ir::FunctionId function;  ///< defined; none in a pass-through hull shader and where there is no DXIL code
    std::array<Signature, 3> signatures;
    TessellationState tessellation;
    GeometryState geometry;
    MeshState mesh;
    std::array<uint32_t, 3> threads = {0, 0, 0};
    WaveSize waveSize;
    uint32_t payloadBytes = 0;    ///< of a mesh, amplification or ray-tracing shader; also callable data
    uint32_t attributeBytes = 0;  ///< of a hit shader
    ir::MetadataId record;        ///< in `dx.entryPoints`, for the properties that are not decoded here

    const Signature& signature(SignatureKind kind) const { return signatures[static_cast<size_t>(kind)]; }
    Signature& signature(SignatureKind kind) { return signatures[static_cast<size_t>(kind)]; }
    const Signature& inputs() const { return signature(SignatureKind::Input); }
    const Signature& outputs() const { return signature(SignatureKind::Output); }
    const Signature& patchConstants() const { return signature(SignatureKind::PatchConstant); }
};

/// What kind of code a shader was loaded from.
enum class Form : uint8_t {
    Bitcode,         ///< DXIL, in a container or not: the only form that can be patched or run
    Listing,         ///< DXIL as text
    LlvmSignatures,  ///< LLVM's IR with `dx.semantic.signatures`
    GenIsa,          ///< a hull shader in the IR of Intel's compiler
    Legacy,          ///< shader model 4 or 5: signatures, and an empty module
};

/// A `dx.op` call that does not fit the opcode table, the signatures or the resources. It stays in the module, where
/// analyses take it for a call to an unknown function.
struct BadInstruction {
    enum class Kind : uint8_t {
        Harmless,  ///< it only reads, and nothing uses its result
        Harmful,
        TooNew,  ///< an unknown opcode of a shader model after 6.9
    };
    ir::ValueId instruction;
    Kind kind = Kind::Harmful;
    std::string reason;  ///< "in function main, LoadInput names element 9, but..."
};

/// A module with its DXIL metadata decoded and checked. But for the `badInstructions`, every `dx.op` call fits the
/// opcode table; in the functions that an entry point reaches, signature accesses name an existing element with a
/// constant, and a constant row or column lies inside it.
///
/// Loaded shaders are shared as `ShaderPtr` and never change. A patch edits a copy, both its module and these
/// fields, and the metadata and the container are then rebuilt from them.
struct Shader {
    std::string path;
    Form form = Form::Bitcode;
    container::Container container;  ///< empty if the code came without one
    ir::Module module;

    Stage stage = Stage::Vertex;
    Version shaderModel;
    Version dxilVersion;
    Version validatorVersion;  ///< 0.0 means unvalidated, and gets the newest formats
    uint64_t flags = 0;
    std::vector<EntryPoint> entries;  ///< exactly one, or any number in a library
    std::vector<Resource> resources;  ///< SRVs, UAVs, CBVs, then samplers, each in ID order
    std::optional<std::vector<uint32_t>> storedViewIdState;
    std::vector<BadInstruction> badInstructions;

    bool isLibrary() const { return stage == Stage::Library; }
    bool has(ShaderFlag flag) const { return (flags & maskOf(flag)) != 0; }
    bool validatorAtLeast(Version version) const {
        return validatorVersion == Version{} || validatorVersion >= version;
    }
    /// The entry point of a shader that is no library.
    const EntryPoint& entry() const { return entries.front(); }
    const EntryPoint* findEntry(std::string_view name) const;
    const Resource* findResource(ResourceClass resourceClass, uint64_t id) const;
    /// A bare `.ll` may state none.
    bool hasShaderModel() const { return shaderModel.major != 0; }
    /// The first bad instruction that leaves it unknown what the code does, or null.
    const BadInstruction* obscuringInstruction() const;
    /// "vs_6_1", or "vs" without a shader model.
    std::string profile() const;
};

using ShaderPtr = std::shared_ptr<const Shader>;

/// The defined functions that an entry point runs, a hull shader's patch-constant function included.
std::vector<ir::FunctionId> functionsOf(const Shader& shader, const EntryPoint& entry);

/// Fails if a bad instruction leaves it unknown what the code does. `work` is a participle, such as "patched".
Error requireKnownCode(const Shader& shader, std::string_view work);

/// "Hit" for "\01?Hit@@YAXUPayload@@@Z"; any other name as it is.
std::string_view unmangled(std::string_view symbolName);

}  // namespace dxlens::dxil
