// The changes that can be taken back: patches, what-if, scenario and state-object edits, and closing.
#include "core/scenario/scenario.h"
#include "ui/workspace/workspace.h"

#include <algorithm>
#include <set>

namespace dxlens::ui {
namespace {

constexpr std::string_view kStateObjectEdit = "the state-object edit";

size_t dataBytesOf(const scenario::Scenario* edited) {
    size_t bytes = 0;
    if (!edited)
        return bytes;
    for (const auto& [name, resource] : edited->resources) {
        if (const auto* buffer = std::get_if<scenario::Buffer>(&resource))
            bytes += buffer->data.bytes.size();
        else if (const auto* texture = std::get_if<scenario::Texture>(&resource))
            bytes += texture->data.bytes.size();
    }
    return bytes;
}

/// Without all that is loaded again when it is shown. An edited scenario needs its shaders to be saved, shown or not.
Pipeline unloaded(const Pipeline& pipeline) {
    return {.id = pipeline.id,
            .recipe = pipeline.recipe,
            .members = pipeline.members,
            .badFiles = pipeline.badFiles,
            .error = pipeline.error,
            .scene = pipeline.editedScenario ? pipeline.scene : nullptr,
            .undonePasses = pipeline.undonePasses,
            .editedScenario = pipeline.editedScenario};
}

}  // namespace

std::string Workspace::undoName() const {
    const Undoable* step = history_.nextUndo(place_.pipeline);
    if (step && step->swap)
        return step->name;
    return active() && !active()->recipe.passes.empty() ? "the patch " + active()->recipe.passes.back() : "";
}

std::string Workspace::redoName() const {
    const Undoable* step = history_.nextRedo(place_.pipeline);
    if (step && step->swap)
        return step->name;
    return active() && !active()->undonePasses.empty() ? "the patch " + active()->undonePasses.front() : "";
}

void Workspace::undo() {
    std::optional<Undoable> step = history_.takeUndo(place_.pipeline);
    if (!step || !step->swap)
        return popPatch();  // one that came with a workspace has no step
    ++undoCount_;
    step->swap();
    if (step->canRedo)
        history_.addUndone(std::move(*step));
}

void Workspace::redo() {
    const Undoable* next = history_.nextRedo(place_.pipeline);
    if (!next || !next->swap)
        return repeatPatch();
    Undoable step = history_.takeRedo(place_.pipeline).value();
    ++undoCount_;
    step.swap();
    history_.addRedone(std::move(step));
}

void Workspace::pushPatch(const std::string& pass) {
    edit([&](Pipeline& pipeline) {
        pipeline.recipe.passes.push_back(pass);
        pipeline.undonePasses.clear();
        history_.add({.pipeline = pipeline.id, .patchDepth = pipeline.recipe.passes.size()});
    });
}

void Workspace::popPatch() {
    edit([&](Pipeline& pipeline) {
        if (pipeline.recipe.passes.empty())
            return;
        pipeline.undonePasses.insert(pipeline.undonePasses.begin(), pipeline.recipe.passes.back());
        pipeline.recipe.passes.pop_back();
        history_.forgetPatchesAbove(pipeline.id, pipeline.recipe.passes.size());
        history_.addUndone({.pipeline = pipeline.id});
    });
}

void Workspace::repeatPatch() {
    edit([&](Pipeline& pipeline) {
        if (const Undoable* next = history_.nextRedo(pipeline.id); next && !next->swap)
            history_.takeRedo(pipeline.id);
        if (pipeline.undonePasses.empty())
            return;
        pipeline.recipe.passes.push_back(pipeline.undonePasses.front());
        pipeline.undonePasses.erase(pipeline.undonePasses.begin());
        history_.addRedone({.pipeline = pipeline.id, .patchDepth = pipeline.recipe.passes.size()});
    });
}

void Workspace::setScenario(Pipeline& pipeline, std::shared_ptr<const scenario::Scenario> edited,
                            const std::string& name) {
    std::swap(pipeline.editedScenario, edited);
    needsRefresh_ = true;
    const Undoable* last = history_.nextUndo(pipeline.id);
    if (name == kCameraMove && last && last->name == name && !history_.nextRedo(pipeline.id))
        return;  // a drag is many moves
    const size_t bytes = dataBytesOf(edited.get());
    const auto swap = [this, id = pipeline.id, other = std::move(edited)]() mutable {
        std::swap(find(id)->editedScenario, other);
        needsRefresh_ = true;
    };
    history_.add({.name = name, .pipeline = pipeline.id, .swap = swap, .heldBytes = bytes});
}

template <class Edit>
void Workspace::setEdit(uint64_t id, Edit Edits::* field, Edit edited, std::string_view name) {
    std::swap(edits_[id].*field, edited);
    const auto swap = [this, id, field, where = place_, other = std::move(edited)]() mutable {
        std::swap(edits_[id].*field, other);
        goTo(where);
    };
    history_.add({.name = std::string(name), .pipeline = id, .swap = swap});
}

void Workspace::setWhatIf(uint64_t id, std::shared_ptr<const WhatIf> edited) {
    setEdit(id, &Edits::whatIf, std::move(edited), "the what-if edit");
}

void Workspace::setStateDraft(uint64_t id, std::shared_ptr<const raytracing::ApplicationState> draft) {
    setEdit(id, &Edits::stateDraft, std::move(draft), kStateObjectEdit);
}

void Workspace::forgetStateDraftSteps(uint64_t id) {
    history_.forget(id, kStateObjectEdit);
}

void Workspace::keepForUndo(const std::vector<uint64_t>& ids) {
    std::vector<Pipeline> closed;
    std::map<uint64_t, Edits> edits;
    for (const uint64_t id : ids) {
        if (const Pipeline* pipeline = pipelineWith(id))
            closed.push_back(unloaded(*pipeline));
        if (const auto found = edits_.find(id); found != edits_.end())
            edits.insert(*found);
    }
    if (closed.empty())
        return;
    const std::string name =
        "closing " + (closed.size() == 1 ? closed.front().recipe.name : counted(closed.size(), "pipeline"));
    const Place shown = llvm::is_contained(ids, place_.pipeline) ? place_ : Place{closed.front().id, 0, 0, place_.view};
    auto reopen = [this, shown, closed = std::move(closed), edits = std::move(edits)]() mutable {
        // Files that were opened again meanwhile are not listed twice, unless there is work in both.
        std::set<Recipe::Identity> returning;
        for (const Pipeline& pipeline : closed)
            returning.insert(pipeline.recipe.identity());
        std::vector<uint64_t> twins;
        for (const Pipeline& open : pipelines_)
            if (returning.contains(open.recipe.identity()) && open.recipe.passes.empty() && unsavedIn(open).empty())
                twins.push_back(open.id);
        forget(twins);
        std::ranges::move(closed, std::back_inserter(pipelines_));
        std::ranges::sort(pipelines_, {}, &Pipeline::id);
        edits_.merge(edits);
        ++listVersion_;
        goTo(shown);
    };
    history_.add({.name = name, .swap = std::move(reopen), .canRedo = false});
}

}  // namespace dxlens::ui
