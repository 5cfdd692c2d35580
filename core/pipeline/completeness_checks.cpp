// Where a manifest says `complete`, nothing is left to the application.
#include "core/dxil/stages.h"
#include "core/pipeline/state_object_checks.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

Finding lacking(std::string rule, const std::string& file, std::string_view what, std::string fix) {
    return {.rule = std::move(rule),
            .file = file,
            .message = text("The pipeline is complete, but {}.", what),
            .fix = std::move(fix)};
}

void requireStages(Shaders shaders, Findings& findings) {
    using dxil::Stage;
    const dxil::Shader& first = shaders.front()->shader();
    const dxil::Shader* mesh = findStage(shaders, Stage::Mesh);
    const bool hasVertex = findStage(shaders, Stage::Vertex) != nullptr;
    const bool hasHull = findStage(shaders, Stage::Hull) != nullptr;
    if (!hasVertex && !mesh)
        findings.push_back(lacking("missing-stage", first.path, "has neither a vertex nor a mesh shader",
                                   "Add the stage that makes its vertices."));
    if (mesh && mesh->entry().payloadBytes > 0 && !findStage(shaders, Stage::Amplification))
        findings.push_back(lacking("missing-stage", mesh->path,
                                   "no amplification shader sends the mesh shader its payload",
                                   "Add the amplification shader."));
    // With a pixel shader, the links have said so.
    if (hasHull != (findStage(shaders, Stage::Domain) != nullptr) && !(hasVertex && findStage(shaders, Stage::Pixel)))
        findings.push_back(lacking("tess-stage-missing", first.path,
                                   text("has no {} shader", hasHull ? "domain" : "hull"),
                                   "Add the other tessellation stage, or leave out both."));
}

}  // namespace

Findings checkCompleteness(Shaders shaders, const Settings& settings) {
    if (shaders.empty() || shaders.front()->shader().isLibrary())
        return {};
    Findings findings;
    const dxil::Shader& first = shaders.front()->shader();
    if (dxil::isGraphics(first.stage))
        requireStages(shaders, findings);
    const auto embedsRoot = [](const ShaderFacts* facts) { return facts->shader().container.find("RTS0").has_value(); };
    if (settings.rootSignatures.empty() && llvm::none_of(shaders, embedsRoot))
        findings.push_back(lacking("missing-root-signature", first.path,
                                   "has no root signature, and no stage embeds one",
                                   "Give it a `root_signature`, or a shader a [RootSignature] attribute."));
    if (first.stage == dxil::Stage::Vertex && !settings.inputLayout) {
        const dxil::Signature& inputs = first.entry().inputs();
        if (const auto fetched =
                std::ranges::find(inputs, dxil::SemanticKind::Arbitrary, &dxil::SignatureElement::kind);
            fetched != inputs.end()) {
            findings.push_back(lacking("missing-input-layout", first.path,
                                       text("has no input layout for the vertex shader's {}", fetched->displayName()),
                                       "Give it an `input_layout`."));
            findings.back().subject = fetched->displayName();
        }
    }
    return findings;
}

void requireWholeStateObject(const raytracing::StateObject& state, Findings& findings) {
    using raytracing::Role;
    for (Finding& finding : findings)
        if (llvm::is_contained({"unresolved-name", "undefined-function", "duplicate-function", "config-missing"},
                               finding.rule))
            finding.severity = Severity::Error;
    for (const Role role : {Role::ShaderConfig, Role::PipelineConfig}) {
        const auto has = [&](const raytracing::Export& item) { return state.associated(item, role) != nullptr; };
        if (!state.exports.empty() && llvm::none_of(state.exports, has))
            findings.push_back(lacking("config-missing", state.libraries.front()->path, text("has no {}", nameOf(role)),
                                       "Declare one in a library, or in the state object."));
    }
}

}  // namespace dxlens::pipeline
