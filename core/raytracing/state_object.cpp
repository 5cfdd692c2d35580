#include "core/raytracing/state_object.h"

#include "core/raytracing/associations.h"
#include "core/raytracing/call_graph.h"
#include "core/raytracing/export_list.h"
#include "core/support/files.h"

#include <algorithm>

namespace dxlens::raytracing {
namespace {

using dxil::Stage;

template <class T>
void sortAndMerge(std::vector<T>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

void addUses(Export& shader, const CallGraph& calls) {
    shader.functions = calls.reachableFrom({shader.scope.index, shader.entry->function});
    for (const FunctionRef function : shader.functions) {
        for (const size_t resource : calls[function].resources)
            shader.resources.push_back({function.library, resource});
        for (const std::string& symbol : calls[function].unresolved)
            shader.absentFunctions.emplace_back(dxil::unmangled(symbol));
    }
    sortAndMerge(shader.resources);
}

void addSubobjects(StateObject& state, std::vector<Subobject> subobjects, Scope scope) {
    for (Subobject& subobject : subobjects)
        state.subobjects.push_back({std::move(subobject), scope});
}

Export& addExport(StateObject& state, const std::string& name, Scope scope) {
    std::vector<size_t>& namesakes = state.exportsByName[name];
    namesakes.push_back(state.exports.size());
    if (namesakes.size() == 2)
        addFinding(state, scope, "duplicate-export", name, text("Two shaders or hit groups are exported as {}.", name),
                   "Rename one of them, for example with DXC's -exports.");
    return state.exports.emplace_back(Export{.name = name, .scope = scope});
}

/// The symbol with another name inside its mangling.
std::string renamedSymbol(std::string_view symbol, std::string_view name) {
    const std::string_view own = dxil::unmangled(symbol);
    return std::string(symbol).replace(own.data() - symbol.data(), own.size(), name);
}

Error addLibrary(StateObject& state, size_t index, const ApplicationState& application) {
    const dxil::Shader& library = *state.libraries[index];
    const Scope scope{Scope::Kind::Library, index};
    ExportList taken(application, library, state.libraries);
    DXLENS_ASSIGN(const std::vector<Subobject> subobjects, within(library.path, readSubobjects(library)));
    for (const Subobject& subobject : subobjects)
        for (std::string& name : taken.namesOf(subobject.name))
            state.subobjects.emplace_back(ScopedSubobject{subobject, scope}).name = std::move(name);

    const ir::Module& module = library.module;
    for (const ir::FunctionId function : module.functions()) {
        if (!module[function].isDefined() || module[function].linkage != ir::Linkage::External)
            continue;
        const std::string_view symbol = module.nameOf(function);
        for (const std::string& name : taken.namesOf(symbol))
            state.exportedFunctions.try_emplace(renamedSymbol(symbol, name), FunctionRef{index, function});
    }
    for (const dxil::EntryPoint& entry : library.entries) {
        if (!dxil::isRayTracing(entry.stage) || !entry.function)
            continue;
        for (const std::string& name : taken.namesOf(entry.symbolName)) {
            addExport(state, name, scope).entry = &entry;
            if (entry.symbolName != entry.name)
                state.exportsByName[renamedSymbol(entry.symbolName, name)].push_back(state.exports.size() - 1);
        }
    }
    for (const LibraryExports::Item& item : taken.unmet())
        addFinding(state, scope, "export-missing", item.ownName(),
                   text("The application takes {} from {}, which exports nothing of that name.",
                        dxil::unmangled(item.ownName()), fileName(library.path)),
                   "Correct the name in the list of exports; `dxlens inspect` lists those of the library.");
    return Error::success();
}

void addToGroup(StateObject& state, size_t groupIndex, const std::string& name, Stage place) {
    if (name.empty())
        return;
    Export& group = state.exports[groupIndex];
    const std::vector<size_t> found = state.exportsNamed(name, group.scope);
    if (found.empty()) {
        group.absentShaders.push_back(name);
        return addUnresolvedName(state, group.scope, name, text("Hit group {} names the shader {}", group.name, name));
    }
    Export& shader = state.exports[found.front()];
    if (shader.isHitGroup() || shader.entry->stage != place) {
        addFinding(state, group.scope, "hit-group-shader", name,
                   text("Hit group {} has {} as its {} shader, but that is a {}.", group.name, name,
                        dxil::nameOf(place), kindOf(shader)),
                   "Name the any-hit shader first, then the closest-hit and the intersection shader; \"\" is none.");
        return;
    }
    shader.groups.push_back(groupIndex);
    group.shaders.push_back(found.front());
    group.resources.insert(group.resources.end(), shader.resources.begin(), shader.resources.end());
}

void addHitGroup(StateObject& state, size_t subobjectIndex) {
    const ScopedSubobject& subobject = state.subobjects[subobjectIndex];
    const HitGroup& names = subobject.hitGroup;
    const size_t index = state.exports.size();
    addExport(state, subobject.name, subobject.scope).hitGroup = subobjectIndex;
    addToGroup(state, index, names.closestHit, Stage::ClosestHit);
    addToGroup(state, index, names.anyHit, Stage::AnyHit);
    addToGroup(state, index, names.intersection, Stage::Intersection);
    sortAndMerge(state.exports[index].resources);
    if (names.isProcedural && names.intersection.empty())
        addFinding(state, subobject.scope, "hit-group-type", subobject.name,
                   text("The procedural hit group {} has no intersection shader.", subobject.name),
                   "Add one, or make it a triangle hit group.");
    if (!names.isProcedural && !names.intersection.empty())
        addFinding(
            state, subobject.scope, "hit-group-type", subobject.name,
            text("The triangle hit group {} has the intersection shader {}.", subobject.name, names.intersection),
            "Remove it, or make the group procedural.");
}

std::vector<Scope> includersOf(const StateObject& state, const ApplicationState& application) {
    std::vector<Scope> includers(state.libraries.size());
    for (size_t library = 0; library < includers.size(); ++library)
        for (size_t index = 0; index < application.collections.size(); ++index)
            if (llvm::is_contained(application.collections[index].libraries, fileName(state.libraries[library]->path)))
                includers[library] = {Scope::Kind::Collection, index};
    return includers;
}

const rootsig::RootSignature* rootSignatureOf(const ScopedSubobject* subobject) {
    return subobject ? &subobject->rootSignature : nullptr;
}

}  // namespace

std::string_view nameOf(Role role) {
    constexpr std::array<std::string_view, kRoleCount> kNames = {
        "local root signature", "global root signature", "shader config", "pipeline config", "state object config"};
    return kNames[static_cast<size_t>(role)];
}

std::optional<Role> roleOf(SubobjectKind kind) {
    switch (kind) {
    case SubobjectKind::StateObjectConfig: return Role::StateObjectConfig;
    case SubobjectKind::GlobalRootSignature: return Role::GlobalRootSignature;
    case SubobjectKind::LocalRootSignature: return Role::LocalRootSignature;
    case SubobjectKind::ShaderConfig: return Role::ShaderConfig;
    case SubobjectKind::PipelineConfig:
    case SubobjectKind::PipelineConfig1: return Role::PipelineConfig;
    default: return std::nullopt;
    }
}

std::string kindOf(const Export& item) {
    return item.isHitGroup() ? "hit group" : text("{} shader", dxil::nameOf(item.entry->stage));
}

bool lacksGroup(const Export& item) {
    constexpr std::array kGrouped = {Stage::ClosestHit, Stage::AnyHit, Stage::Intersection};
    return !item.isHitGroup() && item.groups.empty() && llvm::is_contained(kGrouped, item.entry->stage);
}

const Export* StateObject::findExport(std::string_view name) const {
    const auto found = exportsByName.find(name);
    return found == exportsByName.end() ? nullptr : &exports[found->second.front()];
}

std::vector<size_t> StateObject::exportsNamed(std::string_view name, Scope from) const {
    std::vector<size_t> named = exportsByName.lookup(name);
    const auto isElsewhere = [&](size_t index) { return exports[index].scope != from; };
    if (from.kind == Scope::Kind::Library && !std::ranges::all_of(named, isElsewhere))
        std::erase_if(named, isElsewhere);
    return named;
}

const ScopedSubobject* StateObject::associated(const Export& item, Role role) const {
    const std::optional<Association>& association = item.association(role);
    return association ? &subobjects[association->subobject] : nullptr;
}

const rootsig::RootSignature* StateObject::localRootSignature(const Export& item) const {
    return rootSignatureOf(associated(item, Role::LocalRootSignature));
}

const rootsig::RootSignature* StateObject::globalRootSignature(const Export& item) const {
    return rootSignatureOf(associated(item, Role::GlobalRootSignature));
}

std::optional<FunctionRef> StateObject::calleeOf(size_t library, ir::ValueId instruction) const {
    const ir::Module& module = libraries[library]->module;
    if (!module[instruction].is(ir::Op::Call))
        return std::nullopt;
    const ir::FunctionId callee = module[instruction].callee;
    if (module[callee].isDefined())
        return FunctionRef{library, callee};
    const auto found = exportedFunctions.find(module.nameOf(callee));
    return found == exportedFunctions.end() ? std::nullopt : std::optional(found->second);
}

std::string StateObject::fileOf(Scope scope) const {
    return scope.kind == Scope::Kind::Library ? libraries[scope.index]->path : std::string();
}

Expected<StateObject> buildStateObject(std::span<const dxil::Shader* const> libraries,
                                       const ApplicationState& application) {
    StateObject state;
    state.libraries.assign(libraries.begin(), libraries.end());
    for (size_t index = 0; index < libraries.size(); ++index)
        if (libraries[index]->isLibrary())
            DXLENS_TRY(addLibrary(state, index, application));
    for (size_t index = 0; index < application.collections.size(); ++index)
        addSubobjects(state, application.collections[index].subobjects, {Scope::Kind::Collection, index});
    addSubobjects(state, application.subobjects, {Scope::Kind::Pipeline});

    const CallGraph calls(state);
    for (Export& shader : state.exports)
        addUses(shader, calls);
    for (size_t index = 0; index < state.subobjects.size(); ++index)
        if (state.subobjects[index].kind == SubobjectKind::HitGroup)
            addHitGroup(state, index);
    resolveAssociations(state, includersOf(state, application));
    return state;
}

Expected<StateObject> buildStateObject(std::span<const dxil::ShaderPtr> libraries,
                                       const ApplicationState& application) {
    std::vector<const dxil::Shader*> pointers;
    for (const dxil::ShaderPtr& library : libraries)
        pointers.push_back(library.get());
    return buildStateObject(pointers, application);
}

Expected<StateObject> buildStateObject(const dxil::Shader& library, const ApplicationState& application) {
    return buildStateObject(std::array{&library}, application);
}

}  // namespace dxlens::raytracing
