// Unsaved work: finding it, saving it, and asking about it before anything closes.
#include "core/raytracing/application_state.h"
#include "core/scenario/file.h"
#include "core/support/files.h"
#include "core/support/output_files.h"
#include "ui/views/run/run_model.h"
#include "ui/workspace/workspace.h"

#include <llvm/Support/FileSystem.h>

namespace dxlens::ui {
namespace {

Error writeScenarioOf(const Pipeline& pipeline, const scenario::Scenario& scenario, const std::string& path) {
    if (!pipeline.scene)
        return failure("{}: has no shaders for the scenario to list; mend its files first", pipeline.recipe.name);
    return saveWithShaders(scenario, pipeline.scene->originals, path);
}

Error writeStateObject(const raytracing::ApplicationState& state, const std::string& path) {
    return writeFile(path, asBytes(raytracing::writeApplicationState(state)));
}

std::string suggestedNameOf(const Pipeline& pipeline, Unsaved::Kind kind) {
    const Recipe& recipe = pipeline.recipe;
    if (kind == Unsaved::Kind::Source)
        return fileName(recipe.files.front());
    if (kind == Unsaved::Kind::StateObject)
        return recipe.applicationFiles.stateObjectFile.empty() ? "pipeline.state.json"
                                                               : fileName(recipe.applicationFiles.stateObjectFile);
    // An edit voids the expectations, so the file that checks them is not the one to offer.
    const std::string name = fileName(recipe.name);
    return text("{}{}{}", name.substr(0, name.find('.')), pipeline.editedScenario ? ".edited" : "",
                scenario::kFileSuffix);
}

}  // namespace

SourceDocument& Workspace::sourceOf(const Pipeline& pipeline) {
    std::optional<SourceDocument>& source = edits_[pipeline.id].source;
    return source ? *source : source.emplace(pipeline.recipe.files.front());
}

std::vector<Unsaved> Workspace::unsavedIn(const Pipeline& pipeline) const {
    const auto found = edits_.find(pipeline.id);
    if (found == edits_.end())
        return {};
    const Edits& edits = found->second;
    std::vector<Unsaved> unsaved;
    if (edits.source && edits.source->isEdited())
        unsaved.push_back({pipeline.id, Unsaved::Kind::Source});
    if (pipeline.editedScenario && pipeline.editedScenario != edits.savedScenario)
        unsaved.push_back({pipeline.id, Unsaved::Kind::Scenario});
    if (edits.stateDraft)
        unsaved.push_back({pipeline.id, Unsaved::Kind::StateObject});
    return unsaved;
}

void Workspace::save(Unsaved work, bool mayReplace) {
    Pipeline* pipeline = find(work.pipeline);
    if (!pipeline)
        return;
    switch (work.kind) {
    case Unsaved::Kind::Source:
        if (Error error = sourceOf(*pipeline).save(mayReplace))
            return toasts.push_back({messageOf(std::move(error)), true});
        return markStale(*pipeline);
    case Unsaved::Kind::Scenario: return askToSaveScenario(*pipeline, pipeline->editedScenario);
    case Unsaved::Kind::StateObject: return askToSaveStateDraft(*pipeline);
    }
}

void Workspace::askToSaveScenario(const Pipeline& shown, std::shared_ptr<const scenario::Scenario> scenario) {
    if (!scenario)
        return;
    const auto write = [this, id = shown.id,
                        scenario = std::move(scenario)](const std::string& path) -> Expected<std::string> {
        const Pipeline* pipeline = find(id);
        if (!pipeline)
            return "";
        DXLENS_TRY(writeScenarioOf(*pipeline, *scenario, path));
        if (pipeline->editedScenario && *pipeline->editedScenario == *scenario)
            edits_[id].savedScenario = pipeline->editedScenario;
        return text("Saved {}", path);
    };
    fileChoice = ChooseFile{"Save the scenario", ChooseFile::Purpose::Save,
                            suggestedNameOf(shown, Unsaved::Kind::Scenario), write, shown.recipe.files.front()};
}

void Workspace::askToSaveStateDraft(const Pipeline& shown) {
    const auto write = [this, id = shown.id](const std::string& path) -> Expected<std::string> {
        Pipeline* pipeline = find(id);
        if (!pipeline || !edits_[id].stateDraft)
            return "";
        DXLENS_TRY(writeStateObject(*edits_[id].stateDraft, path));
        edits_[id].stateDraft.reset();
        forgetStateDraftSteps(id);
        pipeline->recipe.applicationFiles = {.stateObjectFile = path};
        markStale(*pipeline);  // the path may be the same, and patches were made with what it held
        return text("Saved {}", path);
    };
    const std::string& openFile = shown.recipe.applicationFiles.stateObjectFile;
    fileChoice = ChooseFile{"Save the state object", ChooseFile::Purpose::Save,
                            suggestedNameOf(shown, Unsaved::Kind::StateObject), write,
                            openFile.empty() ? shown.recipe.files.front() : openFile};
}

void Workspace::takeBackScenarioEdits(Pipeline& pipeline) {
    setScenario(pipeline, nullptr, "discarding the scenario edits");
    ++undoCount_;
}

void Workspace::discardScenarioEdits() {
    edit([this](Pipeline& pipeline) { takeBackScenarioEdits(pipeline); });
    reload();
}

void Workspace::followScenarioFile(const Pipeline& old, Pipeline& refreshed) {
    const std::shared_ptr<const scenario::Scenario>& onDisk = refreshed.contents->scenario;
    if (!old.editedScenario || !onDisk || !old.contents || old.contents->scenario == onDisk ||
        (old.contents->scenario && *old.contents->scenario == *onDisk))
        return;
    const bool isUnsaved = llvm::is_contained(unsavedIn(old), Unsaved{old.id, Unsaved::Kind::Scenario});
    refreshed.editedScenario = isUnsaved ? old.editedScenario : nullptr;
    needsRefresh_ = true;
    if (isUnsaved)
        toasts.push_back({text("{}: has changed on disk, and your edited scenario stays in use; choose File > Discard "
                               "scenario edits to take the file's",
                               old.recipe.files.front()),
                          true});
}

void Workspace::askBeforeDropping(std::vector<uint64_t> ids, std::function<void()> proceed) {
    closing_ = Closing{std::move(ids), {}, std::move(proceed)};
    proceedIfAnswered();
}

std::optional<Unsaved> Workspace::question() const {
    if (!closing_)
        return std::nullopt;
    for (const uint64_t id : closing_->pipelines)
        if (const Pipeline* pipeline = pipelineWith(id))
            for (const Unsaved work : unsavedIn(*pipeline))
                if (!llvm::is_contained(closing_->discarded, work))
                    return work;
    return std::nullopt;
}

void Workspace::agreeToDiscard(Unsaved work) {
    if (closing_)
        closing_->discarded.push_back(work);
}

bool Workspace::proceedIfAnswered() {
    if (!closing_ || question())
        return false;
    std::exchange(closing_, std::nullopt)->proceed();
    return true;
}

Error Workspace::rescueUnsaved(const std::string& folder, std::vector<std::string>& written) {
    Error failures = Error::success();
    for (const Pipeline& pipeline : pipelines_)
        for (const Unsaved work : unsavedIn(pipeline)) {
            std::string path;
            for (uint32_t copy = 1; path.empty() || llvm::sys::fs::exists(path); ++copy)
                path = pathIn(folder, text("{}-{}", copy, suggestedNameOf(pipeline, work.kind)));
            const Edits& edits = edits_.at(pipeline.id);
            if (Error error = work.kind == Unsaved::Kind::Source ? writeFile(path, asBytes(edits.source->characters))
                              : work.kind == Unsaved::Kind::Scenario
                                  ? writeScenarioOf(pipeline, *pipeline.editedScenario, path)
                                  : writeStateObject(*edits.stateDraft, path))
                failures = llvm::joinErrors(std::move(failures), std::move(error));
            else
                written.push_back(path);
        }
    return failures;
}

}  // namespace dxlens::ui
