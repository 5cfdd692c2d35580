#include "ui/workspace/pipeline.h"

#include "core/input/input.h"
#include "core/pipeline/check.h"
#include "core/scenario/scenario.h"
#include "core/signature/analysis.h"
#include "core/support/files.h"
#include "ui/workspace/changes.h"
#include "ui/workspace/patching.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens::ui {
namespace {

using Shaders = std::vector<dxil::ShaderPtr>;

uint32_t wastedRows(const dxil::Shader& shader) {
    uint32_t wasted = 0;
    for (const dxil::EntryPoint& entry : shader.entries)
        for (const signature::SignatureAnalysis& analysis : signature::analyzeSignatures(shader, entry)) {
            const uint32_t rows = usedRows(analysis.elements);
            if (analysis.packing(signature::Strategy::Optimized).isComplete())
                wasted += rows - std::min(rows, usedRows(analysis.packedBy(signature::Strategy::Optimized)));
        }
    return wasted;
}

Member summaryOf(const dxil::Shader& shader, std::span<const Finding> findings) {
    std::string keywords;
    for (const dxil::EntryPoint& entry : shader.entries) {
        keywords += entry.name + ' ';
        for (const dxil::Signature& elements : entry.signatures)
            for (const dxil::SignatureElement& element : elements)
                for (const uint32_t index : element.indices)
                    keywords += text("{}{} ", element.semantic, index);
    }
    for (const dxil::Resource& resource : shader.resources)
        keywords += resource.displayName() + ' ';
    Member member = {shader.path, shader.stage, llvm::StringRef(keywords).lower(), wastedRows(shader)};
    for (const Finding& finding : findings)
        if (finding.file == shader.path)
            ++(finding.severity == Severity::Error ? member.errors : member.warnings);
    return member;
}

/// The Records view says why inputs cannot be read.
void addApplication(pipeline::Settings& settings, const Recipe& recipe, const Contents& contents) {
    const report::LibraryInputs& inputs = recipe.libraryInputs;
    const auto given = llvm::expectedToOptional(
        raytracing::loadApplicationState(inputs.stateObjectFile, inputs.localRootSignatureFile));
    if (!given)
        settings.omissions.push_back({"The state object or local root signature that was given cannot be read, so the "
                                      "pipeline was checked without it."});
    if (given && !given->empty())
        settings.application = *given;
    else if (contents.scenario)
        settings.application = contents.scenario->application;
}

/// A file may have failed to load, or have lost its place to another of its stage.
void addOmittedFiles(pipeline::Settings& settings, const Recipe& recipe, const Contents& contents) {
    if (!contents.error.empty())
        settings.omissions.push_back({"Not every file could be read or compiled, so only the shaders that are shown "
                                      "were checked, and they may be older than the files."});
    if (recipe.isSource() || (recipe.isScenario() && !contents.scenario))
        return;
    for (const std::string& file : contents.scenario ? contents.scenario->shaders : recipe.files) {
        const auto isFromIt = [&](const dxil::ShaderPtr& shader) {
            return shader->path == file || shader->path.starts_with(file + '#');
        };
        if (file != contents.rootSignaturePath && std::ranges::none_of(contents.shaders, isFromIt))
            settings.omissions.push_back(
                {"This was not checked: it did not load, or another file of its kind took its place.", {file}});
    }
}

pipeline::Settings checkSettingsOf(const Recipe& recipe, const Contents& contents) {
    pipeline::Settings settings = recipe.listedSettings ? *recipe.listedSettings : pipeline::Settings{};
    if (!contents.rootSignature.empty())
        settings.rootSignatures.push_back({contents.rootSignaturePath, contents.rootSignature});
    addOmittedFiles(settings, recipe, contents);
    addApplication(settings, recipe, contents);
    return settings;
}

std::vector<Finding> findingsOf(const pipeline::Verdict& verdict) {
    return {verdict.findings.begin(), verdict.findings.end()};
}

/// The file in `folder` that shares the longest end of its path with `file`; empty if there is none.
std::string namesakeIn(const std::string& folder, llvm::StringRef file) {
    file = llvm::sys::path::relative_path(file);
    for (auto start = llvm::sys::path::begin(file); start != llvm::sys::path::end(file); ++start) {
        llvm::SmallString<256> candidate(folder);
        llvm::sys::path::append(candidate, start, llvm::sys::path::end(file));
        if (llvm::sys::fs::is_regular_file(candidate))
            return candidate.str().str();
    }
    return {};
}

dxil::ShaderPtr baselineOf(const dxil::Shader& shader, const Recipe& recipe, const Contents& contents) {
    const auto isAlike = [&](const dxil::ShaderPtr& other) { return other->path == shader.path; };
    if (recipe.baseline.empty()) {
        const auto previous = std::ranges::find_if(contents.previous, isAlike);
        return previous == contents.previous.end() ? nullptr : *previous;
    }
    const std::string path =
        llvm::sys::fs::is_directory(recipe.baseline) ? namesakeIn(recipe.baseline, shader.path) : recipe.baseline;
    const dxil::ShaderPtr baseline = llvm::expectedToOptional(input::loadShader(path)).value_or(nullptr);
    return baseline && (baseline->stage == shader.stage || contents.shaders.size() == 1) ? baseline : nullptr;
}

/// Sets the members, and gives their baselines.
Shaders listMembers(Pipeline& pipeline, const Contents& contents, const Shaders& shown,
                    std::span<const Finding> findings) {
    pipeline.error = contents.error;
    pipeline.members.clear();
    Shaders baselines;
    for (const auto [original, shader] : llvm::zip(contents.shaders, shown)) {
        const dxil::ShaderPtr& baseline = baselines.emplace_back(baselineOf(*original, pipeline.recipe, contents));
        Member& member = pipeline.members.emplace_back(summaryOf(*shader, findings));
        member.differsFromBaseline = baseline && !changesBetween(*baseline, *original).empty();
    }
    return baselines;
}

void reloadIfStale(Pipeline& pipeline, const std::string& compiler) {
    const std::shared_ptr<const Contents> old = pipeline.contents;
    const bool hasNewTargets = old && !pipeline.recipe.targets.empty() && pipeline.recipe.targets != old->targets;
    if (old && !old->stamps.empty() && !hasNewTargets && !anyChanged(old->stamps))
        return;
    Contents contents = loadContents(pipeline.recipe, compiler);
    if (old && !contents.error.empty() && !old->shaders.empty()) {
        contents.shaders = old->shaders;
        contents.previous = old->previous;
    } else if (old) {
        contents.previous = old->shaders;
    }
    pipeline.contents = std::make_shared<const Contents>(std::move(contents));
}

}  // namespace

