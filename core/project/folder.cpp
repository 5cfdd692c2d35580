#include "core/project/folder.h"

#include "core/dxil/stages.h"
#include "core/project/names.h"
#include "core/signature/wires.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace dxlens::project {
namespace {

using dxil::Stage;
using Chain = std::vector<const Survey::File*>;

constexpr std::string_view kOnlyNamesakes =
    "The folder holds several pipelines, so only the stages that share a name were linked; `dxlens survey` lists the "
    "others that fit, and a manifest says which are used.";

/// The files of one folder and name.
class Namesakes {
public:
    Namesakes(const Survey& survey, const Chain& files) : survey_(survey) {
        for (const Survey::File* file : files) {
            if (!file->error.empty() && file->shaders.empty())
                bad_.push_back(file);
            else if (file->isRootSignature)
                roots_.push_back(file);
            else if (file->shaders.size() == 1 && file->error.empty() && shaderOf(file).signatures)
                stages_.push_back(file);
            else
                chains_.push_back({file});
        }
    }

    std::vector<Description> describe() && {
        chainStages();
        // With several users, a root signature's name does not tell whose it is.
        const bool hasOneUser = chains_.size() == 1 && roots_.size() == 1 && !chains_.front().front()->isCache;
        for (const Survey::File* root : roots_)
            (hasOneUser ? chains_.front() : chains_.emplace_back()).push_back(root);
        for (const Survey::File* file : bad_)
            (chains_.size() == 1 && !chains_.front().front()->isCache ? chains_.front() : chains_.emplace_back())
                .push_back(file);

        std::vector<Description> pipelines;
        for (const Chain& chain : chains_) {
            const std::string& first = chain.front()->path;
            Description& pipeline = pipelines.emplace_back(
                Description{chains_.size() > 1 && chain.size() == 1 ? fileName(first) : pipelineNameOf(first)});
            for (const Survey::File* file : chain) {
                pipeline.files.push_back(file->path);
                if (const auto doubt = doubts_.find(file); doubt != doubts_.end())
                    pipeline.settings.omissions.push_back({doubt->second, {file->path}});
            }
        }
        return pipelines;
    }

private:
    const Survey::Shader& shaderOf(const Survey::File* file) const { return survey_.shaders[file->shaders.front()]; }

    void chainStages() {
        std::ranges::stable_sort(stages_, dxil::runsBefore,
                                 [&](const Survey::File* file) { return shaderOf(file).stage; });
        const bool hasRivals = std::ranges::adjacent_find(stages_, {}, [&](const Survey::File* file) {
                                   return shaderOf(file).stage;
                               }) != stages_.end();
        Chain vertexPath;
        Chain meshPath;
        for (const Survey::File* file : stages_) {
            if (hasRivals)
                chains_.push_back({file});
            else if (dxil::isMeshPath(shaderOf(file).stage))
                meshPath.push_back(file);
            else if (dxil::isVertexPath(shaderOf(file).stage))
                vertexPath.push_back(file);
        }
        if (!hasRivals && !stages_.empty() && shaderOf(stages_.back()).stage == Stage::Pixel) {
            if (!vertexPath.empty() || meshPath.empty())
                vertexPath.push_back(stages_.back());
            if (!meshPath.empty())
                meshPath.push_back(stages_.back());
        }
        addCutAtDoubts(vertexPath);
        addCutAtDoubts(meshPath);
    }

    void addCutAtDoubts(const Chain& path) {
        for (size_t index = 0; index < path.size(); ++index) {
            const bool follows = index > 0 && isBelievable(path[index - 1], path[index]);
            (follows ? chains_.back() : chains_.emplace_back()).push_back(path[index]);
        }
    }

    bool isBelievable(const Survey::File* first, const Survey::File* second) {
        const Survey::Shader& producer = shaderOf(first);
        const Survey::Shader& consumer = shaderOf(second);
        if (!dxil::canFeed(producer.stage, consumer.stage))
            return false;
        const signature::Link link = signature::linkStages(*producer.signatures, *consumer.signatures);
        const bool lacksInput =
            std::ranges::count(link.wires, signature::WireState::Missing, &signature::Wire::state) > 0 ||
            (consumer.stage == Stage::Pixel && !dxil::writesPosition(producer.signatures->entry()));
        if (!lacksInput || survey_.isUnfed(consumer))
            return true;
        doubts_[second] = "The stage before it of the same name lacks some of its inputs, and another shader has them "
                          "all, so the two were not linked; if they are used together, name both to `dxlens check`.";
        return false;
    }

