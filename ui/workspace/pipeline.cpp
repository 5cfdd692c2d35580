#include "ui/workspace/pipeline.h"

#include "core/scenario/scenario.h"
#include "core/signature/analysis.h"
#include "core/signature/interface.h"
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

Baseline baselineOf(const dxil::Shader& shader, const Recipe& recipe, const Contents& contents, project::Store& store) {
    if (recipe.baseline.empty()) {
        const auto isAlike = [&](const project::ShaderInFile& other) { return other.shader->path == shader.path; };
        const auto previous = std::ranges::find_if(contents.previous, isAlike);
        return previous == contents.previous.end() ? Baseline() : Baseline{*previous};
    }
    const std::string path =
        llvm::sys::fs::is_directory(recipe.baseline) ? namesakeIn(recipe.baseline, shader.path) : recipe.baseline;
    if (path.empty())
        return {{}, text("{} has no file of this name", recipe.baseline)};
    const project::StoredFilePtr file = store.file(path);
    Expected<dxil::ShaderPtr> baseline = file->onlyShader();
    if (!baseline)
        return {{}, messageOf(baseline.takeError())};
    if ((*baseline)->stage != shader.stage && contents.shaders.size() > 1)
        return {{}, text("{} is a {} shader", fileName(path), nameOf((*baseline)->stage))};
    return {{*baseline, file}};
}

/// Sets the members, and gives their baselines.
std::vector<Baseline> listMembers(Pipeline& pipeline, const Contents& contents, const Shaders& shown,
                                  std::span<const Finding> findings, project::Store& store) {
    pipeline.badFiles = contents.badFiles;
    pipeline.error = contents.errors();
    pipeline.members.clear();
    std::vector<Baseline> baselines;
    for (const auto [original, shader] : llvm::zip(contents.shaders, shown)) {
        const Baseline& baseline = baselines.emplace_back(baselineOf(*original, pipeline.recipe, contents, store));
        Member& member = pipeline.members.emplace_back(summaryOf(*shader, findings));
        member.signatures = signature::interfaceOf(*original);
        if (member.signatures)
            member.outputsHash = std::hash<std::string>()(signature::outputsKey(*member.signatures));
        member.differsFromBaseline = baseline.shader && !changesBetween(baseline, contents.withFile(original)).empty();
    }
    return baselines;
}

/// A scenario or a source that has gone bad takes all its shaders with it.
void keepLastGood(Contents& contents, const Contents& old, const Recipe& recipe) {
    for (const project::BadFile& file : contents.badFiles) {
        if ((recipe.isSource() || recipe.isScenario) && file.path == recipe.files.front() && !old.shaders.empty())
            contents.shaders = old.shaders;
        for (const dxil::ShaderPtr& shader : old.shaders)
            if ((shader->path == file.path || shader->path.starts_with(file.path + '#')) &&
                std::ranges::count(contents.shaders, shader->path, &dxil::Shader::path) == 0)
                contents.addShader(shader);
    }
}

void reloadIfStale(Pipeline& pipeline, project::Store& store, const std::string& compiler) {
    const std::shared_ptr<const Contents> old = pipeline.contents;
    const Recipe& recipe = pipeline.recipe;
    const bool hasNewTargets = old && !recipe.targets.empty() && recipe.targets != old->targets;
    const bool isFresh = old && !old->stamps.empty() && !hasNewTargets && !anyChanged(old->stamps);
    if (isFresh && recipe.applicationFiles == old->applicationFiles)
        return;
    Contents contents = loadContents(recipe, store, compiler);
    if (recipe.embedded)  // else each entry of a cache that has changed would keep a copy of all of it
        std::erase_if(contents.files, [](const project::StoredFilePtr& file) { return file->shaders.size() > 1; });
    if (old) {
        keepLastGood(contents, *old, recipe);
        if (isFresh || contents.shaders == old->shaders)
            contents.previous = old->previous;
        else
            for (const dxil::ShaderPtr& shader : old->shaders)
                contents.previous.push_back(old->withFile(shader));
    }
    pipeline.contents = std::make_shared<const Contents>(std::move(contents));
}

}  // namespace

Recipe::Identity Recipe::identity() const {
    std::vector<std::string> sorted = files;
    std::ranges::sort(sorted);
    // A manifest may list the same shaders again with other settings, and a source may have permutations.
    const bool isKnownByName = !manifest.empty() || isVariant();
    return {sorted, embedded, manifest, isKnownByName ? name : "", isForLesson};
}

void summarize(Pipeline& pipeline, const Contents& contents, project::Store& store) {
    listMembers(pipeline, contents, contents.shaders, findingsOf(contents.judge()), store);
}

Error refresh(Pipeline& pipeline, project::Store& store, const std::string& compiler) {
    reloadIfStale(pipeline, store, compiler);
    const Contents& contents = *pipeline.contents;
    if (contents.shaders.empty()) {
        pipeline.scene.reset();
        listMembers(pipeline, contents, {}, {}, store);
        return Error::success();
    }
    Recipe& recipe = pipeline.recipe;
    Scene scene = {.name = recipe.name,
                   .originals = contents.shaders,
                   .undonePasses = pipeline.undonePasses,
                   .checkSettings = {pipeline.contents, &contents.settings},
                   .resolved = pipeline.contents,
                   .applicationFiles = recipe.applicationFiles,
                   .scenarioPath = contents.scenario ? recipe.files.front() : "",
                   .scenario = pipeline.editedScenario ? pipeline.editedScenario : contents.scenario};
    Error refusal = stackPatches(scene, recipe, pipeline.scene.get(), compiler);
    const pipeline::Verdict verdict = contents.judge(scene.shaders(), *scene.checkSettings);
    scene.findings = findingsOf(verdict);
    for (const pipeline::Unchecked& item : verdict.unchecked)
        scene.unchecked.push_back(item.sentence());
    scene.baselines = listMembers(pipeline, contents, scene.shaders(), scene.findings, store);
    pipeline.scene = std::make_shared<const Scene>(std::move(scene));
    return refusal;
}

}  // namespace dxlens::ui
