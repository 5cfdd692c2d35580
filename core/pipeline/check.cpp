#include "core/pipeline/check.h"

#include "core/dxil/stages.h"
#include "core/pipeline/checks.h"
#include "core/pipeline/rules.h"
#include "core/signature/linkage.h"

#include <algorithm>
#include <deque>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

using dxil::Stage;

Findings checkLinks(Shaders shaders, const Settings& settings) {
    std::vector<dxil::ShaderPtr> pointers;
    for (const ShaderFacts* facts : shaders)
        pointers.push_back(facts->pointer());
    Findings findings = signature::checkLinkage(pointers, settings.rasterizedStream);
    // A broken link would come up again as a mismatch between the views' signatures.
    const bool isLinked =
        llvm::none_of(findings, [](const Finding& found) { return found.severity == Severity::Error; });
    for (Finding& finding : checkViewInstancing(shaders, settings))
        if (isLinked || finding.rule != "view-signature")
            findings.push_back(std::move(finding));
    llvm::append_range(findings, checkPosition(shaders, settings));
    for (const dxil::ShaderPtr& shader : pointers)
        if (shader->stage == Stage::Vertex && settings.inputLayout)
            llvm::append_range(findings, signature::checkInputLayout(*shader, *settings.inputLayout));
    return findings;
}

Findings checkBindings(Shaders shaders, const Settings& settings, UncheckedList& unchecked) {
    Findings findings;
    std::vector<RootSource> given;
    for (const RootSignatureFile& file : settings.rootSignatures) {
        if (std::optional<Finding> unsound = checkSigning(file.path, file.hash)) {
            findings.push_back({unsound->severity, unsound->rule, file.path, unsound->message,
                                "Compile the root signature again, with validation."});
        }
        if (std::optional<RootSource> source = loadRootSource(file.path, file.bytes, findings))
            given.push_back(std::move(*source));
    }
    if (given.size() < settings.rootSignatures.size()) {
        unchecked.add("No binding or subobject was checked, because a root signature cannot be read.");
        return findings;
    }
    if (std::optional<Finding> surplus = checkRootCount(shaders, given)) {
        findings.push_back(std::move(*surplus));
        unchecked.add("No binding or subobject was checked, because too many root signatures are given.");
        return findings;
    }
    llvm::append_range(findings,
                       checkRootBindings(shaders, settings, given.empty() ? nullptr : &given.front(), unchecked));
    llvm::append_range(findings, checkStateObject(shaders, settings, given, unchecked));
    return findings;
}

/// Adds what each shader has by itself, and leaves out the silenced rules.
Verdict conclude(Findings findings, std::vector<Diagnostic> missed, UncheckedList unchecked, Shaders shaders,
                 const Settings& settings) {
    for (const ShaderFacts* facts : shaders) {
        llvm::append_range(findings, facts->ownFindings());
        noteOwnLimits(facts->shader(), unchecked);
    }
    std::vector<Diagnostic> diagnostics;
    for (Finding& finding : findings)
        diagnostics.push_back(diagnose(std::move(finding), shaders));
    std::ranges::move(missed, std::back_inserter(diagnostics));

    for (const std::string& rule : settings.silencedRules) {
        Unchecked& note = unchecked.add(text("The rule {} is silenced, so its findings are left out.", rule));
        for (const Finding& found : diagnostics)
            if (found.rule == rule)
                note.files.insert(found.file);
    }
    std::erase_if(diagnostics,
                  [&](const Finding& found) { return llvm::is_contained(settings.silencedRules, found.rule); });
    std::ranges::stable_partition(diagnostics, [](const Finding& found) { return found.severity == Severity::Error; });
    return {std::move(diagnostics), std::move(unchecked).take()};
}

UncheckedList omissionsOf(const Settings& settings) {
    UncheckedList unchecked;
    for (const Unchecked& omission : settings.omissions)
        unchecked.add(omission);
    return unchecked;
}

/// A dependency on an input matters only if that input can differ between views. One shader alone may be part of any
/// pipeline.
bool mayUseViews(Shaders shaders, const Settings& settings) {
    return shaders.size() == 1 || settings.views > 1 || llvm::any_of(shaders, [](const ShaderFacts* facts) {
               return facts->shader().has(dxil::ShaderFlag::ViewId);
           });
}

}  // namespace

Diagnostic diagnose(Finding finding, Shaders shaders) {
    const auto owner =
        llvm::find_if(shaders, [&](const ShaderFacts* facts) { return facts->shader().path == finding.file; });
    Diagnostic diagnostic{std::move(finding)};
    if (owner == shaders.end()) {
        diagnostic.messageId = messageIdOf(diagnostic.rule, Stage::Library);
        return diagnostic;
    }
    diagnostic.messageId = messageIdOf(diagnostic.rule, (*owner)->shader().stage);
    if (!diagnostic.instruction)
        diagnostic.instruction = (*owner)->instructionFor(diagnostic.subject);
    if (diagnostic.instruction)
        diagnostic.source = sourceLineOf((*owner)->sources(), diagnostic.instruction);
    return diagnostic;
}

Verdict judgePipeline(std::span<const dxil::ShaderPtr> shaders, const Settings& settings) {
    std::deque<ShaderFacts> facts;
    std::vector<const ShaderFacts*> pointers;
    for (const dxil::ShaderPtr& shader : shaders)
        pointers.push_back(&facts.emplace_back(shader));
    return judgePipeline(pointers, settings);
}

Verdict judgePipeline(std::span<const ShaderFacts* const> shaders, const Settings& settings) {
    std::vector<const ShaderFacts*> ordered(shaders.begin(), shaders.end());
    llvm::stable_sort(ordered, [](const ShaderFacts* left, const ShaderFacts* right) {
        return runsBefore(left->shader().stage, right->shader().stage);
    });

    UncheckedList unchecked = omissionsOf(settings);
    Findings findings = checkStageSet(ordered);
    const bool areLinked = findings.empty();
    if (areLinked) {
        findings = checkLinks(ordered, settings);
        llvm::append_range(findings, checkFixedState(ordered, settings.state));
        if (settings.state.isComplete)
            llvm::append_range(findings, checkCompleteness(ordered, settings));
    }
    llvm::append_range(findings, checkBindings(ordered, settings, unchecked));
    noteAbsentState(ordered, settings, areLinked, unchecked);

    std::vector<Diagnostic> missed;
    if (mayUseViews(ordered, settings))
        for (const ShaderFacts* facts : ordered)
            llvm::append_range(missed, facts->missedDependencies());
    return conclude(std::move(findings), std::move(missed), std::move(unchecked), ordered, settings);
}

Verdict judgeEachAlone(std::span<const ShaderFacts* const> shaders, const Settings& settings) {
    return conclude({}, {}, omissionsOf(settings), shaders, settings);
}

std::vector<Diagnostic> checkPipeline(std::span<const dxil::ShaderPtr> shaders, const Settings& settings) {
    return judgePipeline(shaders, settings).findings;
}

uint32_t rasterizedStreamOf(std::span<const dxil::Shader* const> stages, const Settings& settings) {
    for (size_t index = 1; index < stages.size(); ++index)
        if (stages[index - 1]->stage == Stage::Geometry && stages[index]->stage == Stage::Pixel)
            return signature::linkStages(*stages[index - 1], *stages[index], settings.rasterizedStream).stream;
    return 0;
}

}  // namespace dxlens::pipeline