    const Survey& survey_;
    Chain stages_;
    Chain roots_;
    Chain bad_;
    std::vector<Chain> chains_;
    std::map<const Survey::File*, std::string> doubts_;
};

llvm::StringMap<const Survey::File*> filesByPath(const Survey& survey) {
    llvm::StringMap<const Survey::File*> files;
    for (const Survey::File& file : survey.files)
        files[file.path] = &file;
    return files;
}

}  // namespace

bool holdsOnePipeline(std::span<const std::string> files, Store& store) {
    if (files.size() > kMostFilesInPipeline)
        return false;
    std::vector<StoredFilePtr> stored;
    llvm::StringSet<> exports;
    for (const std::string& path : files)
        for (const dxil::ShaderPtr& shader : stored.emplace_back(store.file(path))->shaders)
            for (const dxil::EntryPoint& entry : shader->entries)
                if (shader->isLibrary() && !exports.insert(entry.symbolName).second)
                    return false;
    return fitTogether(stored);
}

std::vector<Description> likelyPipelines(const Survey& survey) {
    const llvm::StringMap<const Survey::File*> files = filesByPath(survey);
    std::vector<std::string> paths;
    for (const Survey::File& file : survey.files)
        paths.push_back(file.path);
    std::vector<Description> pipelines;
    for (const std::vector<std::string>& group : groupByName(paths)) {
        Chain namesakes;
        for (const std::string& path : group)
            namesakes.push_back(files.lookup(path));
        std::ranges::move(Namesakes(survey, namesakes).describe(), std::back_inserter(pipelines));
    }
    return pipelines;
}

std::vector<Description> draftPipelines(const Survey& survey) {
    const llvm::StringMap<const Survey::File*> files = filesByPath(survey);
    std::vector<Description> pipelines = likelyPipelines(survey);
    std::erase_if(pipelines,
                  [&](const Description& pipeline) { return files.lookup(pipeline.files.front())->isCache; });
    llvm::StringSet<> borrowed;
    for (Description& pipeline : pipelines) {
        while (files.lookup(pipeline.files.front())->shaders.size() == 1) {
            const Survey::Shader& first = survey.shaders[files.lookup(pipeline.files.front())->shaders.front()];
            const Survey::Consumers* group = first.group ? &survey.consumers[*first.group] : nullptr;
            if (!group || group->fedBy.size() != 1 ||
                (first.stage == Stage::Mesh && first.signatures->entry().payloadBytes == 0))
                break;
            const std::vector<size_t>& feeders = survey.producers[group->fedBy.front()];
            const std::string& feeder = survey.shaders[feeders.front()].path;
            if (feeders.size() != 1 || !files.contains(feeder))
                break;
            pipeline.files.insert(pipeline.files.begin(), feeder);
            borrowed.insert(feeder);
        }
    }
    std::erase_if(pipelines, [&](const Description& pipeline) {
        return pipeline.files.size() == 1 && borrowed.contains(pipeline.files.front());
    });
    return pipelines;
}

std::vector<Description> pipelinesToCheck(const Survey& survey, std::span<const std::string> rootSignatures) {
    const llvm::StringMap<const Survey::File*> files = filesByPath(survey);
    std::vector<Description> pipelines;
    for (Description& pipeline : likelyPipelines(survey)) {
        const Survey::File& first = *files.lookup(pipeline.files.front());
        if (llvm::none_of(pipeline.files, [&](const std::string& path) { return files.lookup(path)->isRootSignature; }))
            llvm::append_range(pipeline.files, rootSignatures);
        pipeline.name.clear();  // its files say as much
        if (!first.shaders.empty() && survey.isUnfed(survey.shaders[first.shaders.front()]) && !first.isCache)
            pipeline.settings.omissions.push_back({"No shader in the folder can feed it.", {first.path}});
        if (!first.isCache || !first.error.empty()) {
            pipelines.push_back(std::move(pipeline));
            continue;
        }
        for (size_t index = 0; index < first.shaders.size(); ++index)
            pipelines.emplace_back(pipeline).embedded = index;
    }
    for (Description& each : pipelines)
        each.settings.omissions.insert(each.settings.omissions.begin(),
                                       pipeline::Unchecked{std::string(kOnlyNamesakes)});
    return pipelines;
}

}  // namespace dxlens::project
