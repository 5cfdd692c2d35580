#include "core/support/assets.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "ui/workspace/listing.h"
#include "ui/workspace/recipe_json.h"
#include "ui/workspace/workspace.h"

#include <algorithm>
#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FileSystem.h>
#include <map>

namespace dxlens::ui {
namespace {

constexpr std::string_view kFirstExample = "pbr_forward";
constexpr std::string_view kFirstView = "signatures";

std::optional<Toast> reportOnBadFiles(const std::vector<Pipeline>& listed) {
    llvm::MapVector<llvm::StringRef, llvm::StringRef> errors;
    for (const Pipeline& pipeline : listed)
        for (const project::BadFile& file : pipeline.badFiles)
            errors.try_emplace(file.path, file.error);
    if (errors.empty())
        return std::nullopt;
    const std::string first = errors.front().second.str();
    return Toast{errors.size() == 1
                     ? first
                     : text("{} could not be opened. The first: {}", counted(errors.size(), "file"), first),
                 true};
}

std::optional<Toast> reportOn(const std::vector<Pipeline>& listed, const std::vector<std::string>& paths,
                              const Progress& progress) {
    if (progress.isCancelled)
        return Toast{text("Stopped after {}", counted(listed.size(), "pipeline"))};
    if (listed.empty())
        return Toast{text("{}: holds no compiled shaders; open a file in it by name to learn why", paths.front()),
                     true};
    return reportOnBadFiles(listed);
}

bool hasSomethingToShow(const Pipeline& pipeline) {
    return pipeline.error.empty() || !pipeline.members.empty();
}

/// A workspace's own targets come first. It has lost the flags that only the user may give, which the settings keep.
std::vector<hlsl::Target> targetsToUse(const std::vector<hlsl::Target>& own,
                                       const std::vector<hlsl::Target>& remembered) {
    return own.empty() || own == withHarmlessFlags(remembered) ? remembered : own;
}

}  // namespace

void Workspace::open(const std::vector<std::string>& paths, const Opening& opening) {
    std::vector<std::string> files;
    for (const std::string& given : paths) {
        const std::string path = absolutePath(given);
        if (llvm::sys::fs::exists(path))
            remember(path);
        if (llvm::StringRef(path).ends_with_insensitive(kWorkspaceSuffix))
            openSaved(path, opening);
        else if (llvm::StringRef(path).ends_with_insensitive(kLessonSuffix))
            lessonToStart = path;
        else
            files.push_back(path);
    }
    if (files.empty())
        return;
    const std::string name = files.size() == 1 ? fileName(files.front()) : counted(files.size(), "file");
    jobs_.start(text("Opening {}", name), [this, files, opening](Progress& progress) -> Jobs::Finish {
        std::vector<Pipeline> listed = listPipelines(files, store_, progress);
        const std::optional<Toast> report = reportOn(listed, files, progress);
        const auto good = std::ranges::find_if(listed, hasSomethingToShow);
        const size_t shown = good == listed.end() ? 0 : good - listed.begin();
        return [this, listed = std::move(listed), report, shown, opening]() mutable {
            if (report)
                toasts.push_back(*report);
            if (listed.empty())
                return;
            const bool isWorthShowing = hasSomethingToShow(listed[shown]) || !active();
            const std::string view = listed[shown].recipe.isSource() ? std::string(kSourceTab) : place_.view;
            const uint64_t id = adopt(std::move(listed))[shown];
            if (isWorthShowing)
                showOpened(id, view, opening);
        };
    });
}

void Workspace::openExamples(const Opening& opening) {
    jobs_.start("Opening the examples", [this, opening](Progress& progress) -> Jobs::Finish {
        std::vector<Pipeline> listed = listPipelines({assetPath("examples")}, store_, progress);
        return [this, listed = std::move(listed), opening]() mutable {
            for (const uint64_t id : adopt(std::move(listed)))
                if (find(id)->recipe.name == kFirstExample)
                    showOpened(id, std::string(kFirstView), opening);
        };
    });
}

void Workspace::start(const std::vector<std::string>& paths, const Opening& opening) {
    if (paths.empty())
        openExamples(opening);
    else
        open(paths, opening);
}

void Workspace::showOpened(uint64_t id, const std::string& usualView, const Opening& opening) {
    goTo({id, 0, 0, opening.view.empty() ? usualView : opening.view});
    applyOpening(opening);
}

void Workspace::applyOpening(const Opening& opening) {
    needsRefresh_ = true;
    if (!opening.applicationFiles.empty())
        apply(SetApplicationFiles{opening.applicationFiles});
    if (!opening.passes.empty())
        apply(ApplyPatch{opening.passes});
}

void Workspace::openRecipes(std::vector<Recipe> recipes, Place place, size_t shown, const Opening& opening) {
    const std::string name = text("Opening {}", counted(recipes.size(), "pipeline"));
    jobs_.start(name,
                [this, recipes = std::move(recipes), place = std::move(place), shown,
                 opening](Progress& progress) -> Jobs::Finish {
                    return [this, listed = listRecipes(recipes, store_, progress), place, shown, opening] {
                        if (const std::optional<Toast> report = reportOnBadFiles(listed))
                            toasts.push_back(*report);
                        const std::vector<uint64_t> ids = adopt(listed);
                        for (const auto [id, pipeline] : llvm::zip(ids, listed)) {
                            find(id)->recipe.passes = pipeline.recipe.passes;
                            if (pipeline.recipe.isForLesson && find(id)->editedScenario)
                                takeBackScenarioEdits(*find(id));
                        }
                        if (ids.empty())
                            return;
                        goTo({ids[std::min(shown, ids.size() - 1)], place.member, place.entry,
                              opening.view.empty() ? place.view : opening.view});
                        applyOpening(opening);
                    };
                });
}

void Workspace::openSaved(const std::string& path, const Opening& opening) {
    Expected<SavedWorkspace> saved = loadWorkspace(path);
    if (!saved)
        return toasts.push_back({messageOf(saved.takeError()), true});
    for (const std::string& remark : saved->remarks)
        toasts.push_back({.message = remark, .isWarning = true});
    const std::vector<uint64_t> ids = pipelineIds();
    askBeforeDropping(ids, [this, ids, saved = std::move(*saved), opening] {
        drop(ids);
        settings.panels = saved.panels;
        openRecipes(saved.recipes, {0, saved.member, saved.entry, saved.view}, saved.pipeline, opening);
    });
}

SavedWorkspace Workspace::snapshot() const {
    SavedWorkspace saved = {
        .member = place_.member, .entry = place_.entry, .view = place_.view, .panels = settings.panels};
    const auto hasOwnTwin = [&](Recipe recipe) {
        recipe.isForLesson = false;
        return llvm::any_of(pipelines_,
                            [&](const Pipeline& own) { return own.recipe.identity() == recipe.identity(); });
    };
    for (const Pipeline& pipeline : pipelines_) {
        // Opened again, a lesson's copy would merge with the user's own pipeline, and take its patches away.
        if (pipeline.recipe.isForLesson && hasOwnTwin(pipeline.recipe))
            continue;
        if (pipeline.id == place_.pipeline)
            saved.pipeline = saved.recipes.size();
        saved.recipes.push_back(pipeline.recipe);
    }
    return saved;
}

std::vector<uint64_t> Workspace::adopt(std::vector<Pipeline> listed) {
    std::map<Recipe::Identity, uint64_t> known;
    for (const Pipeline& pipeline : pipelines_)
        known[pipeline.recipe.identity()] = pipeline.id;
    std::vector<uint64_t> ids;
    for (Pipeline& pipeline : listed) {
        const auto [entry, isNew] = known.try_emplace(pipeline.recipe.identity(), lastId_ + 1);
        ids.push_back(entry->second);
        if (!isNew) {
            Recipe& open = find(entry->second)->recipe;
            if (open.isForLesson) {
                if (open.targets != pipeline.recipe.targets && open.isSource())
                    markStale(*find(entry->second));
                open = pipeline.recipe;
            }
            if (!pipeline.recipe.baseline.empty())
                open.baseline = pipeline.recipe.baseline;
            open.settings = pipeline.recipe.settings;
            if (!open.manifest.empty())
                markStale(*find(entry->second));
            continue;
        }
        pipeline.id = ++lastId_;
        if (const auto targets = settings.targets.find(pipeline.recipe.files.front());
            targets != settings.targets.end() && !pipeline.recipe.isVariant())
            pipeline.recipe.targets = targetsToUse(pipeline.recipe.targets, targets->second);
        pipelines_.push_back(std::move(pipeline));
    }
    ++listVersion_;
    return ids;
}

void Workspace::remember(const std::string& path) {
    std::erase(settings.recent, path);
    settings.recent.insert(settings.recent.begin(), path);
    settings.recent.resize(std::min(settings.recent.size(), Settings::kMostRecent));
}

void Workspace::drop(std::vector<uint64_t> ids) {
    keepForUndo(ids);
    forget(std::move(ids));
}

void Workspace::forget(std::vector<uint64_t> ids) {
    std::ranges::sort(ids);
    const auto isDropped = [&](uint64_t id) { return std::ranges::binary_search(ids, id); };
    std::erase_if(pipelines_, [&](const Pipeline& pipeline) { return isDropped(pipeline.id); });
    std::erase_if(edits_, [&](const auto& entry) { return isDropped(entry.first); });
    ++listVersion_;
    if (isDropped(place_.pipeline)) {
        const auto next = std::ranges::lower_bound(pipelines_, place_.pipeline, {}, &Pipeline::id);
        goTo({pipelines_.empty() ? 0 : (next == pipelines_.end() ? pipelines_.back() : *next).id, 0, 0, place_.view});
    }
    for (std::vector<Visit>* visits : {&back_, &forward_})
        std::erase_if(*visits, [&](const Visit& visit) { return isDropped(visit.place.pipeline); });
}

void Workspace::close(uint64_t id) {
    askBeforeDropping({id}, [this, id] { drop({id}); });
}

void Workspace::closeAll() {
    const std::vector<uint64_t> ids = pipelineIds();
    askBeforeDropping(ids, [this, ids] { drop(ids); });
}

void Workspace::markStale(Pipeline& pipeline) {
    needsRefresh_ = true;
    if (!pipeline.contents)
        return;
    Contents unstamped = *pipeline.contents;
    unstamped.stamps.clear();
    pipeline.contents = std::make_shared<const Contents>(std::move(unstamped));
}

void Workspace::reload() {
    store_.distrustAll();
    edit([this](Pipeline& pipeline) { markStale(pipeline); });
}

void Workspace::compareWith(const std::string& path) {
    if (!path.empty() && !llvm::sys::fs::is_directory(path))
        return edit([&](Pipeline& pipeline) { pipeline.recipe.baseline = path; });
    std::vector<Recipe> recipes;
    std::vector<uint64_t> ids;
    for (Pipeline& pipeline : pipelines_) {
        pipeline.recipe.baseline = path;
        if (pipeline.recipe.isSource() || pipeline.recipe.embedded)
            continue;
        recipes.push_back(pipeline.recipe);
        ids.push_back(pipeline.id);
    }
    needsRefresh_ = true;
    jobs_.start("Comparing", [this, recipes, ids](Progress& progress) -> Jobs::Finish {
        return [this, listed = listRecipes(recipes, store_, progress), ids] {
            if (listed.size() != ids.size())
                return;  // cancelled
            for (const auto [id, compared] : llvm::zip(ids, listed))
                if (Pipeline* pipeline = find(id); pipeline && id != place_.pipeline)
                    pipeline->members = compared.members;
            ++listVersion_;
        };
    });
}

void Workspace::setTargets(std::vector<hlsl::Target> targets) {
    edit([&](Pipeline& pipeline) {
        if (!pipeline.recipe.isVariant())
            settings.targets[pipeline.recipe.files.front()] = targets;
        pipeline.recipe.targets = std::move(targets);
    });
}

}  // namespace dxlens::ui
