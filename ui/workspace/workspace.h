#pragma once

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
    report::LibraryInputs libraryInputs;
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
    void openRecipes(std::vector<Recipe> recipes, Place place, size_t shown = 0);
    void close(uint64_t id);
    void closeAll();
    /// Moves another pipeline's files into the active one.
    void mergeIntoActive(uint64_t id);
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
    const Pipeline* active() const;

    // Navigation

    void goTo(Place place);
    void goBack();
    void goForward();
    bool canGoBack() const { return !back_.empty(); }
    bool canGoForward() const { return !forward_.empty(); }
    const Place& place() const { return place_; }

    /// Null while there is no shader to show. It stays the previous one while a new pipeline loads.
    const ScenePtr& scene() const { return scene_; }
    std::vector<Tab>& tabs() { return tabs_; }
    std::vector<std::string> viewIds() const;
    bool showsSource() const;
    /// Null without a scene, and on the Source tab.
    Tab* currentTab();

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
    struct Applier;

    Pipeline* find(uint64_t id);
    /// Gives the IDs of `listed`, where one that is already open keeps its own.
    std::vector<uint64_t> adopt(std::vector<Pipeline> listed);
    void showOpened(uint64_t id, const std::string& usualView, const Opening& opening);
    void openSaved(const std::string& path);
    void remember(const std::string& path);
    /// Changes the active pipeline, if there is one, and refreshes it.
    void edit(const std::function<void(Pipeline&)>& change);
    void startRefresh();
    void finishRefresh(Pipeline refreshed, const std::string& refusal);
    void publishScene();
    void moveTo(Place place);
    void travel(std::vector<Visit>& from, std::vector<Visit>& to);

    std::vector<Pipeline> pipelines_;
    uint64_t lastId_ = 0;
    uint64_t listVersion_ = 0;
    Place place_;
    std::vector<Visit> back_;
    std::vector<Visit> forward_;
    ScenePtr scene_;
    std::vector<Tab> tabs_;
    Select selection_;
    Subject hovered_;
    bool wantsExplanation_ = false;
    uint64_t explainedVersion_ = 0;
    bool needsRefresh_ = false;
    bool isRefreshing_ = false;
    FileWatcher watcher_;
    Jobs jobs_;  ///< last, so that its work ends before anything that it refers to
};

}  // namespace dxlens::ui
