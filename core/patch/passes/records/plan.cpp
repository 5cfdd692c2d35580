#include "core/patch/passes/records/plan.h"

#include "core/patch/passes/records/host_bindings.h"
#include "core/raytracing/call_graph.h"

#include <algorithm>
#include <set>

namespace dxlens::patch {
namespace {

using rootsig::RootBinding;
using rootsig::RootSignature;

/// Shaders with equal tables and local root signatures have the same context, and can share patched functions.
using Context = size_t;
constexpr Context kUnpatched = SIZE_MAX;

std::optional<rootsig::BindingMatch> localMatch(const RootSignature* signature, const dxil::Resource& resource) {
    if (!signature || isReservedSpace(resource.space))
        return std::nullopt;
    const auto match = rootsig::findBinding(*signature, rootsig::registersOf(resource), dxil::Stage::RayGeneration);
    return match && match->binding.kind == RootBinding::Kind::StaticSampler && match->isWhole() ? std::nullopt : match;
}

Expected<std::vector<bool>> selectShaders(const raytracing::StateObject& state, std::span<const std::string> names) {
    std::vector<bool> isSelected(state.exports.size(), names.empty());
    for (const std::string& name : names) {
        const std::vector<size_t> named = state.exportsNamed(name);
        if (named.empty())
            return failure("no ray-tracing shader or hit group is exported as '{}'; `dxlens sbt` lists them", name);
        for (const size_t index : named) {
            isSelected[index] = true;
            for (const size_t shader : state.exports[index].shaders)
                isSelected[shader] = true;
        }
    }
    return isSelected;
}

/// These faults keep an association from reaching its shaders, which would then go unpatched without a word.
Error checkHitGroups(const raytracing::StateObject& state) {
    for (const Finding& finding : state.findings)
        if (finding.rule == "hit-group-shader" || finding.rule == "association-target")
            return failure("{}{}{} {}", finding.file, finding.file.empty() ? "" : ": ", finding.message, finding.fix);
    return Error::success();
}

Error checkAssociation(const raytracing::StateObject& state, const raytracing::Export& shader) {
    const std::optional<raytracing::Association>& association =
        shader.association(raytracing::Role::LocalRootSignature);
    if (association && association->rival)
        return failure("it has two different local root signatures, {} and {}; associate it with only one",
                       state.subobjects[association->subobject].name, state.subobjects[*association->rival].name);
    for (const size_t index : shader.groups) {
        const raytracing::Export& group = state.exports[index];
        const RootSignature* shared = state.localRootSignature(group);
        const auto needsShared = [&](raytracing::ResourceRef ref) {
            return localMatch(shared, state.resource(ref)).has_value();
        };
        if (association ? shared && *shared != *state.localRootSignature(shader)
                        : std::ranges::any_of(shader.resources, needsShared))
            return failure(
                "it does not have the local root signature of its hit group {0}; associate {1} with {0} itself",
                group.name, state.associated(group, raytracing::Role::LocalRootSignature)->name);
    }
    return Error::success();
}

Error checkSignature(const raytracing::Subobject& subobject, uint32_t identifierBytes) {
    const RootSignature& signature = subobject.rootSignature;
    if (!signature.isLocal())
        return failure("{} lacks the flag LOCAL_ROOT_SIGNATURE; add it with RootFlags", subobject.name);
    for (const Finding& finding : rootsig::checkRootSignature(signature, subobject.name))
        if (finding.severity == Severity::Error)
            return failure("{} {}", finding.message, finding.fix);
    if (const uint64_t size = raytracing::layOutRecord(signature.parameters, identifierBytes).size;
        size > raytracing::kMaxRecordBytes)
        return failure("{} makes a record of {} bytes, and {} are allowed; move constants into a buffer",
                       subobject.name, size, raytracing::kMaxRecordBytes);
    return Error::success();
}

Error checkMatch(const rootsig::BindingMatch& match, const dxil::Resource& resource) {
    const RootBinding& binding = match.binding;
    if (!match.isWhole())
        return failure("{} takes {}, but {} has only {}; put all its registers into one range", resource.displayName(),
                       rootsig::registersOf(resource).label(), binding.label(), binding.registers.label());
    const std::string_view obstacle = rootsig::rootDescriptorObstacle(resource.shape);
    if (binding.kind == RootBinding::Kind::Descriptor && !obstacle.empty())
        return failure("{} is {}, which the root descriptor in {} cannot back; bind it through a descriptor table",
                       resource.displayName(), obstacle, binding.label());
    if (!resource.global)
        return failure("{} has no global variable to find its uses by; compile the library again with DXC",
                       resource.displayName());
    return Error::success();
}

class Planner {
public:
    Planner(const raytracing::StateObject& state, const RecordPatchOptions& options)
        : state_(state), options_(options), calls_(state) {}

