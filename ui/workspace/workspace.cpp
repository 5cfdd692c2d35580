#include "ui/workspace/workspace.h"

#include "core/patch/driver.h"
#include "core/run/result.h"
#include "ui/workspace/changes.h"

#include <algorithm>

namespace dxlens::ui {

struct Workspace::Applier {
    Workspace& self;

    void operator()(Select& request) const {
        self.wantsExplanation_ = request.subject && request.explanation.title.empty();
        self.selection_ = std::move(request);
    }
    void operator()(Explain& request) const {
        if (std::exchange(self.wantsExplanation_, false))
            self.selection_.explanation = std::move(request.explanation);
    }
    void operator()(Hover& request) const { self.hovered_ = std::move(request.subject); }
    void operator()(ShowView& request) const { show(self.place_.member, self.place_.entry, request.id); }
    void operator()(Activate& request) const { show(request.shader, request.entry, self.place_.view); }
    void operator()(ShowInstruction& request) const {
        const size_t member = request.shader.value_or(self.place_.member);
        const Subject subject = Subject::instruction(request.instruction);
        if (self.place_.view == "code" && member == self.place_.member)
            self.back_.push_back({self.place_, self.selection_});  // a jump within the code is a step too
        show(member, member == self.place_.member ? self.place_.entry : 0, "code");
        self.apply(Select{subject});
    }
    void operator()(ApplyPatch& request) const {
        Expected<std::vector<patch::Step>> steps = patch::parseSteps(request.passes);
        if (!steps)
            return self.toasts.push_back({messageOf(steps.takeError()), true});
        for (const patch::Step& step : *steps)
            self.pushPatch(step.spelling());
    }
    void operator()(UndoPatch&) const { self.popPatch(); }
    void operator()(RedoPatch&) const { self.repeatPatch(); }
    void operator()(SetWhatIf& request) const {
        if (const Pipeline* pipeline = self.onScreen())
            self.setWhatIf(pipeline->id, std::move(request.edited));
    }
    void operator()(SetApplicationFiles& request) const {
        self.edit([&](Pipeline& pipeline) {
            pipeline.recipe.applicationFiles = request.inputs;
            self.forgetStateDraftSteps(pipeline.id);
        });
    }
    void operator()(SetStateDraft& request) const {
        if (const Pipeline* pipeline = self.onScreen())
            self.setStateDraft(pipeline->id, std::move(request.draft));
    }
    void operator()(SaveStateDraft&) const {
        if (const Pipeline* pipeline = self.onScreen())
            self.askToSaveStateDraft(*pipeline);
    }
    void operator()(SetScenario& request) const {
        if (Pipeline* pipeline = self.onScreen())
            self.setScenario(*pipeline, std::move(request.scenario),
                             request.movesCamera ? kCameraMove : "the scenario edit");
    }
    void operator()(SaveScenario& request) const {
        if (const Pipeline* pipeline = self.onScreen())
            self.askToSaveScenario(*pipeline, std::move(request.scenario));
    }
    void operator()(PublishRun& request) const {
        Pipeline* pipeline = self.find(self.place_.pipeline);
        if (!pipeline)
            return;
        pipeline->lastRun = request.result;
        if (request.result && !request.result->urbEntries.empty())
            pipeline->urbReadBack = std::make_shared<const UrbReadBack>(request.result->urbEntries);
    }
    void operator()(Toast& request) const { self.toasts.push_back(std::move(request)); }
    void operator()(OpenFiles& request) const { self.open(request.paths); }
    void operator()(ChooseFile& request) const { self.fileChoice = std::move(request); }
    void operator()(RunLongJob& request) const { self.jobs_.start(request.name, std::move(request.work)); }
    void operator()(RunJob& request) const {
        self.jobs_.start(
            request.name, [&toasts = self.toasts, work = std::move(request.work)](Progress&) -> Jobs::Finish {
                Expected<RunJob::Finish> finish = work();
                if (finish)
                    return std::move(*finish);
                return [&toasts, message = messageOf(finish.takeError())] { toasts.push_back({message, true}); };
            });
    }

