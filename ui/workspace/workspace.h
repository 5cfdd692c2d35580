#pragma once

#include "ui/workspace/edits.h"
#include "ui/workspace/file_watcher.h"
#include "ui/workspace/history.h"
#include "ui/workspace/settings.h"
#include "ui/workspace/tabs.h"

namespace dxlens::ui {

/// What is on screen: a step of back and forward.
struct Place {
    uint64_t pipeline = 0;  ///< its ID; 0 for none
    size_t member = 0;
    size_t entry = 0;
    std::string view;  ///< the one that is wanted; another is shown while it does not apply
    friend bool operator==(const Place&, const Place&) = default;
};

/// Changes to the workspace that wait until the frame is over.
using Deferred = std::vector<std::function<void()>>;

/// What to do with the pipeline that is shown once files have been opened.
struct Opening {
    std::string view;
    std::string passes;
    project::ApplicationFiles applicationFiles;
};

/// The state behind the window, and every change to it. It knows nothing of ImGui, and belongs to the main thread.
class Workspace {
public:
    /// `wake` is called from other threads when `update` has something to do.
    explicit Workspace(Settings initialSettings = {}, const std::function<void()>& wake = {});

    /// Takes the results of jobs, and starts those that are due. Gives whether anything changed.
    bool update();
    void apply(Request request);

    // Files

    /// Shaders, folders, scenarios, HLSL files, lessons and workspaces. The first pipeline of them is then shown.
    void open(const std::vector<std::string>& paths, const Opening& opening = {});
    void openExamples(const Opening& opening = {});
    /// The files, or the examples if there are none.
    void start(const std::vector<std::string>& paths, const Opening& opening);
    /// Adds pipelines whose files and patches are known, and shows the one at `shown` as `place` says.
    void openRecipes(std::vector<Recipe> recipes, Place place, size_t shown = 0, const Opening& opening = {});
    /// These two, and opening a workspace, wait for the answers about unsaved work.
    void close(uint64_t id);
    void closeAll();
    /// Gives the active pipeline those files of another whose places it has free. The other stays as it is.
    void addToActive(uint64_t id);
    /// The open shaders that can feed the active one and do not, by their paths.
    const std::vector<std::string>& offeredFeeders();
    /// Where the active shader is fed already, it gets a second pipeline.
    void feedWith(const std::string& path);
    /// Gives a sentence on what was saved, and on what a manifest cannot list.
    Expected<std::string> saveManifest(const std::string& path) const;
    /// Reads the active pipeline's files again, whether or not they seem changed.
    void reload();
    /// A file applies to the active pipeline and a folder to all; an empty path ends every comparison.
    void compareWith(const std::string& path);
    void setTargets(std::vector<hlsl::Target> targets);
    SavedWorkspace snapshot() const;

    /// In the order of their IDs.
    const std::vector<Pipeline>& pipelines() const { return pipelines_; }
    /// Changes whenever the pipelines or their members do.
    uint64_t listVersion() const { return listVersion_; }
    const Pipeline* active() const { return pipelineWith(place_.pipeline); }
    /// Null if it is not open.
    const Pipeline* pipelineWith(uint64_t id) const;

    // Unsaved work

    /// The pipeline must be a source.
    SourceDocument& sourceOf(const Pipeline& pipeline);
    std::vector<Unsaved> unsavedIn(const Pipeline& pipeline) const;
    /// A source is written at once; for the others, the user is asked where. A failure becomes a toast.
    void save(Unsaved work, bool mayReplace = false);
    /// Of the active pipeline.
    void discardScenarioEdits();
    /// For when nobody can be asked any more: writes all unsaved work to new files in a folder, and adds their paths
    /// to `written`. One that fails does not keep the others from being saved.
    Error rescueUnsaved(const std::string& folder, std::vector<std::string>& written);

    /// Calls `proceed` once all the work in these pipelines is saved or given up, which may be at once or never.
    void askBeforeDropping(std::vector<uint64_t> ids, std::function<void()> proceed);
    /// The work that holds this up. The answers are `save` and the two below.
    std::optional<Unsaved> question() const;
    /// The work stays until every question is answered, so a later Cancel still keeps it.
    void agreeToDiscard(Unsaved work);
    void cancelClosing() { closing_.reset(); }
    std::vector<uint64_t> pipelineIds() const;

    // Undo

    /// "the what-if edit"; empty if there is nothing to undo, or to redo.
    std::string undoName() const;
    std::string redoName() const;
    void undo();
    void redo();
    /// For what the shell itself closes.
    void offerUndo(Undoable done) { history_.add(std::move(done)); }

    // Navigation

    void goTo(Place place);
    void goBack();
    void goForward();
    bool canGoBack() const { return !back_.empty(); }
    bool canGoForward() const { return !forward_.empty(); }
    const Place& place() const { return place_; }
    /// Grows with each call of `goTo`, even for the place that is shown.
    uint64_t visitCount() const { return visitCount_; }
    /// Whether what is on screen is all that was asked for.
    bool isAtRest();