    Expected<PatchPlan> plan() {
        DXLENS_ASSIGN(const std::vector<bool> isSelected, selectShaders(state_, options_.exports));
        DXLENS_TRY(checkHitGroups(state_));
        for (size_t index = 0; index < state_.exports.size(); ++index) {
            const raytracing::Export& shader = state_.exports[index];
            if (shader.isHitGroup())
                continue;
            if (isSelected[index])
                DXLENS_TRY(within(text("{}: {}", state_.fileOf(shader.scope), shader.name), addShader(shader)));
            else
                keepOriginals(shader.functions);
        }
        keepOtherCallers();
        assignOriginals();
        return std::move(plan_);
    }

private:
    const ir::Module& moduleOf(raytracing::FunctionRef function) const {
        return state_.libraries[function.library]->module;
    }
    std::string_view nameOf(raytracing::FunctionRef function) const {
        return dxil::unmangled(moduleOf(function).nameOf(function.function));
    }

    void note(std::string sentence) {
        if (noted_.insert(sentence).second)
            plan_.notes.push_back(std::move(sentence));
    }

    void keepOriginals(std::span<const raytracing::FunctionRef> functions) {
        for (const raytracing::FunctionRef function : functions)
            originalContexts_[function] = kUnpatched;
    }

    Error addStaticSamplers(const RootSignature& signature) {
        for (const rootsig::StaticSampler& sampler : signature.staticSamplers) {
            const auto known =
                std::ranges::find(plan_.staticSamplers, sampler.registers(), &rootsig::StaticSampler::registers);
            if (known == plan_.staticSamplers.end())
                plan_.staticSamplers.push_back(sampler);
            else if (*known != sampler)
                return failure(
                    "the local root signatures define the static sampler {} in two ways; give each its own register",
                    sampler.registers().label());
        }
        return Error::success();
    }

    Expected<Context> contextOf(const raytracing::Subobject& signature, raytracing::TableKind table) {
        const auto [place, isNew] =
            contexts_.try_emplace({table, rootsig::writeRootSignature(signature.rootSignature)}, contexts_.size());
        if (isNew) {
            DXLENS_TRY(checkSignature(signature, options_.identifierBytes));
            DXLENS_TRY(addStaticSamplers(signature.rootSignature));
        }
        return place->second;
    }

    Expected<std::vector<LocalBinding>> bindingsIn(raytracing::FunctionRef function, const RootSignature& signature,
                                                   const raytracing::RecordLayout& layout) {
        std::vector<LocalBinding> bindings;
        for (const size_t position : calls_[function].resources) {
            const dxil::Resource& resource = state_.resource({function.library, position});
            if (const std::optional<rootsig::BindingMatch> match = localMatch(&signature, resource)) {
                DXLENS_TRY(checkMatch(*match, resource));
                bindings.push_back({resource, match->binding, layout.fields[match->binding.parameter]});
            }
        }
        for (const std::string& name : calls_[function].unresolved)
            if (name != kRecordOffsetFunction)
                note(
                    text("No library here defines {}, so it is not patched. If it uses local root arguments, patch its "
                         "library in the same call.",
                         dxil::unmangled(name)));
        return bindings;
    }

    /// Adds the callers of the functions in `changed`, which must call the changed versions.
    void addCallers(const raytracing::Export& shader,
                    std::map<raytracing::FunctionRef, std::vector<LocalBinding>>& changed) {
        std::multimap<raytracing::FunctionRef, raytracing::FunctionRef> callers;
        for (const raytracing::FunctionRef function : shader.functions)
            for (const raytracing::CallGraph::Call& call : calls_[function].calls)
                callers.emplace(call.definition, function);
        std::vector<raytracing::FunctionRef> pending;
        for (const auto& entry : changed)
            pending.push_back(entry.first);
        for (size_t next = 0; next < pending.size(); ++next)
            for (const auto& entry : llvm::make_range(callers.equal_range(pending[next])))
                if (changed.try_emplace(entry.second).second)
                    pending.push_back(entry.second);
    }

