#include "ui/workspace/listing.h"

#include "core/input/input.h"
#include "core/pipeline/manifest.h"
#include "core/support/files.h"
#include "core/support/parallel.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <map>

namespace dxlens::ui {
namespace {

using Paths = std::vector<std::string>;

constexpr size_t kMostFilesInPipeline = 16;
constexpr std::array<llvm::StringRef, 10> kStageWords = {"vs", "hs", "ds", "gs", "ps", "as", "ms", "cs", "lib", "rs"};

bool isStageWord(llvm::StringRef word) {
    return llvm::is_contained(kStageWords, word.lower());
}

struct LoadedFile {
    FileStamp stamp;
    input::InputFile file;
};

/// Whether they could be given to D3D12 together.
bool fitTogether(std::span<const LoadedFile> files) {
    using enum dxil::Stage;
    std::vector<dxil::Stage> stages;
    size_t rootSignatures = 0;
    for (const LoadedFile& loaded : files) {
        if (loaded.file.shaders.empty())
            ++rootSignatures;
        else
            stages.push_back(loaded.file.shaders.front()->stage);
    }
    const auto count = [&](dxil::Stage stage) { return static_cast<size_t>(std::ranges::count(stages, stage)); };
    if (rootSignatures > 1 || (count(Vertex) > 0 && count(Mesh) > 0))
        return false;
    if (count(Library) > 0 || count(Compute) > 0)
        return count(Library) == stages.size() || stages.size() == 1;
    return std::ranges::all_of(stages, [&](dxil::Stage stage) { return count(stage) == 1; });
}

Pipeline pipelineOf(std::string name, std::span<const LoadedFile> files) {
    Pipeline pipeline = {.recipe = {.name = std::move(name)}};
    Contents contents;
    for (const auto& [stamp, file] : files) {
        pipeline.recipe.files.push_back(file.path);
        if (file.shaders.empty()) {
            contents.rootSignaturePath = file.path;
            contents.rootSignature = file.rootSignature;
        } else {
            addToContents(contents, file.shaders.front());
        }
    }
    summarize(pipeline, contents);
    return pipeline;
}

/// Their contents are kept, as reading the whole file again for each would be slow.
void addEmbedded(const LoadedFile& loaded, std::vector<Pipeline>& pipelines) {
    for (const auto [index, shader] : llvm::enumerate(loaded.file.shaders)) {
        Pipeline& pipeline = pipelines.emplace_back();
        pipeline.recipe = {text("{} #{}", fileName(loaded.file.path), index), {loaded.file.path}, index};
        pipeline.contents = std::make_shared<const Contents>(Contents{.shaders = {shader}, .stamps = {loaded.stamp}});
        summarize(pipeline, *pipeline.contents);
    }
}

/// Gives the files that hold one thing; the others go straight into `pipelines`.
std::vector<LoadedFile> loadFiles(const Paths& paths, std::vector<Pipeline>& pipelines) {
    std::vector<LoadedFile> files;
    for (const std::string& path : paths) {
        FileStamp stamp = stampOf(path);
        Expected<input::InputFile> file = input::loadFile(path);
        const std::string error = file ? llvm::join(file->problems, "\n") : messageOf(file.takeError());
        if (!error.empty())
            pipelines.push_back({.recipe = {fileName(path), {path}}, .error = error});
        if (!file)
            continue;
        if (file->shaders.size() > 1 || !error.empty())
            addEmbedded({std::move(stamp), std::move(*file)}, pipelines);
        else
            files.push_back({std::move(stamp), std::move(*file)});
    }
    return files;
}

std::vector<Pipeline> listNamesakes(const Paths& paths) {
    std::vector<Pipeline> pipelines;
    const std::vector<LoadedFile> files = loadFiles(paths, pipelines);
    if (!files.empty() && fitTogether(files))
        pipelines.insert(pipelines.begin(), pipelineOf(pipelineNameOf(paths.front()), files));
    else
        for (const LoadedFile& loaded : files)
            pipelines.push_back(pipelineOf(fileName(loaded.file.path), {&loaded, 1}));
    return pipelines;
}

std::vector<Paths> groupByName(const Paths& paths) {
    std::vector<Paths> groups;
    std::map<std::pair<std::string, std::string>, size_t> positions;
    for (const std::string& path : paths) {
        const auto key = std::pair(llvm::sys::path::parent_path(path).str(), pipelineNameOf(path));
        const auto [position, isNew] = positions.try_emplace(key, groups.size());
        if (isNew)
            groups.emplace_back();
        groups[position->second].push_back(path);
    }
    return groups;
}

/// Nothing if the files do not form one pipeline, or one comparison.
std::optional<std::vector<Pipeline>> listAsOne(const Paths& paths) {
    std::vector<Pipeline> pipelines;
    const std::vector<LoadedFile> files = loadFiles(paths, pipelines);
    if (files.size() < 2)
        return std::nullopt;
    if (fitTogether(files)) {
        pipelines.insert(pipelines.begin(), pipelineOf(pipelineNameOf(files.front().file.path), files));
        return pipelines;
    }
    const auto stageOf = [](const LoadedFile& loaded) {
        return loaded.file.shaders.empty() ? std::nullopt : std::optional(loaded.file.shaders.front()->stage);
    };
    if (files.size() != 2 || !stageOf(files[0]) || stageOf(files[0]) != stageOf(files[1]))
        return std::nullopt;
    // Two shaders of one stage are a before and an after. The after comes first, so that it is the one shown.
    for (const LoadedFile& loaded : files)
        pipelines.insert(pipelines.begin(), pipelineOf(fileName(loaded.file.path), {&loaded, 1}));
    pipelines.front().recipe.baseline = files.front().file.path;
    return pipelines;
}

std::vector<Pipeline> listInParallel(size_t count, Progress& progress,
                                     const std::function<std::vector<Pipeline>(size_t)>& listOne) {
    std::vector<std::vector<Pipeline>> lists(count);
    progress.done = 0;
    progress.total = count;
    forEachInParallel(count, [&](size_t index) {
        if (!progress.isCancelled)
            lists[index] = listOne(index);
        ++progress.done;
    });
    std::vector<Pipeline> pipelines;
    for (std::vector<Pipeline>& list : lists)
        std::ranges::move(list, std::back_inserter(pipelines));
    return pipelines;
}

}  // namespace

std::string pipelineNameOf(std::string_view path) {
    const llvm::StringRef stem = llvm::sys::path::stem(path);
    for (size_t start = 0; start < stem.size();) {
        const size_t end = std::min(stem.find_first_of("._-", start), stem.size());
        const llvm::StringRef rest = stem.substr(end);
        if (isStageWord(stem.slice(start, end)) && (start > 0 || !rest.empty()))
            return start > 0 ? (stem.take_front(start - 1) + rest).str() : rest.drop_front().str();
        start = end + 1;
    }
    const llvm::StringRef tail = stem.take_back(2);
    const bool endsInStage = stem.size() > 2 && isStageWord(tail) && tail == tail.upper();
    return (endsInStage ? stem.drop_back(2) : stem).str();
}

std::vector<Recipe> recipesOfManifest(const std::string& path) {
    std::vector<Recipe> recipes;
    if (const auto manifest = llvm::expectedToOptional(pipeline::readManifest(path)))
        for (const pipeline::PipelineFiles& files : *manifest)
            recipes.push_back({.name = files.name.empty() ? pipelineNameOf(files.paths.front()) : files.name,
                               .files = files.paths,
                               .libraryInputs = {files.localRootSignatureFile, files.stateObjectFile},
                               .manifest = path,
                               .listedSettings = std::make_shared<const pipeline::Settings>(files.settings)});
    return recipes;
}

std::vector<Pipeline> listRecipes(const std::vector<Recipe>& recipes, Progress& progress) {
    return listInParallel(recipes.size(), progress, [&](size_t index) {
        Pipeline pipeline = {.recipe = recipes[index]};
        if (!pipeline.recipe.isSource())
            summarize(pipeline, loadContents(pipeline.recipe, {}));
        return std::vector{std::move(pipeline)};
    });
}

std::vector<Pipeline> listPipelines(const Paths& paths, Progress& progress) {
    std::vector<Recipe> recipes;
    Paths compiled;
    for (const std::string& path : paths) {
        const Recipe recipe = {fileName(path), {path}};
        if (const std::vector<Recipe> manifest = recipe.isScenario() ? recipesOfManifest(path) : std::vector<Recipe>();
            !manifest.empty())
            llvm::append_range(recipes, manifest);
        else if (recipe.isSource() || recipe.isScenario())
            recipes.push_back(recipe);
        else
            compiled.push_back(path);
    }
    std::vector<Pipeline> pipelines = listRecipes(recipes, progress);
    const Paths files = input::expandFolders(compiled);
    std::optional<std::vector<Pipeline>> listed;
    if (files == compiled && files.size() > 1 && files.size() <= kMostFilesInPipeline)
        listed = listAsOne(files);
    if (!listed) {
        const std::vector<Paths> groups = groupByName(files);
        listed = listInParallel(groups.size(), progress, [&](size_t index) { return listNamesakes(groups[index]); });
    }
    std::ranges::move(*listed, std::back_inserter(pipelines));
    return pipelines;
}

}  // namespace dxlens::ui