    /// Null while there is no shader to show. It stays the previous one while a new pipeline loads.
    const ScenePtr& scene() const { return scene_; }
    std::vector<Tab>& tabs() { return tabs_; }
    std::vector<std::string> viewIds() const;
    bool showsSource() const;
    /// Null without a scene, and on the Source tab.
    Tab* currentTab();
    /// The tab that was in sight before, while the current one has yet to build its first model; else null.
    Tab* bridgingTab();

    // Selection

    /// For drawing the current tab, whose model must exist. Its requests go to `requests`.
    Frame frameFor(const Tab& tab, std::vector<Request>& requests) const;
    /// Applies the requests of one frame.
    void endFrame(std::vector<Request> requests);
    const Select& selection() const { return selection_; }

    Jobs& jobs() { return jobs_; }

    Settings settings;
    /// For the shell to show and clear.
    std::vector<Toast> toasts;
    std::optional<ChooseFile> fileChoice;
    std::string lessonToStart;

private:
    struct Visit {
        Place place;
        Select selection;
    };
    struct Closing {
        std::vector<uint64_t> pipelines;
        std::vector<Unsaved> discarded;
        std::function<void()> proceed;
    };
    struct Applier;

    /// Of listed files that stay loaded until they are shown. In memory they take some twenty times as much.
    static constexpr uint64_t kRecentFileBytes = 2 << 20;
    static constexpr const char* kCameraMove = "the camera's move";

    Pipeline* find(uint64_t id) { return const_cast<Pipeline*>(pipelineWith(id)); }
    /// The one whose model the view shows, and its edits belong to. It lags behind the active one while that loads.
    Pipeline* onScreen();
    /// Gives the IDs of `listed`, where one that is already open keeps its own.
    std::vector<uint64_t> adopt(std::vector<Pipeline> listed);
    void showOpened(uint64_t id, const std::string& usualView, const Opening& opening);
    /// To the active pipeline.
    void applyOpening(const Opening& opening);
    void openSaved(const std::string& path, const Opening& opening);
    /// Closes without asking.
    void drop(std::vector<uint64_t> ids);
    /// The same for good.
    void forget(std::vector<uint64_t> ids);
    void takeBackScenarioEdits(Pipeline& pipeline);
    /// Has its files read again when it is next refreshed.
    void markStale(Pipeline& pipeline);
    void remember(const std::string& path);
    /// Changes the active pipeline, if there is one, and refreshes it.
    void edit(const std::function<void(Pipeline&)>& change);
    void pushPatch(const std::string& pass);
    void popPatch();
    void repeatPatch();
    /// `name` is that of the step in the history.
    void setScenario(Pipeline& pipeline, std::shared_ptr<const scenario::Scenario> edited, const std::string& name);
    /// Undoing it also returns to where it was made.
    template <class Edit>
    void setEdit(uint64_t id, Edit Edits::* field, Edit edited, std::string_view name);
    void setWhatIf(uint64_t id, std::shared_ptr<const WhatIf> edited);
    void setStateDraft(uint64_t id, std::shared_ptr<const raytracing::ApplicationState> draft);
    /// When the state object's file changes, since they lead back to drafts of the one before.
    void forgetStateDraftSteps(uint64_t id);
    /// Before they are closed.
    void keepForUndo(const std::vector<uint64_t>& ids);
    bool proceedIfAnswered();
    void askToSaveScenario(const Pipeline& shown, std::shared_ptr<const scenario::Scenario> scenario);
    void askToSaveStateDraft(const Pipeline& shown);
    /// A scenario that has changed on disk takes the place of saved edits, but not of unsaved ones.
    void followScenarioFile(const Pipeline& old, Pipeline& refreshed);
    void startRefresh();
    void finishRefresh(Pipeline refreshed, const std::string& refusal);
    void publishScene();
    void moveTo(Place place);
    void travel(std::vector<Visit>& from, std::vector<Visit>& to);

    std::vector<Pipeline> pipelines_;
    std::map<uint64_t, Edits> edits_;  ///< of each pipeline that has been shown
    std::optional<Closing> closing_;
    History history_;
    uint64_t undoCount_ = 0;
    uint64_t visitCount_ = 0;
    uint64_t lastId_ = 0;
    uint64_t listVersion_ = 0;
    Place place_;
    std::vector<Visit> back_;
    std::vector<Visit> forward_;
    ScenePtr scene_;
    uint64_t scenePipeline_ = 0;
    struct {
        std::tuple<uint64_t, uint64_t, size_t> key;  ///< the list's version, the pipeline and its member
        std::vector<std::string> paths;
    } feeders_;
    std::vector<Tab> tabs_;
    Tab* lastDrawnTab_ = nullptr;
    Select selection_;
    Subject hovered_;
    bool wantsExplanation_ = false;
    uint64_t explainedVersion_ = 0;
    bool needsRefresh_ = false;
    bool isRefreshing_ = false;
    project::Store store_{kRecentFileBytes};
    FileWatcher watcher_;
    Jobs jobs_;  ///< last, so that its work ends before anything that it refers to
};

}  // namespace dxlens::ui