    /// A view that leads elsewhere has chosen the selection for that place, so it is kept.
    void show(size_t member, size_t entry, const std::string& view) const {
        const Select selection = self.selection_;
        self.goTo({self.place_.pipeline, member, entry, view});
        self.selection_ = selection;
    }
};

Workspace::Workspace(Settings initialSettings, const std::function<void()>& wake)
    : settings(std::move(initialSettings)), tabs_(makeTabs()), watcher_(wake), jobs_(wake) {}

bool Workspace::update() {
    const bool hasFinished = jobs_.finishDone();
    const bool hasClosed = proceedIfAnswered();
    needsRefresh_ |= watcher_.takeChange();
    if (needsRefresh_ && !isRefreshing_)
        startRefresh();
    if (Tab* tab = currentTab()) {
        tab->update(scene_, scenePipeline_, jobs_);
        if (tab->model || !tab->error.empty())
            if (Tab* last = std::exchange(lastDrawnTab_, tab); last && last != tab && !last->showsShaderOf(*scene_))
                last->dropModel();
        if (std::exchange(explainedVersion_, tab->modelVersion) != tab->modelVersion)
            wantsExplanation_ = static_cast<bool>(selection_.subject);
    }
    return hasFinished || hasClosed;
}

void Workspace::apply(Request request) {
    std::visit(Applier{*this}, request);
}

Frame Workspace::frameFor(const Tab& tab, std::vector<Request>& requests) const {
    const Pipeline* pipeline = active();
    const bool isCurrent = tab.isCurrent(scene_) && !isRefreshing_ && !needsRefresh_;
    const auto edits = edits_.find(tab.pipeline);
    return {.scene = *tab.scene,
            .selected = selection_.subject,
            .hovered = hovered_,
            .urbReadBack = pipeline ? pipeline->urbReadBack : nullptr,
            .lastRun = pipeline ? pipeline->lastRun : nullptr,
            .stateDraft = edits == edits_.end() ? nullptr : edits->second.stateDraft,
            .whatIf = edits == edits_.end() ? nullptr : edits->second.whatIf,
            .undoCount = undoCount_,
            .modelVersion = tab.modelVersion,
            .isRebuilding = !isCurrent,
            .wantsExplanation = wantsExplanation_ && isCurrent,
            .requests = requests};
}

void Workspace::endFrame(std::vector<Request> requests) {
    hovered_ = {};
    const Tab* tab = currentTab();
    const auto isExplain = [](const Request& request) { return std::holds_alternative<Explain>(request); };
    if (tab && tab->isCurrent(scene_) && !isRefreshing_ && std::ranges::none_of(requests, isExplain))
        wantsExplanation_ = false;  // it was asked, and has nothing to say
    for (Request& request : requests)
        apply(std::move(request));
}

const Pipeline* Workspace::pipelineWith(uint64_t id) const {
    const auto found = std::ranges::lower_bound(pipelines_, id, {}, &Pipeline::id);
    return found != pipelines_.end() && found->id == id ? &*found : nullptr;
}

std::vector<uint64_t> Workspace::pipelineIds() const {
    std::vector<uint64_t> ids;
    for (const Pipeline& pipeline : pipelines_)
        ids.push_back(pipeline.id);
    return ids;
}

Pipeline* Workspace::onScreen() {
    const Tab* tab = currentTab();
    return find(tab && tab->model ? tab->pipeline : place_.pipeline);
}

std::vector<std::string> Workspace::viewIds() const {
    std::vector<std::string> ids = {std::string(kSourceTab)};
    for (const Tab& tab : tabs_)
        ids.emplace_back(tab.id);
    return ids;
}

bool Workspace::showsSource() const {
    const Pipeline* pipeline = active();
    return pipeline && pipeline->recipe.isSource() && pipeline->contents && (place_.view == kSourceTab || !scene_);
}

Tab* Workspace::currentTab() {
    if (!scene_ || showsSource())
        return nullptr;
    const auto wanted = std::ranges::find(tabs_, place_.view, &Tab::id);
    return wanted != tabs_.end() && wanted->view->appliesTo(*scene_) ? &*wanted : &tabs_.front();
}

Tab* Workspace::bridgingTab() {
    const Tab* tab = currentTab();
    return tab && !tab->model && tab->error.empty() && lastDrawnTab_ && lastDrawnTab_->model ? lastDrawnTab_ : nullptr;
}

bool Workspace::isAtRest() {
    const Tab* tab = currentTab();
    return jobs_.running().empty() && !needsRefresh_ && (!tab || tab->isCurrent(scene_));
}

void Workspace::goTo(Place place) {
    ++visitCount_;
    if (!place.view.empty() && !llvm::is_contained(viewIds(), place.view))
        toasts.push_back(
            {text("There is no view called \"{}\"; choose {}", std::exchange(place.view, {}), listed(viewIds(), "or")),
             true});
    if (place == place_)
        return;
    if (active())
        back_.push_back({place_, selection_});
    forward_.clear();
    if (place.pipeline != place_.pipeline || place.member != place_.member) {
        // A name means the same in the next stage, and nothing in another pipeline.
        const bool isByName =
            selection_.subject.kind == Subject::Kind::Semantic || selection_.subject.kind == Subject::Kind::Resource;
        selection_ = isByName && place.pipeline == place_.pipeline ? Select{selection_.subject} : Select{};
    }
    moveTo(std::move(place));
}

void Workspace::goBack() {
    travel(back_, forward_);
}

void Workspace::goForward() {
    travel(forward_, back_);
}

void Workspace::travel(std::vector<Visit>& from, std::vector<Visit>& to) {
    if (from.empty())
        return;
    to.push_back({place_, selection_});
    Visit visit = std::move(from.back());
    from.pop_back();
    selection_ = std::move(visit.selection);
    moveTo(std::move(visit.place));
}

void Workspace::moveTo(Place place) {
    const Place old = std::exchange(place_, std::move(place));
    wantsExplanation_ = static_cast<bool>(selection_.subject);
    if (old.pipeline != place_.pipeline)
        needsRefresh_ = true;
    else if (old.member != place_.member || old.entry != place_.entry)
        publishScene();
}

void Workspace::edit(const std::function<void(Pipeline&)>& change) {
    if (Pipeline* pipeline = find(place_.pipeline)) {
        change(*pipeline);
        needsRefresh_ = true;
    }
}

void Workspace::startRefresh() {
    needsRefresh_ = false;
    const Pipeline* pipeline = active();
    if (!pipeline) {
        watcher_.watch({});
        return publishScene();
    }
    isRefreshing_ = true;
    jobs_.start(text("{} {}", pipeline->recipe.isSource() ? "Compiling" : "Loading", pipeline->recipe.name),
                [this, copy = *pipeline, compiler = settings.compiler](Progress&) mutable -> Jobs::Finish {
                    const std::string refusal = messageOf(refresh(copy, store_, compiler));
                    return [this, refreshed = std::move(copy), refusal] { finishRefresh(refreshed, refusal); };
                });
}

void Workspace::finishRefresh(Pipeline refreshed, const std::string& refusal) {
    isRefreshing_ = false;
    Pipeline* pipeline = find(refreshed.id);
    if (!pipeline || needsRefresh_)
        return;  // the user has moved on, and the next refresh starts from that
    if (!refusal.empty())
        toasts.push_back({refusal, true});
    if (!pipeline->contents || pipeline->contents->remarks != refreshed.contents->remarks)
        for (const std::string& remark : refreshed.contents->remarks)
            toasts.push_back({.message = remark, .isWarning = true});
    const bool hasSameShaders =
        pipeline->scene && refreshed.scene && pipeline->scene->originals == refreshed.scene->originals;
    const bool hasSameFiles = pipeline->contents == refreshed.contents;
    refreshed.lastRun = hasSameFiles ? pipeline->lastRun : nullptr;
    // The values lie in the layout of the shaders that ran, which another patch changes.
    const bool hasSameRun = hasSameFiles && hasSameShaders && pipeline->scene->passes() == refreshed.scene->passes() &&
                            pipeline->scene->scenario == refreshed.scene->scenario;
    refreshed.urbReadBack = hasSameRun ? pipeline->urbReadBack : nullptr;
    if (pipeline->scene && !hasSameShaders && selection_.subject.asInstruction())
        selection_ = {};
    followScenarioFile(*pipeline, refreshed);
    *pipeline = std::move(refreshed);
    history_.forgetPatchesAbove(pipeline->id, pipeline->recipe.passes.size());
    edits_.try_emplace(pipeline->id);
    if (pipeline->recipe.isSource())
        sourceOf(*pipeline).read();
    ++listVersion_;
    watcher_.watch(pipeline->contents->stamps);
    publishScene();
}

void Workspace::publishScene() {
    const Pipeline* pipeline = active();
    if (pipeline && pipeline->scene) {
        Scene scene = *pipeline->scene;
        scene.active = place_.member = std::min(place_.member, scene.originals.size() - 1);
        scene.activeEntry = place_.entry = place_.entry < scene.shader().entries.size() ? place_.entry : 0;
        if (const Baseline& baseline = scene.baseline(); baseline.shader)
            scene.changes = changesBetween(baseline, scene.resolved->withFile(scene.originals[scene.active]));
        scene_ = std::make_shared<const Scene>(std::move(scene));
        scenePipeline_ = pipeline->id;
    } else {
        scene_.reset();
    }
    // An old model bridges the wait for the new one. Out of sight, that of another shader would come back as a flash.
    for (Tab& tab : tabs_)
        if (!scene_ || (&tab != lastDrawnTab_ && !tab.showsShaderOf(*scene_)))
            tab.dropModel();
}

}  // namespace dxlens::ui
