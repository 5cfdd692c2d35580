#pragma once

#include "core/spirv/emitter.h"
#include "core/spirv/operand.h"
#include "core/spirv/scalar_layout.h"
#include "core/spirv/translate.h"
#include "core/spirv/value_table.h"

#include <deque>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <map>
#include <set>

namespace dxlens::spirv {

/// What the entry points of one SPIR-V module share.
struct ModuleState {
    explicit ModuleState(const Options& options) : options(options) { code.setUnrollsLoops(!options.isForLavapipe); }

    bool supports(Feature feature) const { return !options.supports || options.supports(feature); }

    const Options& options;
    Emitter code;
    std::set<Feature> features;  ///< those that no capability implies
    std::set<std::string> caveats;
    std::vector<LocatedResource> resources;
    llvm::DenseMap<const dxil::Resource*, ResourceSource> sources;
    uint32_t nextDescriptor = 1;
    std::map<const dxil::Shader*, ScalarLayout> layouts;
    std::map<const dxil::Shader*, ValueTable> values;
    uint64_t work = 0;  ///< see `Context::spend`
    /// Four consecutive threads of a group get the IDs of a 2 by 2 quad, since the device does not arrange that.
    bool makesQuads = false;
    bool readsDepthImages = false;
    uint64_t groupSharedBytes = 0;
};

/// The variables that an entry point makes on first use, and then finds again by kind and key.
enum class VariableKind : uint8_t {
    BuiltIn,
    Varying,
    PushConstants,
    ShaderRecord,
    Descriptors,
    OwnBinding,
    Payload,
    SamplePositions,
    MeshGroups,
    MeshVertexCount,
    HeldOutput,
    EmittedVertices,
};

/// The translation of one entry point.
///
/// A refusal does not unwind. It is kept, the code that met it carries on with any well-formed value, and the
/// translation stops after the current instruction.
class Context {
public:
    Context(ModuleState& state, const dxil::Shader& shader, const dxil::EntryPoint& entry)
        : state(state), code(state.code), options(state.options), shader(shader), entry(entry) {}

    ModuleState& state;
    Emitter& code;
    const Options& options;
    const dxil::Shader& shader;
    const dxil::EntryPoint& entry;

    llvm::SetVector<Id> interface;
    std::set<std::pair<spv::ExecutionMode, Ids>> modes;
    std::deque<MemoryObject> objects;
    llvm::DenseMap<std::pair<const dxil::Shader*, ir::ValueId>, const MemoryObject*> globals;
    /// The pixel inputs that are read at single vertices, by element ID.
    std::set<uint32_t> perVertexInputs;
    /// The outputs that must be multiplied by w before the vertex leaves; see `Link::isScaledByW`.
    std::vector<Id> outputsScaledByW;
    /// The components of a mesh shader's position that wait to be stored together; see `holdMeshPosition`.
    struct HeldPosition {
        uint32_t element = 0;
        Id vertex = 0;
        std::array<Id, 4> words = {};
    };
    std::optional<HeldPosition> heldPosition;
    /// Whether a barrier must make the writes to every UAV visible to other threads.
    bool sharesUavWrites = false;
    bool usesOtherLanes = false;
    bool hasLoneRayQuery = false;  ///< then `rayQueries` is that one
    uint64_t groupSharedBytes = 0;
    Id rayQueries = 0;  ///< the array of them, which is declared once its size is known
    uint32_t rayQueryCount = 0;
    uint32_t nesting = 0;  ///< of calls and constructs

    bool isStage(dxil::Stage stage) const { return entry.stage == stage; }
    bool hasThreadGroup() const;
    /// Notes the feature that the stage needs to write to a resource.
    void requireStores();
    void addMode(spv::ExecutionMode mode, Words operands = {}) { modes.emplace(mode, Ids(operands)); }

    template <class... Args>
    void refuse(std::format_string<const Args&...> pattern, const Args&... arguments) {
        if (!hasFailed())
            refusal_ = text(pattern, arguments...);
    }
    bool hasFailed() const { return !refusal_.empty(); }
    const std::string& refusal() const { return refusal_; }
    /// Counts work against a limit, since inlining and long vectors can multiply a small input. False once refused.
    bool spend(uint64_t amount) {
        state.work += amount;
        if (state.work > kMaxWork || code.idCount() > kMaxIds)
            refuse("with its calls inlined, the shader is too large for a SPIR-V module");
        return !hasFailed();
    }

    const ScalarLayout& layoutOf(const dxil::Shader& owner);
    /// The SPIR-V type of an integer or float, or of a pointer's offset.
    Id scalarType(const ir::Type& type);
    /// Refuses a type that is too large to list, and then gives none.
    llvm::SmallVector<ScalarLayout::Scalar, 4> scalarsOf(const dxil::Shader& owner, ir::TypeId type);
    Ids scalarTypes(const dxil::Shader& owner, ir::TypeId type);

    Id addVariable(spv::StorageClass storage, Id type, std::string_view name, Id initializer = 0);
    Id variable(VariableKind kind, uint64_t key, llvm::function_ref<Id()> create);
    /// A word of the invocation's own, which starts as zero.
    Id privateWord(VariableKind kind, std::string_view name);
    Id builtIn(spv::BuiltIn which, spv::StorageClass storage, Id type,
               llvm::ArrayRef<spv::Decoration> decorations = {});
    Id loadBuiltIn(spv::BuiltIn which, Id type);
    /// One component of a vector of three.
    Id loadBuiltIn(spv::BuiltIn which, Id scalarType, Id component);

    enum class PushConstant : uint8_t { Descriptors, Sink, RecordLog, View, LoggedRay };
    /// `component` selects one of LoggedRay's.
    Id pushConstant(PushConstant member, uint32_t component = 0);
    /// A word of the Vulkan shader record, counted from its RecordHeader.
    Id recordWord(Id index);

private:
    static constexpr uint64_t kMaxWork = uint64_t{1} << 24;
    static constexpr uint32_t kMaxIds = 4'000'000;  // SPIR-V's universal limit is a little higher

    std::map<std::pair<VariableKind, uint64_t>, Id> variables_;
    std::string refusal_;
};

}  // namespace dxlens::spirv
