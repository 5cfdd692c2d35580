#include "core/inspect/explain.h"

#include "core/inspect/constant_buffers.h"
#include "core/inspect/dependencies.h"
#include "core/inspect/records.h"
#include "core/signature/explain.h"
#include "core/support/printable.h"
#include "core/viewid/analysis.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::inspect {
namespace {

using dxil::EntryPoint;
using dxil::Resource;
using dxil::Shader;

/// A bare semantic names all its elements; with an index, the one that holds that index.
bool isNamed(const dxil::SignatureElement& element, std::string_view name) {
    return equalsIgnoringCase(element.semantic, name) || equalsIgnoringCase(element.displayName(), name) ||
           std::ranges::any_of(element.indices, [&](uint32_t index) {
               return equalsIgnoringCase(text("{}{}", element.semantic, index), name);
           });
}

Explanation explainResource(const Resource& resource) {
    return {
        .title = "Resource " + resource.displayName(),
        .facts = {{"type", resource.shape.hlslName()},
                  {"binding", resource.binding()},
                  {"count", resource.count == Resource::kUnbounded ? "unbounded" : std::to_string(resource.count)}}};
}

std::string knownNames(const Shader& shader) {
    constexpr size_t kMostListed = 24;
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (names.size() < kMostListed && !name.empty() && !llvm::is_contained(names, name))
            names.push_back(name);
    };
    for (const EntryPoint& entry : shader.entries) {
        if (dxil::isRayTracing(entry.stage))
            add(entry.name);
        for (const dxil::Signature& signature : entry.signatures)
            for (const dxil::SignatureElement& element : signature)
                add(element.displayName());
    }
    for (const Resource& resource : shader.resources)
        add(resource.name);
    return names.empty() ? "it has none of those" : "try " + listed(names, "or");
}

}  // namespace

Expected<std::vector<Explanation>> explainName(const Shader& shader, std::string_view name,
                                               const raytracing::ApplicationState& application) {
    std::vector<Explanation> explanations;
    for (const EntryPoint& entry : shader.entries) {
        for (const dxil::SignatureKind kind : dxil::kSignatureKinds) {
            for (uint32_t id = 0; id < entry.signature(kind).size(); ++id) {
                if (!isNamed(entry.signature(kind)[id], name))
                    continue;
                explanations.push_back(signature::explainElement(
                    signature::analyzeSignatures(shader, entry)[static_cast<size_t>(kind)], id));
                if (shader.isLibrary())
                    explanations.back().title.insert(0, entry.name + ": ");
                llvm::append_range(explanations, explainDependencies(shader, entry, kind, id));
            }
        }
        if (equalsIgnoringCase(name, "SV_ViewID") && viewid::canAnalyze(shader))
            explanations.push_back(explainViewId(shader, entry));
    }
    for (const Resource& resource : shader.resources)
        if (resource.displayName() == name)
            explanations.push_back(explainResource(resource));
    llvm::append_range(explanations, explainConstants(shader, name));
    DXLENS_ASSIGN(const std::vector<Explanation> records, explainRecords(shader, application, name));
    llvm::append_range(explanations, records);
    if (explanations.empty())
        return failure("{}: no semantic, resource, constant or export is named {}; {}", shader.path, name,
                       printableLine(knownNames(shader)));
    return explanations;
}

}  // namespace dxlens::inspect
