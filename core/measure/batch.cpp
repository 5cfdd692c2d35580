#include "core/measure/batch.h"

#include "core/dxil/stages.h"
#include "core/input/input.h"
#include "core/patch/driver.h"
#include "core/project/describe.h"
#include "core/project/names.h"
#include "core/project/resolve.h"
#include "core/support/files.h"
#include "core/support/parallel.h"
#include "core/support/paths.h"

#include <algorithm>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

namespace dxlens::measure {
namespace {

namespace fs = llvm::sys::fs;

/// Five stages and a root signature.
constexpr size_t kMostFilesOfOnePipeline = 6;

/// Files that are read together.
struct Group {
    project::Description description;
    bool isDeclared = false;  ///< a scenario or a manifest says that they are one pipeline
};

/// With the file that it came from, which may hold several shaders.
struct FiledSummary {
    std::string file;
    Summary summary;
};
using Summaries = std::vector<FiledSummary>;

/// The sets of shaders that are patched and compiled together.
std::vector<std::vector<dxil::ShaderPtr>> unitsOf(const project::Resolved& resolved, bool isDeclared) {
    if (isDeclared && resolved.badFiles.empty() && !resolved.shaders.empty())
        return {resolved.shaders};
    std::vector<std::vector<dxil::ShaderPtr>> units(1);
    for (const dxil::ShaderPtr& shader : resolved.shaders)
        (dxil::isGraphics(shader->stage) ? units.front() : units.emplace_back()).push_back(shader);
    if (!areNeighbours(units.front())) {
        const std::vector<dxil::ShaderPtr> stages = std::move(units.front());
        units.erase(units.begin());
        for (const dxil::ShaderPtr& shader : stages)
            units.push_back({shader});
    }
    return units;
}

void summarize(const Measurement& measured, Summary& summary) {
    summary.after = valuesOf(measured.after);
    if (measured.before)
        summary.before = valuesOf(*measured.before);
    if (measured.after.gpus.empty())
        return;
    const GpuCost& gpu = measured.after.gpus.front();
    summary.gpuProblem = gpu.problem.empty() && measured.before ? measured.before->gpus.front().problem : gpu.problem;
    if (gpu.problem.empty())
        summary.driver = driverSentence(gpu.compiled);
}

class BatchMeasurer {
public:
    BatchMeasurer(const Batch& batch, const Describe& describe)
        : batch_(batch), describe_(describe), isBeforeFolder_(fs::is_directory(batch.before)) {}

    Error plan() {
        DXLENS_ASSIGN(steps_, patch::parseStepsIfAny(batch_.passes));
        std::vector<std::string> loose;
        for (const std::string& path : batch_.paths) {
            const bool isFolder = fs::is_directory(path);
            roots_.push_back(isFolder ? absolutePath(path) : folderOf(absolutePath(path)));
            if (!isFolder && project::isJsonPath(path))
                DXLENS_TRY(addDeclared(path));
            else
                loose.push_back(path);
        }
        addLoose(input::expandFolders(loose));
        if (groups_.empty())
            return failure("{}: no compiled shader is in there; name another folder", listed(batch_.paths));
        for (Group& group : groups_)
            if (!batch_.applicationFiles.empty())
                group.description.applicationFiles = batch_.applicationFiles;
        return checkBefore();
    }

