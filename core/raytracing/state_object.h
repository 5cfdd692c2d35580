#pragma once

#include "core/dxil/finding.h"
#include "core/raytracing/application_state.h"

#include <array>
#include <llvm/ADT/StringMap.h>
#include <span>

namespace dxlens::raytracing {

/// What can be associated with an export. Both kinds of pipeline config fill the same role.
enum class Role : uint8_t { LocalRootSignature, GlobalRootSignature, ShaderConfig, PipelineConfig, StateObjectConfig };
inline constexpr size_t kRoleCount = 5;

/// "local root signature".
std::string_view nameOf(Role role);
/// Nothing for a hit group or an association.
std::optional<Role> roleOf(SubobjectKind kind);

/// Where a subobject is declared.
struct Scope {
    enum class Kind : uint8_t { Library, Collection, Pipeline };
    Kind kind = Kind::Pipeline;
    size_t index = 0;  ///< of the library or collection
    friend auto operator<=>(const Scope&, const Scope&) = default;
};

struct ScopedSubobject : Subobject {
    Scope scope;
};

/// How an export came by a subobject. The numbers are positions in StateObject::subobjects.
struct Association {
    enum class Kind : uint8_t {
        Explicit,   ///< `through` names the export, or a hit group that has it
        EmptyList,  ///< `through` names no export, which makes it a default
        Unclaimed,  ///< no association of its scope names the subobject, which makes it a default
        Inherited,  ///< a hit group has it from its shaders, even from absent ones
    };
    Kind kind = Kind::Explicit;
    size_t subobject = 0;
    std::optional<size_t> through;
    std::optional<size_t> rival;       ///< a different definition with an equal claim, which is an error
    std::optional<size_t> overridden;  ///< a library's subobject that the application's replaced
};

struct FunctionRef {
    size_t library = 0;
    ir::FunctionId function;
    friend auto operator<=>(const FunctionRef&, const FunctionRef&) = default;
};

struct ResourceRef {
    size_t library = 0;
    size_t index = 0;  ///< in Shader::resources
    friend auto operator<=>(const ResourceRef&, const ResourceRef&) = default;
};

/// A ray-tracing shader or a hit group.
struct Export {
    std::string name;
    Scope scope;                              ///< always a library for a shader
    const dxil::EntryPoint* entry = nullptr;  ///< null for a hit group
    std::optional<size_t> hitGroup;           ///< a group's position in StateObject::subobjects
    std::vector<size_t> shaders;              ///< a group's shaders that exist, in StateObject::exports
    std::vector<size_t> groups;               ///< the groups that a shader is in, likewise
    std::vector<FunctionRef> functions;       ///< that a shader runs, in any library; its own comes first
    std::vector<ResourceRef> resources;       ///< that those functions or a group's shaders use, ascending
    std::array<std::optional<Association>, kRoleCount> associations;
    std::vector<std::string> absentShaders;    ///< those of a group that no given library defines
    std::vector<std::string> absentFunctions;  ///< likewise, those that a shader calls
    bool awaitsSubobject = false;              ///< an association gives it one that no given file defines

    bool isHitGroup() const { return entry == nullptr; }
    const std::optional<Association>& association(Role role) const { return associations[static_cast<size_t>(role)]; }
};

/// "hit group" or "miss shader".
std::string kindOf(const Export& item);
/// Whether it is a hit or intersection shader in no group. D3D12 gives such a shader no identifier.
bool lacksGroup(const Export& item);

/// One or more libraries and what the application adds, with every association resolved. It points into the
/// libraries, which must outlive it.
struct StateObject {
    std::vector<const dxil::Shader*> libraries;
    std::vector<ScopedSubobject> subobjects;
    std::vector<Export> exports;  ///< each library's shaders in entry order, then the hit groups
    llvm::StringMap<std::vector<size_t>> exportsByName;
    llvm::StringMap<FunctionRef> exportedFunctions;  ///< by symbol name
    /// What went wrong in putting it together: "association-conflict", "association-ambiguous",
    /// "association-target", "hit-group-shader", "hit-group-type", "hit-group-mismatch", "duplicate-export" and, as a
    /// warning, "unresolved-name".
    std::vector<Finding> findings;

    const Export* findExport(std::string_view name) const;
    /// Applications rename exports as they add libraries, so several may have one name; a library then means its own.
    std::vector<size_t> exportsNamed(std::string_view name, Scope from = {}) const;
    /// Null if the export has none.
    const ScopedSubobject* associated(const Export& item, Role role) const;
    const rootsig::RootSignature* localRootSignature(const Export& item) const;
    const rootsig::RootSignature* globalRootSignature(const Export& item) const;
    const dxil::Resource& resource(ResourceRef ref) const { return libraries[ref.library]->resources[ref.index]; }
    /// The definition that an instruction calls, in its own library or another; nothing for any other instruction.
    std::optional<FunctionRef> calleeOf(size_t library, ir::ValueId instruction) const;
    /// The path of a library; empty for the application's scopes.
    std::string fileOf(Scope scope) const;
};

/// Shaders that are no library add nothing, but keep their positions. Fails only on a damaged part.
Expected<StateObject> buildStateObject(std::span<const dxil::Shader* const> libraries,
                                       const ApplicationState& application = {});
Expected<StateObject> buildStateObject(std::span<const dxil::ShaderPtr> libraries,
                                       const ApplicationState& application = {});
Expected<StateObject> buildStateObject(const dxil::Shader& library, const ApplicationState& application = {});

}  // namespace dxlens::raytracing
