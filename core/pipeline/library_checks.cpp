#include "core/dxil/handles.h"
#include "core/patch/passes/records/patch_records.h"
#include "core/pipeline/state_object_checks.h"
#include "core/raytracing/call_graph.h"
#include "core/raytracing/export_list.h"
#include "core/support/files.h"
#include "core/workgraph/graph.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

using raytracing::ScopedSubobject;
using raytracing::StateObject;

/// Whether some library exports a function that users would call by this name.
bool exportsFunctionNamed(const StateObject& state, std::string_view name) {
    return llvm::any_of(state.exportedFunctions.keys(),
                        [&](std::string_view symbol) { return symbol == name || dxil::unmangled(symbol) == name; });
}

/// Only a warning, since a library that we were not shown may define it.
Finding undefinedFunction(const StateObject& state, const dxil::Shader& library, std::string_view symbol,
                          ir::ValueId call) {
    const std::string name(dxil::unmangled(symbol));
    const bool hasNamesake = exportsFunctionNamed(state, name);
    const bool isFromPatch = symbol == patch::kRecordOffsetFunction;
    std::string fix = "Add the library that defines it, and mark the definition `export`.";
    if (hasNamesake)
        fix = isFromPatch ? text("Define it as `uint {}()`.", name) : "Declare it as its library defines it.";
    else if (isFromPatch)
        fix =
            text("Add a library with `export uint {}()`, which returns the running record's byte offset in its table.",
                 name);
    return {.severity = Severity::Warning,
            .rule = "undefined-function",
            .file = library.path,
            .message = text("{} calls {}, which {}no given library exports{}; D3D12 refuses a pipeline without it.",
                            dxil::unmangled(library.module.nameOf(library.module.functionOf(call))), name,
                            isFromPatch ? "the records patch added for the application to define, and " : "",
                            hasNamesake ? " with these parameter and return types" : ""),
            .fix = std::move(fix),
            .subject = name,
            .instruction = call};
}

Finding duplicateFunction(const dxil::Shader& first, const dxil::Shader& second, std::string_view symbol) {
    const std::string name(dxil::unmangled(symbol));
    return {.severity = Severity::Warning,
            .rule = "duplicate-function",
            .file = second.path,
            .message = text("{} and {} both export the function {}; D3D12 refuses a state object that takes both.",
                            fileName(first.path), fileName(second.path), name),
            .fix = "Export it from one library only, or list the exports when the application adds the libraries.",
            .subject = name,
            .otherFile = first.path};
}

void checkFunctions(const StateObject& state, size_t index, const Settings& settings, Findings& findings,
                    UncheckedList& unchecked) {
    const dxil::Shader& library = *state.libraries[index];
    raytracing::ExportList taken(settings.application, library, state.libraries);
    const ir::Module& module = library.module;
    for (const ir::FunctionId function : module.functions()) {
        const std::string_view symbol = module.nameOf(function);
        const auto exported = state.exportedFunctions.find(symbol);
        if (exported != state.exportedFunctions.end()) {
            if (module[function].isDefined() && module[function].linkage == ir::Linkage::External &&
                exported->second.library != index && !state.findExport(symbol) &&
                llvm::is_contained(taken.namesOf(symbol), dxil::unmangled(symbol)))
                findings.push_back(duplicateFunction(*state.libraries[exported->second.library], library, symbol));
            continue;
        }
        if (module[function].isDefined() || raytracing::isIntrinsic(module, function))
            continue;
        for (const ir::ValueId user : module.users(module[function].value)) {
            if (!module.functionOf(user))
                continue;
            findings.push_back(undefinedFunction(state, library, symbol, user));
            unchecked.add(text("The resources and rays of {} were not checked, because no given library exports it.",
                               dxil::unmangled(symbol)),
                          library.path);
            break;
        }
    }
}

void noteOtherEntries(const dxil::Shader& library, UncheckedList& unchecked) {
    std::vector<std::string> stages;
    for (const dxil::EntryPoint& entry : library.entries)
        if (!dxil::isRayTracing(entry.stage) && entry.stage != dxil::Stage::Node)
            stages.push_back(entry.name);
    if (!stages.empty())
        unchecked.add(text("The links and bindings of a library's graphics and compute shaders ({}) were not checked; "
                           "compile each for its own stage.",
                           listedBriefly(stages)),
                      library.path);
}

