#include "core/pipeline/resource_checks.h"
#include "core/signature/wording.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

using dxil::Shader;

Findings checkInputLayoutFlag(const Shader& shader, const Settings& settings, const RootSource& root) {
    if (shader.stage != dxil::Stage::Vertex || (root.signature.flags & rootsig::kAllowInputLayout) != 0)
        return {};
    const dxil::Signature& inputs = shader.entry().inputs();
    const auto fetched = llvm::find_if(
        inputs, [](const dxil::SignatureElement& element) { return element.kind == dxil::SemanticKind::Arbitrary; });
    if (settings.inputLayout ? settings.inputLayout->empty() : fetched == inputs.end())
        return {};
    const std::string subject = fetched == inputs.end() ? "" : fetched->displayName();
    return {{.severity = settings.inputLayout ? Severity::Error : Severity::Warning,
             .rule = "root-input-layout-flag",
             .file = shader.path,
             .message = text("The root signature does not allow an input layout, but {}.",
                             subject.empty() ? "the pipeline has one" : "the vertex shader needs one for " + subject),
             .fix = "Add RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT).",
             .subject = subject,
             .otherFile = root.path}};
}

Findings checkStage(const ShaderFacts& facts, const Settings& settings, const RootSource& source,
                    UncheckedList& unchecked) {
    const Shader& shader = facts.shader();
    const std::string user = signature::theShader(shader.stage);
    if (source.signature.isLocal())
        return {{.rule = "root-local",
                 .file = shader.path,
                 .message = text("{} is a local root signature, which {} cannot use.", fileName(source.path), user),
                 .fix = "Remove the LOCAL_ROOT_SIGNATURE flag; it is for ray-tracing shaders only.",
                 .otherFile = source.path}};

    const RootView root{source.signature, "the root signature", source.path};
    const std::vector<ir::FunctionId> functions = dxil::functionsOf(shader, shader.entry());
    Findings findings;
    for (size_t index = 0; index < shader.resources.size(); ++index) {
        const auto match = findBinding(source.signature, rootsig::registersOf(shader.resources[index]), shader.stage);
        llvm::append_range(findings, checkResource({facts, index, user, functions}, root, match, unchecked));
    }
    llvm::append_range(findings, checkHeapIndexing(shader, functions, user, root));
    llvm::append_range(findings, checkInputLayoutFlag(shader, settings, source));
    return findings;
}

void noteAbsentRoot(const Shader& shader, UncheckedList& unchecked) {
    if (!shader.resources.empty() || indexesHeaps(shader))
        unchecked.add("The bindings were not checked, because no usable root signature is given or embedded.",
                      shader.path);
}

/// Stages that embed the same bytes share one source.
std::vector<RootSource> embeddedSources(Shaders stages, std::vector<std::optional<size_t>>& sourceOfStage,
                                        Findings& findings) {
    std::vector<RootSource> sources;
    std::vector<Bytes> blobs;
    for (const ShaderFacts* facts : stages) {
        std::optional<size_t>& position = sourceOfStage.emplace_back();
        const std::optional<Bytes> part = facts->shader().container.find("RTS0");
        if (!part)
            continue;
        const auto known = llvm::find_if(blobs, [&](Bytes blob) { return llvm::equal(blob, *part); });
        if (known != blobs.end()) {
            position = known - blobs.begin();
        } else if (std::optional<RootSource> source = loadRootSource(facts->shader().path, *part, findings)) {
            position = sources.size();
            sources.push_back(std::move(*source));
            blobs.push_back(*part);
        }
    }
    return sources;
}

}  // namespace

std::optional<RootSource> loadRootSource(const std::string& path, Bytes bytes, Findings& findings) {
    Expected<rootsig::RootSignature> signature = rootsig::readRootSignature(bytes);
    if (!signature) {
        findings.push_back({.rule = "root-damaged",
                            .file = path,
                            .message = text("The root signature cannot be read: {}.", messageOf(signature.takeError())),
                            .fix = "Compile or serialize it again."});
        return std::nullopt;
    }
    for (Finding& finding : rootsig::checkRootSignature(*signature, "The root signature")) {
        finding.file = path;
        findings.push_back(std::move(finding));
    }
    return RootSource{path, std::move(*signature)};
}

std::optional<Finding> checkRootCount(Shaders shaders, std::span<const RootSource> given) {
    const bool areLibraries = !shaders.empty() && shaders.front()->shader().isLibrary();
    if (given.size() < 2 ||
        (areLibraries && given.size() == 2 && given[0].signature.isLocal() != given[1].signature.isLocal()))
        return std::nullopt;
    std::vector<std::string> names;
    for (const RootSource& source : given)
        names.push_back(fileName(source.path));
    return Finding{.rule = "root-duplicate",
                   .file = given.back().path,
                   .message =
                       text("{} are all root signatures, but {}.", listed(names),
                            areLibraries ? "libraries take one global and one local default" : "a pipeline has one"),
                   .fix = "Check one pipeline at a time, or list several in a manifest.",
                   .otherFile = given.front().path};
}

Findings checkRootBindings(Shaders shaders, const Settings& settings, const RootSource* given,
                           UncheckedList& unchecked) {
    const Shaders stages(shaders.begin(),
                         llvm::find_if(shaders, [](const ShaderFacts* facts) { return facts->shader().isLibrary(); }));
    Findings findings;
    if (given) {
        for (const ShaderFacts* facts : stages)
            llvm::append_range(findings, checkStage(*facts, settings, *given, unchecked));
        return findings;
    }

    std::vector<std::optional<size_t>> sourceOfStage;
    const std::vector<RootSource> sources = embeddedSources(stages, sourceOfStage, findings);
    if (sources.size() > 1)
        findings.push_back({.severity = Severity::Warning,
                            .rule = "root-differs",
                            .file = sources[1].path,
                            .message = text("{} and {} embed different root signatures, so D3D12 can use neither.",
                                            fileName(sources[0].path), fileName(sources[1].path)),
                            .fix = "Embed the same one in every stage, or pass one when the pipeline is created.",
                            .otherFile = sources[0].path});
    for (const auto [facts, position] : llvm::zip(stages, sourceOfStage)) {
        if (position || sources.size() == 1)
            llvm::append_range(findings, checkStage(*facts, settings, sources[position.value_or(0)], unchecked));
        else
            noteAbsentRoot(facts->shader(), unchecked);
    }
    return findings;
}

}  // namespace dxlens::pipeline