    std::vector<Summary> run(Progress& progress, const std::function<void()>& onProgress) {
        std::vector<project::Store::Reservation> reservations;
        for (const Group& group : groups_) {
            reservations.push_back(store_.reserve(group.description.files));
            progress.total += group.description.files.size();
        }
        std::vector<Summaries> results(groups_.size());
        forEachInParallel(groups_.size(), [&](size_t index) {
            if (progress.isCancelled)
                return;
            results[index] = measureGroup(groups_[index], progress);
            reservations[index].clear();
            progress.done += groups_[index].description.files.size();
            if (onProgress)
                onProgress();
        });
        Summaries all;
        for (Summaries& result : results)
            std::ranges::move(result, std::back_inserter(all));
        std::ranges::stable_sort(all, {}, [&](const FiledSummary& one) { return positions_.lookup(one.file); });
        std::vector<Summary> summaries;
        for (FiledSummary& one : all)
            summaries.push_back(std::move(one.summary));
        addRemoved(summaries);
        return summaries;
    }

private:
    Error addDeclared(const std::string& path) {
        DXLENS_ASSIGN(auto manifest, project::describeIfManifest(path));
        if (!manifest)
            groups_.push_back({{.files = {path}, .isScenario = true}, true});
        for (project::Description& description : std::move(manifest).value_or(std::vector<project::Description>()))
            groups_.push_back({std::move(description), true});
        return Error::success();
    }

    void addLoose(const std::vector<std::string>& files) {
        for (const std::string& file : files)
            positions_.try_emplace(file, positions_.size() + 1);
        if (files.size() > 1 && files.size() <= kMostFilesOfOnePipeline) {
            const project::Resolved all = project::resolve({.files = files}, store_);
            if (unitsOf(all, false).size() == 1)
                return groups_.push_back({{.files = files}});
        }
        for (std::vector<std::string>& named : project::groupByName(files))
            groups_.push_back({{.files = std::move(named)}});
    }

    Error checkBefore() const {
        if (batch_.before.empty() || isBeforeFolder_)
            return Error::success();
        if (!fs::exists(batch_.before))
            return failure("{}: there is no such file or folder; name the earlier build", batch_.before);
        if (batch_.paths.size() > 1 || groups_.front().isDeclared || fs::is_directory(batch_.paths.front()))
            return failure("{} is one file, and several shaders are measured; name the earlier build's folder",
                           batch_.before);
        return Error::success();
    }

    std::string earlierPathOf(const std::string& path) const {
        if (!isBeforeFolder_)
            return batch_.before;
        for (const std::string& root : roots_)
            if (const std::string below = pathToStore(root, absolutePath(path)); !below.starts_with("../"))
                return pathFrom(batch_.before, below);
        return pathFrom(batch_.before, fileName(path));
    }

    /// Null if the earlier build has no such file.
    Expected<dxil::ShaderPtr> earlierOf(const project::ShaderInFile& now, std::vector<project::StoredFilePtr>& held) {
        const std::string path = earlierPathOf(now.file->path);
        if (!fs::exists(path))
            return nullptr;
        const project::StoredFile& file = *held.emplace_back(store_.file(path));
        if (!file.error.empty())
            return failureFromText(file.error);
        const std::vector<dxil::ShaderPtr>& shaders = now.file->shaders;
        if (file.shaders.size() != shaders.size())
            return failure("{} holds {} and {} holds {}, so they cannot be paired; save them with `dxlens extract`",
                           path, counted(file.shaders.size(), "shader"), now.file->path, shaders.size());
        const dxil::ShaderPtr& earlier = file.shaders[llvm::find(shaders, now.shader) - shaders.begin()];
        if (earlier->stage != now.shader->stage)
            return failure("{} is a {} shader and {} is a {} shader; name two builds of one shader", earlier->path,
                           dxil::nameOf(earlier->stage), now.shader->path, dxil::nameOf(now.shader->stage));
        return earlier;
    }

    Expected<Pipeline> pipelineOf(const project::Resolved& resolved, const std::vector<dxil::ShaderPtr>& unit,
                                  std::vector<project::StoredFilePtr>& held) {
        DXLENS_TRY(resolved.requireApplication());
        Pipeline pipeline{.shaders = unit,
                          .passes = batch_.passes,
                          .scenario = resolved.badFiles.empty() ? resolved.scenario : nullptr,
                          .application = resolved.settings.application};
        for (size_t index = 0; index < unit.size() && !batch_.before.empty(); ++index) {
            DXLENS_ASSIGN(pipeline.earlier.emplace_back(), earlierOf(resolved.withFile(unit[index]), held));
        }
        if (!steps_.empty()) {
            patch::Options options{.validator = ""};
            options.records.application = pipeline.application;
            DXLENS_ASSIGN(patch::Result result, patch::applyPatches(unit, steps_, options));
            pipeline.patched = std::move(result.shaders);
        }
        return pipeline;
    }

