#include "core/pipeline/batch.h"

#include "core/input/input.h"
#include "core/pipeline/check.h"
#include "core/pipeline/shader_facts.h"
#include "core/support/parallel.h"

#include <atomic>
#include <deque>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <mutex>

namespace dxlens::pipeline {
namespace {

/// A file that any number of pipelines name.
class SharedFile {
public:
    std::deque<ShaderFacts> shaders;
    RootSignatureFile rootSignature;
    size_t rootSignatureCount = 0;
    std::string error;    ///< also if only some of its shaders can be read
    bool isRead = false;  ///< at least in part

    void expectUser() { ++usersLeft_; }

    void load(const std::string& path) {
        std::call_once(loaded_, [&] {
            Expected<input::InputFile> file = input::loadFile(path);
            if (!file) {
                error = messageOf(file.takeError());
                return;
            }
            isRead = true;
            error = llvm::join(file->problems, "\n");
            for (dxil::ShaderPtr& shader : file->shaders)
                shaders.emplace_back(std::move(shader));
            rootSignature = {path, std::move(file->rootSignature), file->rootSignatureHash};
            rootSignatureCount = file->rootSignatureCount;
        });
    }

    void release() {
        if (--usersLeft_ == 0)
            shaders.clear();
    }

private:
    std::once_flag loaded_;
    std::atomic<size_t> usersLeft_ = 0;
};

using SharedFiles = llvm::StringMap<SharedFile>;

struct Outcome {
    Verdict verdict;
    std::vector<BadFile> badFiles;
    std::set<dxil::Stage> stages;
};

/// A file that is named twice counts once.
std::vector<std::string> distinctPaths(const PipelineFiles& pipeline) {
    llvm::StringSet<> seen;
    std::vector<std::string> paths;
    for (const std::string& path : pipeline.paths)
        if (seen.insert(path).second)
            paths.push_back(path);
    return paths;
}

void loadApplication(const PipelineFiles& pipeline, Settings& settings, Outcome& outcome) {
    auto application = raytracing::loadApplicationState(pipeline.stateObjectFile, pipeline.localRootSignatureFile);
    if (application) {
        settings.application = std::move(*application);
        return;
    }
    std::string error = messageOf(application.takeError());
    const bool isStateObject = !pipeline.stateObjectFile.empty() && error.starts_with(pipeline.stateObjectFile);
    outcome.badFiles.push_back(
        {isStateObject ? pipeline.stateObjectFile : pipeline.localRootSignatureFile, std::move(error)});
}

Outcome checkOne(const PipelineFiles& pipeline, SharedFiles& files) {
    Outcome outcome;
    Settings settings = pipeline.settings;
    loadApplication(pipeline, settings, outcome);
    const std::vector<std::string> paths = distinctPaths(pipeline);
    std::vector<const ShaderFacts*> shaders;
    for (const std::string& path : paths) {
        SharedFile& file = files.find(path)->second;
        file.load(path);
        if (!file.error.empty())
            outcome.badFiles.push_back({path, file.error});
        if (file.rootSignatureCount == 1)
            settings.rootSignatures.push_back(file.rootSignature);
        else if (file.rootSignatureCount > 1)
            settings.omissions.push_back({"It holds several root signatures, and none was used; save them with "
                                          "`dxlens extract` and name the right one.",
                                          {path}});
        llvm::append_range(shaders, llvm::make_pointer_range(file.shaders));
    }
    for (const ShaderFacts* facts : shaders) {
        outcome.stages.insert(facts->shader().stage);
        for (const dxil::EntryPoint& entry : facts->shader().entries)
            if (dxil::isRayTracing(entry.stage))
                outcome.stages.insert(entry.stage);
    }
    for (const BadFile& file : outcome.badFiles)
        settings.omissions.push_back({"This cannot be used, so the links and bindings of its pipeline were not "
                                      "checked, and the other shaders only each by itself.",
                                      {file.path}});
    outcome.verdict = outcome.badFiles.empty() ? judgePipeline(shaders, settings) : judgeEachAlone(shaders, settings);
    for (const std::string& path : paths)
        files.find(path)->second.release();
    return outcome;
}

}  // namespace

size_t BatchResult::count(Severity severity) const {
    return llvm::count_if(findings, [&](const Finding& finding) { return finding.severity == severity; });
}

BatchResult checkFiles(std::span<const PipelineFiles> pipelines) {
    SharedFiles files;
    for (const PipelineFiles& pipeline : pipelines)
        for (const std::string& path : distinctPaths(pipeline))
            files[path].expectUser();

    std::vector<Outcome> outcomes(pipelines.size());
    forEachInParallel(pipelines.size(), [&](size_t index) { outcomes[index] = checkOne(pipelines[index], files); });

    BatchResult result{.pipelineCount = pipelines.size()};
    result.checkedFileCount = llvm::count_if(files, [](const auto& file) { return file.second.isRead; });
    llvm::StringMap<size_t> positions;
    llvm::StringSet<> reportedFiles;
    UncheckedList unchecked;
    for (auto [pipeline, outcome] : llvm::zip(pipelines, outcomes)) {
        for (BadFile& file : outcome.badFiles)
            if (reportedFiles.insert(file.path).second)
                result.badFiles.push_back(std::move(file));
        result.stages.insert(outcome.stages.begin(), outcome.stages.end());
        for (const Unchecked& item : outcome.verdict.unchecked)
            if (Unchecked& merged = unchecked.add(item); !pipeline.name.empty())
                merged.pipelines.insert(pipeline.name);
        for (Diagnostic& found : outcome.verdict.findings) {
            const auto [position, isNew] = positions.try_emplace(
                text("{}\n{}\n{}\n{}", found.rule, found.file, found.otherFile, found.message), result.findings.size());
            if (isNew)
                result.findings.push_back({std::move(found)});
            std::vector<std::string>& names = result.findings[position->second].pipelines;
            if (!pipeline.name.empty() && (names.empty() || names.back() != pipeline.name))
                names.push_back(pipeline.name);
        }
    }
    result.unchecked = std::move(unchecked).take();
    return result;
}

}  // namespace dxlens::pipeline
