#include "core/dxil/stages.h"
#include "core/pipeline/check.h"
#include "core/pipeline/checks.h"
#include "core/signature/wires.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

// What the form of a file, an absent stage or an absent setting keeps from being judged.
namespace dxlens::pipeline {
namespace {

using dxil::Form;
using dxil::Shader;
using dxil::Stage;

/// Empty for a container of DXIL that a validator has signed.
std::string limitOfForm(const Shader& shader) {
    switch (shader.form) {
    case Form::Legacy:
        return "Of shader model 4 and 5 code only the declarations are read, so what it does was not checked, nor "
               "which root constants it reads.";
    case Form::LlvmSignatures:
        return "Only the signatures of LLVM's form of DXIL are read, so its code and its bindings were not checked.";
    case Form::GenIsa: return "Of a shader in the IR of Intel's compiler, the code and the bindings were not checked.";
    case Form::Listing:
    case Form::Bitcode: break;
    }
    if (shader.container.parts.empty())
        return text("{} has no container, so its hashes, its derived parts and any embedded root signature were not "
                    "checked, and no validator is known to have passed its code.",
                    shader.form == Form::Listing ? "A listing" : "Bare bitcode");
    if (shader.container.hash != container::HashStatus::Valid)
        return "No validator's hash vouches for the code, and most of the validator's rules were not checked; run dxv.";
    return {};
}

/// Empty if the shader needs no stage before it.
std::string producerOf(const Shader& shader) {
    if (shader.stage == Stage::Mesh && shader.entry().payloadBytes == 0)
        return {};
    std::vector<std::string> names;
    for (const Stage stage : dxil::kGraphicsStages)
        if (canFeed(stage, shader.stage))
            names.emplace_back(nameOf(stage));
    return listed(names, "or");
}

void noteAbsentStages(Shaders shaders, UncheckedList& unchecked) {
    std::vector<Stage> stages;
    for (const ShaderFacts* facts : shaders)
        stages.push_back(facts->shader().stage);
    const std::vector<signature::StagePair> pairs = signature::stagePairs(stages);
    for (size_t index = 0; index < shaders.size(); ++index) {
        const Shader& shader = shaders[index]->shader();
        if (const std::string producer = producerOf(shader);
            !producer.empty() && std::ranges::count(pairs, index, &signature::StagePair::consumer) == 0)
            unchecked.add(text("The {} shader's inputs were not checked, because no {} shader that feeds it is given.",
                               nameOf(shader.stage), producer),
                          shader.path);
        if (runsBefore(shader.stage, Stage::Pixel) &&
            std::ranges::count(pairs, index, &signature::StagePair::producer) == 0)
            unchecked.add(text("The {} shader's outputs were not checked, because no stage that takes them is given.",
                               nameOf(shader.stage)),
                          shader.path);
    }
}

bool hasSeveralStreams(const dxil::EntryPoint& entry) {
    return llvm::any_of(entry.outputs(), [](const dxil::SignatureElement& output) { return output.stream != 0; });
}

void noteFixedFunctionState(const Shader& shader, const Settings& settings, UncheckedList& unchecked) {
    const dxil::EntryPoint& entry = shader.entry();
    const auto isFetched = [](const dxil::SignatureElement& input) {
        return input.kind == dxil::SemanticKind::Arbitrary;
    };
    if (shader.stage == Stage::Vertex && !settings.inputLayout && !settings.state.isComplete &&
        llvm::any_of(entry.inputs(), isFetched))
        unchecked.add("The vertex inputs were not checked, because no input layout is given; a manifest can give one.",
                      shader.path);
    if ((shader.stage == Stage::Hull || shader.stage == Stage::Geometry) && !settings.state.topology)
        unchecked.add("The primitive topology was not checked, because none is given; a manifest can give one.",
                      shader.path);
    if (shader.stage == Stage::Geometry && hasSeveralStreams(entry)) {
        unchecked.add("The stream-output declaration is the application's, and was not checked.", shader.path);
        if (!settings.rasterizedStream)
            unchecked.add("The rasterized stream is not given, so only the one that fits best was checked.",
                          shader.path);
    }
    if (shader.stage == Stage::Pixel && !entry.outputs().empty() && !settings.state.renderTargets)
        unchecked.add("The render-target formats were not checked, because none are given; a manifest can give them.",
                      shader.path);
    const auto isDepth = [](const dxil::SignatureElement& output) { return dxil::isDepthOrStencil(output.kind); };
    if (settings.state.renderTargets && !settings.state.depthFormat && llvm::any_of(entry.outputs(), isDepth))
        unchecked.add("The depth target was not checked, because no format is given; a manifest can give one.",
                      shader.path);
    if (shader.has(dxil::ShaderFlag::ViewId) && settings.views <= 1)
        unchecked.add("SV_ViewID is read, but the storage for more than one view was not checked; give the number of "
                      "views.",
                      shader.path);
}

}  // namespace

void noteOwnLimits(const Shader& shader, UncheckedList& unchecked) {
    if (const dxil::BadInstruction* bad = shader.obscuringInstruction())
        unchecked.add(
            text("What the code reads, writes and needs was not fully checked, nor what depends on the view: {}.",
                 bad->reason),
            shader.path);
    if (const std::string limit = limitOfForm(shader); !limit.empty())
        unchecked.add(limit, shader.path);
    if (llvm::any_of(shader.container.find("SFI0").value_or(Bytes()), [](uint8_t bits) { return bits != 0; }))
        unchecked.add("The code needs optional features, and whether a device has them was not checked.", shader.path);
}

void noteAbsentState(Shaders shaders, const Settings& settings, bool areLinked, UncheckedList& unchecked) {
    const auto has = [&](Stage stage) { return findStage(shaders, stage) != nullptr; };
    if (shaders.empty())
        unchecked.add("No shader is given, so a root signature was checked only by itself.");
    if (settings.inputLayout && !settings.inputLayout->empty() && !(areLinked && has(Stage::Vertex)))
        unchecked.add("The input layout was not checked, because no one vertex shader takes it.");
    if (!settings.application.empty() && !has(Stage::Library))
        unchecked.add("The application's subobjects were not checked, because no library is given.");
    if (areLinked && !settings.state.isComplete)
        noteAbsentStages(shaders, unchecked);
    for (const ShaderFacts* facts : shaders) {
        const Shader& shader = facts->shader();
        if (shader.isLibrary())
            continue;
        if (!areLinked)
            unchecked.add("The stages form no pipeline, so their links and view instancing were not checked.",
                          shader.path);
        if (has(Stage::Library))
            unchecked.add("Stages and libraries were checked apart, not as one program.", shader.path);
        noteFixedFunctionState(shader, settings, unchecked);
    }
}

}  // namespace dxlens::pipeline