    Summaries measureUnit(const Group& group, const project::Resolved& resolved,
                          const std::vector<dxil::ShaderPtr>& unit, std::vector<project::StoredFilePtr>& held) {
        Summaries summaries;
        for (const dxil::ShaderPtr& shader : unit)
            summaries.push_back({resolved.withFile(shader).file->path,
                                 {shader->path, group.description.name, std::string(dxil::nameOf(shader->stage))}});
        Expected<Pipeline> pipeline = pipelineOf(resolved, unit, held);
        if (!pipeline) {
            const std::string error = messageOf(pipeline.takeError());
            for (FiledSummary& one : summaries)
                one.summary.error = error;
            return summaries;
        }
        std::vector<Expected<Measurement>> results = measurePipeline(*pipeline, batch_.request);
        for (auto [one, measured] : llvm::zip(summaries, results)) {
            if (!measured) {
                one.summary.error = messageOf(measured.takeError());
                continue;
            }
            summarize(*measured, one.summary);
            if (describe_)
                one.summary.report = describe_(*measured, one.summary);
        }
        return summaries;
    }

    Summaries measureGroup(const Group& group, const Progress& progress) {
        const project::Resolved resolved = project::resolve(group.description, store_);
        const auto units = unitsOf(resolved, group.isDeclared);
        std::vector<Summaries> results(units.size());
        // A cache of the earlier build is then read once for all its shaders.
        std::vector<std::vector<project::StoredFilePtr>> held(units.size());
        forEachInParallel(units.size(), [&](size_t index) {
            if (!progress.isCancelled)
                results[index] = measureUnit(group, resolved, units[index], held[index]);
        });
        Summaries summaries;
        for (const project::BadFile& file : resolved.badFiles)
            summaries.push_back({file.path, {.path = file.path, .error = file.error}});
        for (Summaries& result : results)
            std::ranges::move(result, std::back_inserter(summaries));
        if (!summaries.empty())
            summaries.front().summary.remarks = resolved.remarks;
        return summaries;
    }

    void addRemoved(std::vector<Summary>& summaries) const {
        if (!isBeforeFolder_ || !llvm::all_of(batch_.paths, [](const auto& path) { return fs::is_directory(path); }))
            return;
        llvm::StringSet<> paired;
        for (const llvm::StringRef file : positions_.keys())
            paired.insert(absolutePath(earlierPathOf(file.str())));
        for (const std::string& file : input::expandFolders({&batch_.before, 1}))
            if (!paired.contains(absolutePath(file)))
                summaries.push_back({.path = file, .isRemoved = true});
    }

    const Batch& batch_;
    const Describe& describe_;
    bool isBeforeFolder_;
    std::vector<patch::Step> steps_;
    std::vector<std::string> roots_;  ///< the folders that stand where the earlier build's does
    std::vector<Group> groups_;
    llvm::StringMap<size_t> positions_;  ///< of the loose files, from 1
    project::Store store_;
};

}  // namespace

Expected<std::vector<Summary>> measureFiles(const Batch& batch, Progress& progress, const Describe& describe,
                                            const std::function<void()>& onProgress) {
    BatchMeasurer measurer(batch, describe);
    DXLENS_TRY(measurer.plan());
    std::vector<Summary> summaries = measurer.run(progress, onProgress);
    if (summaries.empty() && !progress.isCancelled)
        return failure("{}: there is no shader to measure, only root signatures; name a shader", listed(batch.paths));
    return summaries;
}

}  // namespace dxlens::measure
