#include "ui/views/pipeline/model.h"

#include "core/pipeline/check.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

std::string keyOf(std::string_view name) {
    const Subject subject = Subject::semantic(name);
    return text("{} {}", subject.name, subject.index);
}

std::string sentenceFor(const PipelineModel& model, uint32_t views) {
    std::vector<std::string> stages;
    for (const dxil::ShaderPtr& shader : model.shaders)
        stages.emplace_back(dxil::abbreviationOf(shader->stage));
    const std::string name = llvm::join(stages, " → ") + (views > 1 ? text(" at {} views", views) : "");
    const auto errors = static_cast<size_t>(
        llvm::count_if(model.findings, [](const Finding& finding) { return finding.severity == Severity::Error; }));
    const size_t warnings = model.findings.size() - errors;
    const std::string rest =
        model.unchecked.empty() ? "" : text("; {} not checked", counted(model.unchecked.size(), "thing"));
    if (errors > 0)
        return text("{}: D3D12 would not run this pipeline as it is; {}{}{}.", name, counted(errors, "error"),
                    warnings > 0 ? " and " + counted(warnings, "warning") : "", rest);
    return text("{}: {}{}{}.", name,
                rest.empty() ? "nothing here that D3D12 would refuse" : "no error in what could be checked",
                warnings > 0 ? ", but " + counted(warnings, "warning") : "", rest);
}

}  // namespace

std::vector<size_t> PipelineModel::findingsAbout(std::string_view name, size_t shader) const {
    std::vector<size_t> positions = findingsBySubject.lookup(keyOf(name));
    std::erase_if(positions, [&](size_t position) {
        return findings[position].file != shaders[shader]->path &&
               findings[position].otherFile != shaders[shader]->path;
    });
    return positions;
}

std::vector<size_t> PipelineModel::findingsAbout(const dxil::SignatureElement& element, size_t shader,
                                                 bool isInput) const {
    std::vector<size_t> positions;
    for (const uint32_t index : element.indices)
        llvm::append_range(positions, findingsAbout(text("{}{}", element.semantic, index), shader));
    llvm::sort(positions);
    std::erase_if(positions, [&](size_t position) {
        const pipeline::Diagnostic& finding = findings[position];
        const std::string& farEnd = finding.file == shaders[shader]->path ? finding.otherFile : finding.file;
        for (const StageLink& link : links) {
            if (link.stages.producer == shader && shaders[link.stages.consumer]->path == farEnd)
                return isInput;
            if (link.stages.consumer == shader && shaders[link.stages.producer]->path == farEnd)
                return !isInput;
        }
        return isInput && !finding.trace.empty();
    });
    return positions;
}

Color PipelineModel::alarmOf(std::span<const size_t> positions) const {
    return positions.empty() ? Color() : colorOf(findings[positions.front()].severity);
}

Explanation PipelineModel::withFindings(Explanation explanation, std::span<const size_t> positions) const {
    for (const size_t position : positions)
        explanation.reasons.push_back(text("{} {}", findings[position].message, findings[position].fix));
    return explanation;
}

Expected<PipelineModel> buildPipelineModel(const Scene& scene, const PipelineOptions& options) {
    pipeline::Settings settings = *scene.checkSettings;
    settings.views = options.views;
    PipelineModel model{.shaders = scene.shaders()};
    pipeline::Verdict verdict = scene.resolved->judge(model.shaders, settings);
    model.findings = std::move(verdict.findings);
    model.unchecked = std::move(verdict.unchecked);
    model.bindings = pipeline::mapBindings(model.shaders, settings);
    model.sentence = sentenceFor(model, options.views);
    for (const auto [position, finding] : llvm::enumerate(model.findings))
        model.findingsBySubject[keyOf(finding.subject)].push_back(position);

    // Where `check` links nothing, a wire would claim what nobody examined.
    if (!scene.resolved->links(model.shaders))
        return model;
    for (const signature::StagePair& pair : signature::stagePairs(model.shaders))
        model.links.push_back({pair, signature::linkStages(*model.shaders[pair.producer], *model.shaders[pair.consumer],
                                                           settings.rasterizedStream)});
    return model;
}

std::vector<Subject> findingSubjects(std::span<const size_t> positions) {
    std::vector<Subject> subjects;
    for (const size_t position : positions)
        subjects.push_back(Subject::other(kFindingSubject, position));
    return subjects;
}

Color colorOf(Severity severity) {
    return severity == Severity::Error ? Role::Error : Role::Warning;
}

}  // namespace dxlens::ui
