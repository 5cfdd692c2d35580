#pragma once

#include "ui/help/manual.h"
#include "ui/lessons/exercise_page.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/lessons/step_dialog.h"
#include "ui/shell/close_dialog.h"
#include "ui/shell/commands.h"
#include "ui/shell/file_browser.h"
#include "ui/shell/file_list.h"
#include "ui/shell/source_editor.h"
#include "ui/shell/status.h"
#include "ui/shell/view_body.h"

namespace dxlens::ui {

/// The whole window for any platform: its menus, panels and dialogs around the views.
class Shell {
public:
    /// `wake` is called from other threads when a frame is due.
    Shell(Context& context, Settings settings, const std::function<void()>& wake = {});

    /// One frame, from ImGui's NewFrame to its Render, and then what the user asked for in it. Gives whether the next
    /// frame would differ even without input.
    bool runFrame(float monitorScale = 1);

    Workspace& workspace() { return workspace_; }
    void present() { isPresenting_ = true; }
    LessonPlayer& lesson() { return lesson_; }
    /// Every error that has been shown as a toast.
    const std::vector<std::string>& errors() const { return toasts_.errors(); }
    const std::vector<std::string>& warnings() const { return toasts_.warnings(); }

    /// Opens the files that the program was started with, or else the examples. The first start without files shows the
    /// welcome page in front of them.
    void start(const std::vector<std::string>& paths, const Opening& opening);
    /// Files that were dropped on the window. They are opened, unless a control under the mouse takes one.
    void open(std::vector<std::string> paths);
    /// It is wanted in a later frame, once all work is saved or given up.
    void askToQuit();
    bool wantsToQuit() const { return wantsToQuit_; }

    /// For opening and saving, where the system has them.
    void useSystemDialogs() { browser_.prefersSystemDialog = true; }

    /// For the status line.
    std::string device;

private:
    /// What the centre shows in place of the views.
    enum class Page : uint8_t { None, Welcome, Manual, Exercise };

    void draw();
    void finishTyping();
    void drawWorkbench(const std::vector<Command>& all, Rect area);
    void drawPanels(const std::vector<Command>& all, Rect area);
    void drawCentre();
    void drawPage(const std::vector<Command>& all);
    void drawDialogs(const std::vector<Command>& all);
    /// It stays until it is closed, or the user goes to a shader.
    void showPage(Page page);
    void closePage() { page_ = page_ == Page::Manual ? pageBehindManual_ : Page::None; }
    void showManual(std::string_view address);
    /// For Escape, where nothing in the frame has taken it.
    void closeTopmost();
    void finishChoice(const std::vector<std::string>& paths);

    // In shell_commands.cpp
    std::vector<Command> commands();
    void addFileCommands(std::vector<Command>& commands);
    void addExportCommands(std::vector<Command>& commands);
    void addEditCommands(std::vector<Command>& commands);
    void addPatchCommands(std::vector<Command>& commands);
    void addViewCommands(std::vector<Command>& commands);
    void addGoCommands(std::vector<Command>& commands);
    void addLearnCommands(std::vector<Command>& commands);
    void addHelpCommands(std::vector<Command>& commands);
    std::vector<Command> jumps();
    /// A command's action that makes one request.
    std::function<void()> asking(Request request);

    Context* context_;
    Workspace workspace_;
    ScenePtr huedScene_;
    FileList files_;
    SourceEditor editor_;
    FileBrowser browser_;
    CloseDialog closeDialog_;
    Palette palette_;
    ViewBody body_;
    Page page_ = Page::None;
    Page pageBehindManual_ = Page::None;
    uint64_t lastVisitOfPage_ = 0;  ///< of the workspace, which the page outlasts
    Manual manual_;
    ExercisePage exercise_;
    bool isPresenting_ = false;
    Presets presets_;
    LessonPlayer lesson_{workspace_, presets_};
    LessonPanel lessonPanel_;
    StepDialog stepDialog_;
    std::vector<std::pair<std::string, std::string>> lessons_;  ///< the titles and files of the bundled ones
    ToastStack toasts_;
    std::vector<Request> requests_;
    Deferred deferred_;
    /// Waits for the next frame, in which a field that is being typed in hands over its text.
    Deferred afterTyping_;
    bool wantsToQuit_ = false;
};

}  // namespace dxlens::ui
