#include "ui/workspace/listing.h"

#include "core/input/input.h"
#include "core/project/describe.h"
#include "core/project/folder.h"
#include "core/project/names.h"
#include "core/project/source_tree.h"
#include "core/support/files.h"
#include "core/support/parallel.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace dxlens::ui {
namespace {

using Paths = std::vector<std::string>;

using project::kMostFilesInPipeline;

using Files = std::vector<project::StoredFilePtr>;

Pipeline summaryFor(Recipe recipe, project::Store& store) {
    Pipeline pipeline = {.recipe = std::move(recipe)};
    if (pipeline.recipe.isSource())
        return pipeline;
    Contents contents = loadContents(pipeline.recipe, store);
    summarize(pipeline, contents, store);
    // Showing one shader of a cache must not read the whole file again.
    if (pipeline.recipe.embedded)
        pipeline.contents = std::make_shared<const Contents>(std::move(contents));
    return pipeline;
}

/// Some files, sorted by what becomes of them.
class FileGroup {
public:
    FileGroup(const Paths& paths, project::Store& store) : store_(store) {
        for (const std::string& path : paths) {
            const project::StoredFilePtr file = store_.file(path);
            const bool isCache = file->isRead && (!file->error.empty() || file->shaders.size() > kMostFilesInPipeline ||
                                                  !project::fitTogether({&file, 1}));
            (isCache ? caches_ : file->isRead ? parts_ : bad_).push_back(file);
        }
    }

    /// Those that can be part of a pipeline.
    const Files& parts() const { return parts_; }
    bool formsPipeline() const { return !parts_.empty() && project::fitTogether(parts_); }

