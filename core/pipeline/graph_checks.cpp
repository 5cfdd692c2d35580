#include "core/dxil/handles.h"
#include "core/pipeline/resource_checks.h"
#include "core/pipeline/state_object_checks.h"
#include "core/workgraph/rules.h"

namespace dxlens::pipeline {

Findings checkWorkGraph(std::span<const dxil::Shader* const> libraries, UncheckedList& unchecked) {
    const workgraph::Graph graph = workgraph::buildGraph(libraries);
    for (const workgraph::Node& node : graph.nodes)
        unchecked.add("The work graph was checked as its shaders declare it, without the application's overrides.",
                      node.library->path);
    const std::vector<workgraph::GraphFinding> findings = workgraph::checkGraph(graph);
    return {findings.begin(), findings.end()};
}

Findings checkNodeBindings(const raytracing::StateObject& state, Shaders libraries, const Settings& settings,
                           UncheckedList& unchecked) {
    // The application's root signature comes last, and takes the place of a library's.
    std::vector<const raytracing::ScopedSubobject*> roots;
    for (const raytracing::ScopedSubobject& subobject : state.subobjects)
        if (subobject.isRootSignature())
            roots.push_back(&subobject);
    const bool isClear =
        !roots.empty() && llvm::none_of(roots, [](const auto* root) { return root->rootSignature.isLocal(); }) &&
        (roots.size() == 1 ||
         (roots.back()->scope == raytracing::Scope() && roots.rbegin()[1]->scope != raytracing::Scope()));
    Findings findings;
    for (const ShaderFacts* facts : libraries) {
        const dxil::Shader& library = facts->shader();
        std::set<size_t> checked;
        for (const dxil::EntryPoint& entry : library.entries) {
            if (entry.stage != dxil::Stage::Node || !entry.function)
                continue;
            if (!isClear) {
                unchecked.add("The work graph was checked without the bindings of its nodes, which takes one global "
                              "root signature and no local one.",
                              library.path);
                break;
            }
            const RootView root{roots.back()->rootSignature, roots.back()->name, fileOf(state, roots.back()->scope)};
            const std::vector<ir::FunctionId> functions = dxil::functionsOf(library, entry);
            const std::string user = "the node " + entry.name;
            for (const size_t index : dxil::resourcesUsedBy(library, functions))
                if (checked.insert(index).second)
                    llvm::append_range(
                        findings,
                        checkResource({*facts, index, user, functions}, root,
                                      findBinding(root.signature, rootsig::registersOf(library.resources[index]),
                                                  dxil::Stage::Compute),
                                      unchecked));
            llvm::append_range(findings, checkHeapIndexing(library, functions, user, root));
        }
    }
    for (Finding& finding : findings) {
        if (finding.rule != "root-unbound" || settings.state.isComplete || !settings.application.empty())
            continue;
        finding.severity = Severity::Warning;
        finding.fix += " If the application adds a local root signature for it, give that one too.";
    }
    return findings;
}

}  // namespace dxlens::pipeline