void summarize(Pipeline& pipeline, const Contents& contents) {
    listMembers(pipeline, contents, contents.shaders,
                findingsOf(pipeline::judgePipeline(contents.shaders, checkSettingsOf(pipeline.recipe, contents))));
}

Error refresh(Pipeline& pipeline, const std::string& compiler) {
    reloadIfStale(pipeline, compiler);
    const Contents& contents = *pipeline.contents;
    if (contents.shaders.empty()) {
        pipeline.scene.reset();
        listMembers(pipeline, contents, {}, {});
        return Error::success();
    }
    Recipe& recipe = pipeline.recipe;
    Scene scene = {.name = recipe.name,
                   .originals = contents.shaders,
                   .undonePasses = pipeline.undonePasses,
                   .checkSettings = std::make_shared<const pipeline::Settings>(checkSettingsOf(recipe, contents)),
                   .rootSignaturePath = contents.rootSignaturePath,
                   .rootSignature = contents.rootSignature,
                   .libraryInputs = recipe.libraryInputs,
                   .scenarioPath = contents.scenario ? recipe.files.front() : "",
                   .scenario = pipeline.editedScenario ? pipeline.editedScenario : contents.scenario};
    Error refusal = stackPatches(scene, recipe, pipeline.scene.get(), compiler);
    const pipeline::Verdict verdict = pipeline::judgePipeline(scene.shaders(), *scene.checkSettings);
    scene.findings = findingsOf(verdict);
    for (const pipeline::Unchecked& item : verdict.unchecked)
        scene.unchecked.push_back(item.sentence());
    pipeline.baselines = listMembers(pipeline, contents, scene.shaders(), scene.findings);
    pipeline.scene = std::make_shared<const Scene>(std::move(scene));
    return refusal;
}

}  // namespace dxlens::ui