void noteUnreachedResources(const StateObject& state, UncheckedList& unchecked) {
    std::vector<std::vector<bool>> isReached;
    for (const dxil::Shader* library : state.libraries) {
        isReached.emplace_back(library->resources.size());
        for (const dxil::EntryPoint& entry : library->entries)
            if (entry.stage == dxil::Stage::Node && entry.function)  // checkNodeBindings answers for these
                for (const size_t index : dxil::resourcesUsedBy(*library, dxil::functionsOf(*library, entry)))
                    isReached.back()[index] = true;
    }
    for (const raytracing::Export& item : state.exports)
        for (const raytracing::ResourceRef resource : item.resources)
            isReached[resource.library][resource.index] = true;
    for (size_t library = 0; library < isReached.size(); ++library) {
        std::vector<std::string> names;
        for (size_t index = 0; index < isReached[library].size(); ++index)
            if (!isReached[library][index])
                names.push_back(state.resource({library, index}).displayName());
        if (!names.empty())
            unchecked.add(text("The binding of {} was not checked, because no given ray-tracing shader leads there.",
                               listedBriefly(names)),
                          state.libraries[library]->path);
    }
}

void noteLooseSubobjects(const StateObject& state, UncheckedList& unchecked) {
    const bool hasNodes = llvm::any_of(llvm::make_pointee_range(state.libraries), workgraph::hasNodes);
    std::set<const ScopedSubobject*> used;
    for (const raytracing::Export& item : state.exports) {
        used.insert({state.associated(item, raytracing::Role::LocalRootSignature),
                     state.associated(item, raytracing::Role::GlobalRootSignature)});
        if (!item.absentShaders.empty())
            unchecked.add(text("Hit group {} was checked without {}, which no given library defines.", item.name,
                               listed(item.absentShaders)),
                          fileOf(state, item.scope));
    }
    for (const ScopedSubobject& subobject : state.subobjects) {
        if (subobject.isRootSignature() && !used.contains(&subobject) && !hasNodes)
            unchecked.add(text("The root signature {} applies to no given ray-tracing shader, so it was checked only "
                               "by itself.",
                               subobject.name),
                          state.fileOf(subobject.scope));
        for (const std::string& name : subobject.exports)
            if (!state.findExport(name) && exportsFunctionNamed(state, name))
                unchecked.add(text("Association {} was not checked for {}, which is no ray-tracing shader.",
                                   subobject.name, name),
                              state.fileOf(subobject.scope));
    }
}

void noteCollections(const StateObject& state, const raytracing::ApplicationState& application,
                     UncheckedList& unchecked) {
    for (const raytracing::LibraryExports& list : application.libraries)
        if (llvm::none_of(state.libraries,
                          [&](const dxil::Shader* given) { return isAbout(list, *given, state.libraries); }))
            unchecked.add(text("The exports of {} were not checked, because that library is not given.", list.file));
    for (const raytracing::Collection& collection : application.collections) {
        unchecked.add("Whether the state object configs allow what collections need of each other was not checked.");
        for (const std::string& name : collection.libraries)
            if (llvm::none_of(state.libraries,
                              [&](const dxil::Shader* given) { return fileName(given->path) == name; }))
                unchecked.add(text("Collection {} was checked without {}, which is not given.", collection.name, name));
    }
}

}  // namespace

Findings checkLibraries(const StateObject& state, const Settings& settings, UncheckedList& unchecked) {
    Findings findings;
    for (size_t index = 0; index < state.libraries.size(); ++index) {
        noteOtherEntries(*state.libraries[index], unchecked);
        checkFunctions(state, index, settings, findings, unchecked);
    }
    noteUnreachedResources(state, unchecked);
    noteLooseSubobjects(state, unchecked);
    noteCollections(state, settings.application, unchecked);
    return findings;
}

}  // namespace dxlens::pipeline
