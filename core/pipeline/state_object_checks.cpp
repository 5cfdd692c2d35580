#include "core/pipeline/state_object_checks.h"

#include "core/raytracing/ray_payloads.h"
#include "core/rootsig/rules.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {

std::string fileOf(const raytracing::StateObject& state, raytracing::Scope scope) {
    const std::string path = state.fileOf(scope);
    return path.empty() ? state.libraries.front()->path : path;
}

Findings checkStateObject(Shaders shaders, const Settings& settings, std::span<const RootSource> given,
                          UncheckedList& unchecked) {
    const Shaders libraries(
        llvm::find_if(shaders, [](const ShaderFacts* facts) { return facts->shader().isLibrary(); }), shaders.end());
    if (libraries.empty())
        return {};

    Findings findings;
    std::vector<const dxil::Shader*> pointers;
    for (const ShaderFacts* facts : libraries) {
        pointers.push_back(&facts->shader());
        if (auto subobjects = raytracing::readSubobjects(facts->shader()); !subobjects)
            findings.push_back(
                {.rule = "subobjects-damaged",
                 .file = facts->shader().path,
                 .message = text("The subobjects cannot be read: {}.", messageOf(subobjects.takeError())),
                 .fix = "Compile the library again."});
    }
    llvm::append_range(findings, checkWorkGraph(pointers, unchecked));
    raytracing::ApplicationState application = settings.application;
    for (const RootSource& source : given)
        application.subobjects.push_back(
            raytracing::rootSignatureSubobject(fileName(source.path), source.signature, source.signature.isLocal()));
    const std::optional<raytracing::StateObject> state =
        llvm::expectedToStdOptional(raytracing::buildStateObject(pointers, application));
    if (!state) {
        for (const dxil::Shader* library : pointers)
            unchecked.add("The bindings, associations and configs were not checked, because subobjects cannot be read.",
                          library->path);
        return findings;
    }

    for (Finding finding : state->findings) {
        if (finding.file.empty())
            finding.file = pointers.front()->path;
        findings.push_back(std::move(finding));
    }
    for (const raytracing::ScopedSubobject& subobject : state->subobjects) {
        const auto isThis = [&](const RootSource& source) { return fileName(source.path) == subobject.name; };
        if (!subobject.isRootSignature() || llvm::any_of(given, isThis))
            continue;
        for (Finding& finding : rootsig::checkRootSignature(subobject.rootSignature, subobject.name)) {
            finding.file = fileOf(*state, subobject.scope);
            findings.push_back(std::move(finding));
        }
    }
    llvm::append_range(findings, checkLibraries(*state, settings, unchecked));
    llvm::append_range(findings, checkRecords(*state, libraries, settings, unchecked));
    llvm::append_range(findings, checkNodeBindings(*state, libraries, settings, unchecked));
    llvm::append_range(findings, checkConfigs(*state, unchecked));
    llvm::append_range(findings, raytracing::checkRayPayloadsInAnyOrder(*state));
    if (settings.state.isComplete)
        requireWholeStateObject(*state, findings);
    return findings;
}

}  // namespace dxlens::pipeline
