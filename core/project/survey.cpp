#include "core/project/survey.h"

#include "core/dxil/stages.h"
#include "core/signature/interface.h"
#include "core/support/parallel.h"
#include "core/support/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MD5.h>

namespace dxlens::project {
namespace {

/// Of the parts that a driver compiles or links by. Reflection, debug data and root signatures do not count.
std::string codeDigestOf(const container::Container& container) {
    llvm::MD5 digest;
    bool hasCode = false;
    for (const container::Part& part : container.parts) {
        const bool isCode = part.name == "DXIL" || part.name == "SHEX" || part.name == "SHDR";
        hasCode |= isCode;
        if (const Bytes data = container.data(part); isCode || part.name == "RDAT" ||
                                                     llvm::StringRef(part.name).drop_front().starts_with("SG") ||
                                                     part.name == "PCSG")
            digest.update(llvm::ArrayRef(data.data(), data.size()));
    }
    return hasCode ? digest.final().digest().str().str() : "";
}

struct ReadFile {
    Survey::File file;
    std::vector<Survey::Shader> shaders;
};

ReadFile surveyFile(const StoredFilePtr& stored) {
    ReadFile read = {{.path = stored->path,
                      .error = stored->error,
                      .isRootSignature = stored->isRootSignature(),
                      .isCache = stored->shaders.size() > 1 &&
                                 (stored->shaders.size() > kMostFilesInPipeline || !fitTogether({&stored, 1}))}};
    for (const dxil::ShaderPtr& shader : stored->shaders)
        read.shaders.push_back(
            {shader->path, shader->stage, signature::interfaceOf(*shader), codeDigestOf(shader->container)});
    return read;
}

void addInPathOrder(std::vector<std::optional<ReadFile>> files, Survey& survey) {
    std::vector<std::tuple<Survey::Shader*, size_t, size_t>> order;
    for (std::optional<ReadFile>& read : files) {
        if (!read)
            continue;
        for (const auto [index, shader] : llvm::enumerate(read->shaders))
            order.emplace_back(&shader, survey.files.size(), index);
        survey.files.emplace_back(std::move(read->file)).shaders.resize(read->shaders.size());
    }
    std::ranges::sort(order, {}, [](const auto& item) -> const std::string& { return std::get<0>(item)->path; });
    for (const auto& [shader, file, index] : order) {
        survey.files[file].shaders[index] = survey.shaders.size();
        survey.shaders.push_back(std::move(*shader));
    }
}

/// In the order of their first shaders. An empty key leaves a shader out.
std::vector<std::vector<size_t>> groupShaders(const Survey& survey,
                                              llvm::function_ref<std::string(const Survey::Shader&)> keyOf) {
    std::vector<std::vector<size_t>> groups;
    llvm::StringMap<size_t> positions;
    for (const auto [index, shader] : llvm::enumerate(survey.shaders)) {
        const std::string key = keyOf(shader);
        if (key.empty())
            continue;
        const auto [position, isNew] = positions.try_emplace(key, groups.size());
        (isNew ? groups.emplace_back() : groups[position->second]).push_back(index);
    }
    return groups;
}

/// Finds the groups of producers by the rows that they write.
class ProducerIndex {
public:
    explicit ProducerIndex(const Survey& survey) : survey_(survey) {
        for (size_t group = 0; group < survey.producers.size(); ++group) {
            Lists& lists = byStage_[exampleOf(group).stage];
            lists.all.push_back(group);
            for (const std::string& row : signature::offeredRows(exampleOf(group)))
                if (std::vector<size_t>& list = lists.byRow[row]; list.empty() || list.back() != group)
                    list.push_back(group);
        }
    }

    std::vector<size_t> groupsFeeding(const dxil::Shader& consumer) const {
        std::vector<size_t> groups;
        for (const auto& [stage, lists] : byStage_)
            if (dxil::canFeed(stage, consumer.stage))
                for (const size_t group : lists.withAll(signature::wantedRows(consumer, stage == dxil::Stage::Mesh)))
                    if (signature::linksCleanly(exampleOf(group), consumer))
                        groups.push_back(group);
        return groups;
    }

private:
    struct Lists {
        std::vector<size_t> all;
        llvm::StringMap<std::vector<size_t>> byRow;

        std::vector<size_t> withAll(const std::vector<std::string>& rows) const {
            std::vector<const std::vector<size_t>*> needed = {&all};
            for (const std::string& row : rows) {
                const auto found = byRow.find(row);
                if (found == byRow.end())
                    return {};
                needed.push_back(&found->second);
            }
            std::vector<size_t> groups =
                *std::ranges::min(needed, {}, [](const std::vector<size_t>* list) { return list->size(); });
            for (const std::vector<size_t>* list : needed)
                std::erase_if(groups, [&](size_t group) { return !std::ranges::binary_search(*list, group); });
            return groups;
        }
    };

    const dxil::Shader& exampleOf(size_t group) const {
        return *survey_.shaders[survey_.producers[group].front()].signatures;
    }

    const Survey& survey_;
    std::map<dxil::Stage, Lists> byStage_;
};

void linkGroups(Survey& survey) {
    using dxil::Stage;
    survey.producers = groupShaders(survey, [](const Survey::Shader& shader) {
        return shader.signatures && shader.stage != Stage::Pixel ? signature::outputsKey(*shader.signatures) : "";
    });
    const auto keyAsConsumer = [](const Survey::Shader& shader) {
        const bool isFirst = shader.stage == Stage::Vertex || shader.stage == Stage::Amplification;
        return shader.signatures && !isFirst ? signature::inputsKey(*shader.signatures) : "";
    };
    for (std::vector<size_t>& group : groupShaders(survey, keyAsConsumer)) {
        for (const size_t shader : group)
            survey.shaders[shader].group = survey.consumers.size();
        survey.consumers.push_back({std::move(group)});
    }
    const ProducerIndex index(survey);
    forEachInParallel(survey.consumers.size(), [&](size_t position) {
        Survey::Consumers& group = survey.consumers[position];
        group.fedBy = index.groupsFeeding(*survey.shaders[group.shaders.front()].signatures);
    });
}

}  // namespace

std::vector<size_t> Survey::feedersOf(const Consumers& group) const {
    std::vector<size_t> feeders;
    for (const size_t producer : group.fedBy)
        llvm::append_range(feeders, producers[producer]);
    std::ranges::sort(feeders);
    return feeders;
}

bool Survey::isUnfed(const Shader& shader) const {
    return shader.group && consumers[*shader.group].fedBy.empty() &&
           (shader.stage != dxil::Stage::Mesh || shader.signatures->entry().payloadBytes > 0);
}

Survey surveyFiles(std::span<const std::string> paths, Store& store, Progress& progress) {
    std::vector<std::string> distinct;
    llvm::StringSet<> seen;
    llvm::copy_if(paths, std::back_inserter(distinct),
                  [&](const std::string& path) { return seen.insert(absolutePath(path)).second; });
    progress.done = 0;
    progress.total = distinct.size();
    std::vector<std::optional<ReadFile>> files(distinct.size());
    forEachInParallel(files.size(), [&](size_t index) {
        if (!progress.isCancelled)
            files[index] = surveyFile(store.file(distinct[index]));
        ++progress.done;
    });

    Survey survey;
    addInPathOrder(std::move(files), survey);
    linkGroups(survey);
    survey.duplicates = groupShaders(survey, [](const Survey::Shader& shader) { return shader.code; });
    std::erase_if(survey.duplicates, [](const std::vector<size_t>& group) { return group.size() < 2; });
    return survey;
}

}  // namespace dxlens::project