    Error addShader(const raytracing::Export& shader) {
        DXLENS_TRY(checkAssociation(state_, shader));
        const raytracing::Subobject* signature = state_.associated(shader, raytracing::Role::LocalRootSignature);
        if (!signature) {
            keepOriginals(shader.functions);
            return Error::success();
        }
        const raytracing::FunctionRef root = shader.functions.front();
        const raytracing::TableKind table =
            isLaunchedByHost(moduleOf(root), root.function) ? raytracing::TableKind::RayGeneration : tableOf(shader);
        DXLENS_ASSIGN(const Context context, contextOf(*signature, table));
        const raytracing::RecordLayout layout =
            raytracing::layOutRecord(signature->rootSignature.parameters, options_.identifierBytes);

        std::map<raytracing::FunctionRef, std::vector<LocalBinding>> changed;
        for (const raytracing::FunctionRef function : shader.functions) {
            DXLENS_ASSIGN(std::vector<LocalBinding> bindings, bindingsIn(function, signature->rootSignature, layout));
            if (!bindings.empty())
                changed[function] = std::move(bindings);
        }
        addCallers(shader, changed);
        for (const raytracing::FunctionRef function : shader.functions) {
            const auto found = changed.find(function);
            if (found == changed.end()) {
                originalContexts_[function] = kUnpatched;
                continue;
            }
            originalContexts_.try_emplace(function, context);
            if (versions_.try_emplace({function, context}, plan_.versions.size()).second)
                plan_.versions.push_back({.original = function,
                                          .table = table,
                                          .shader = shader.name,
                                          .bindings = std::move(found->second)});
        }
        if (!changed.empty()) {
            entryContexts_[root] = context;
            ++plan_.shaderCount;
        }
        return Error::success();
    }

    /// Other stages' entry points, and exported functions that no shader here calls, need what they call unchanged.
    void keepOtherCallers() {
        for (size_t library = 0; library < state_.libraries.size(); ++library) {
            const ir::Module& module = state_.libraries[library]->module;
            for (const ir::FunctionId function : module.functions())
                if (state_.libraries[library]->isLibrary() && module[function].isDefined() &&
                    module[function].linkage == ir::Linkage::External &&
                    !originalContexts_.contains({library, function}))
                    keepOriginals(calls_.reachableFrom({library, function}));
        }
    }

    /// One context gets to change each function in place, and the others get copies.
    void assignOriginals() {
        for (const auto& [key, index] : versions_) {
            const auto [function, context] = key;
            const auto entry = entryContexts_.find(function);
            FunctionVersion& version = plan_.versions[index];
            version.isCopy =
                context != (entry != entryContexts_.end() ? entry->second : originalContexts_.at(function));
            for (const raytracing::CallGraph::Call& call : calls_[function].calls)
                if (const auto callee = versions_.find({call.definition, context}); callee != versions_.end())
                    version.calls.push_back({call.callee, callee->second});
            if (!version.isCopy && entry == entryContexts_.end() &&
                moduleOf(function)[function.function].linkage == ir::Linkage::External)
                note(
                    text("The exported function {} now reads the record of {}. Patch all its callers in the same call.",
                         nameOf(function), version.shader));
        }
    }

    const raytracing::StateObject& state_;
    const RecordPatchOptions& options_;
    raytracing::CallGraph calls_;
    PatchPlan plan_;
    std::map<std::pair<raytracing::TableKind, ByteBuffer>, Context> contexts_;
    std::map<std::pair<raytracing::FunctionRef, Context>, size_t> versions_;
    std::map<raytracing::FunctionRef, Context> originalContexts_;
    std::map<raytracing::FunctionRef, Context> entryContexts_;
    std::set<std::string> noted_;
};

}  // namespace

bool isLaunchedByHost(const ir::Module& module, ir::FunctionId function) {
    return module[module[function].attributes].find("exp-shader") != nullptr;
}

Expected<PatchPlan> planPatch(const raytracing::StateObject& state, const RecordPatchOptions& options) {
    return Planner(state, options).plan();
}

}  // namespace dxlens::patch