    /// The parts as one pipeline or each by itself, then the other files.
    std::vector<Pipeline> list(project::Description whole = {}) {
        std::vector<Pipeline> pipelines;
        if (formsPipeline()) {
            Recipe recipe = {
                {.name = whole.name.empty() ? project::pipelineNameOf(parts_.front()->path) : std::move(whole.name),
                 .settings = std::move(whole.settings)}};
            for (const project::StoredFilePtr& file : llvm::concat<const project::StoredFilePtr>(parts_, bad_))
                recipe.files.push_back(file->path);
            pipelines.push_back(summaryFor(std::move(recipe), store_));
        } else {
            for (const project::StoredFilePtr& file : parts_)
                pipelines.push_back(summaryFor({{fileName(file->path), {file->path}}}, store_));
        }
        for (const project::StoredFilePtr& file : llvm::concat<const project::StoredFilePtr>(bad_, caches_)) {
            const std::string& path = file->path;
            if (!file->error.empty())
                pipelines.push_back(
                    {.recipe = {{fileName(path), {path}}}, .badFiles = {{path, file->error}}, .error = file->error});
            for (size_t index = 0; index < file->shaders.size(); ++index)
                pipelines.push_back(summaryFor(
                    {{.name = text("{} #{}", fileName(path), index), .files = {path}, .embedded = index}}, store_));
        }
        return pipelines;
    }

private:
    project::Store& store_;
    Files parts_;
    Files bad_;
    Files caches_;  ///< each of whose shaders stands alone
};

/// Nothing if the files do not form one pipeline or, if the user named each of them, one comparison.
std::optional<std::vector<Pipeline>> listAsOne(const Paths& paths, project::Store& store, bool areNamed) {
    FileGroup group(paths, store);
    const Files& parts = group.parts();
    if (group.formsPipeline() && (areNamed || project::holdsOnePipeline(paths, store)))
        return group.list();
    if (!areNamed || parts.size() != 2 || parts[0]->shaders.size() != 1 || parts[1]->shaders.size() != 1 ||
        parts[0]->shaders.front()->stage != parts[1]->shaders.front()->stage)
        return std::nullopt;
    // Two shaders of one stage are a before and an after. The after comes first, so that it is the one shown.
    std::vector<Pipeline> pipelines = group.list();
    std::swap(pipelines[0], pipelines[1]);
    pipelines.front().recipe.baseline = parts.front()->path;
    return pipelines;
}

/// `check` takes all of `files` for one pipeline, so its findings on them are not those of any one part.
void noteFilesLeftOut(std::vector<Pipeline>& pipelines, const Paths& files) {
    for (Pipeline& pipeline : pipelines) {
        pipeline::Unchecked omission = {
            "These were opened too, but all the files cannot form one pipeline, so they were "
            "not checked together with this one; `dxlens check` says why when it is given them by name."};
        for (const std::string& file : files)
            if (!llvm::is_contained(pipeline.recipe.files, file))
                omission.files.insert(file);
        if (!omission.files.empty())
            pipeline.recipe.settings.omissions.push_back(std::move(omission));
    }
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

/// A folder without compiled shaders stands for its HLSL: one recipe for each permutation. Gives whether it has any.
bool addSourceRecipes(const std::string& path, std::vector<Recipe>& recipes, std::vector<Pipeline>& failures) {
    if (!llvm::sys::fs::is_directory(path) || project::sourcesBelow(path).empty() ||
        !input::expandFolders({&path, 1}).empty())
        return false;
    Expected<std::vector<project::SourceVariant>> variants = project::variantsBelow(path);
    if (!variants) {
        const std::string error = messageOf(variants.takeError());
        failures.push_back({.recipe = {{fileName(path), {path}}}, .badFiles = {{path, error}}, .error = error});
        return true;
    }
    for (const project::SourceVariant& variant : *variants) {
        const std::string stage = project::stageWordOf(variant.source);
        recipes.push_back({{variant.name + (stage.empty() ? "" : '.' + stage), {variant.source}}, variant.targets});
    }
    return !variants->empty();
}

}  // namespace

Recipe recipeOf(std::string name, Paths files) {
    const bool isScenario = files.size() == 1 && project::isJsonPath(files.front());
    return {{std::move(name), std::move(files), isScenario}};
}

std::vector<Pipeline> listRecipes(const std::vector<Recipe>& recipes, project::Store& store, Progress& progress) {
    std::vector<project::Store::Reservation> reservations;
    for (const Recipe& recipe : recipes) {
        Paths paths = recipe.files;
        if (!recipe.baseline.empty())
            paths.push_back(recipe.baseline);
        reservations.push_back(store.reserve(paths));
    }
    return listInParallel(recipes.size(), progress, [&](size_t index) {
        const project::Store::Reservation reservation = std::move(reservations[index]);
        return std::vector{summaryFor(recipes[index], store)};
    });
}

std::vector<Pipeline> listPipelines(const Paths& paths, project::Store& store, Progress& progress) {
    std::vector<Recipe> recipes;
    Paths compiled;
    std::vector<Pipeline> failures;
    for (const std::string& path : paths) {
        if (addSourceRecipes(path, recipes, failures))
            continue;
        const Recipe recipe = recipeOf(fileName(path), {path});
        const auto manifest = recipe.isScenario
                                  ? llvm::expectedToOptional(project::describeIfManifest(path)).value_or(std::nullopt)
                                  : std::nullopt;
        if (!recipe.isScenario && !recipe.isSource()) {
            compiled.push_back(path);
        } else if (!manifest) {
            recipes.push_back(recipe);
        } else {
            for (project::Description description : *manifest) {
                if (description.name.empty())
                    description.name = project::pipelineNameOf(description.files.front());
                recipes.emplace_back(Recipe{std::move(description)}).manifest = path;
            }
        }
    }
    std::vector<Pipeline> pipelines = listRecipes(recipes, store, progress);
    llvm::append_range(pipelines, failures);
    const Paths files = input::expandFolders(compiled);
    std::optional<std::vector<Pipeline>> listed;
    const bool mayBeOne = files.size() > 1 && files.size() <= kMostFilesInPipeline;
    const project::Store::Reservation forSecondTry = store.reserve(mayBeOne ? files : Paths());
    if (mayBeOne)
        listed = listAsOne(files, store, /*areNamed=*/files == compiled);
    if (!listed) {
        const std::vector<project::Description> groups = likelyPipelines(surveyFiles(files, store, progress));
        listed = listInParallel(groups.size(), progress, [&](size_t index) {
            return FileGroup(groups[index].files, store).list(groups[index]);
        });
    }
    if (mayBeOne)
        noteFilesLeftOut(*listed, files);
    std::ranges::move(*listed, std::back_inserter(pipelines));
    return pipelines;
}

}  // namespace dxlens::ui
