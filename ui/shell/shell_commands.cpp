#include "core/ir/printer.h"
#include "core/patch/applicability.h"
#include "core/patch/driver.h"
#include "core/signature/wording.h"
#include "core/support/files.h"
#include "core/viewid/storage.h"
#include "ui/shell/html_report.h"
#include "ui/shell/keys.h"
#include "ui/shell/lesson_page.h"
#include "ui/shell/shell.h"
#include "ui/widgets/export/picture_export.h"

#include <algorithm>
#include <imgui.h>
#include <llvm/Support/FileSystem.h>

namespace dxlens::ui {
namespace {

using Purpose = ChooseFile::Purpose;

constexpr int kCtrl = ImGuiMod_Ctrl;
constexpr int kCtrlShift = ImGuiMod_Ctrl | ImGuiMod_Shift;
constexpr int kAlt = ImGuiMod_Alt;

/// For an action that has nothing to report.
ChooseFile choosing(std::string title, Purpose purpose, std::function<void(const std::string&)> action) {
    return {
        std::move(title), purpose, {}, [action = std::move(action)](const std::string& path) -> Expected<std::string> {
            action(path);
            return "";
        }};
}

Command startingGroup(Command command) {
    command.startsGroup = true;
    return command;
}

}  // namespace

std::function<void()> Shell::asking(Request request) {
    return [this, request = std::move(request)] { workspace_.apply(request); };
}

std::vector<Command> Shell::commands() {
    std::vector<Command> all;
    addFileCommands(all);
    addEditCommands(all);
    addPatchCommands(all);
    addViewCommands(all);
    addGoCommands(all);
    addLearnCommands(all);
    addHelpCommands(all);
    return all;
}

void Shell::addFileCommands(std::vector<Command>& commands) {
    const Pipeline* pipeline = workspace_.active();
    const bool hasScene = workspace_.scene() != nullptr;
    const auto compare = [this](const std::string& path) { workspace_.compareWith(path); };
    const auto saveAs = [this](const std::string& chosen) -> Expected<std::string> {
        const bool hasSuffix = llvm::StringRef(chosen).ends_with_insensitive(kWorkspaceSuffix);
        const std::string path = hasSuffix ? chosen : text("{}{}", chosen, kWorkspaceSuffix);
        if (!hasSuffix && llvm::sys::fs::exists(path))  // the browser has asked only about `chosen`
            return failure("{}: exists; choose it by its full name to replace it", path);
        DXLENS_TRY(saveWorkspace(workspace_.snapshot(), path));
        return text("Saved {}", path);
    };
    const auto useCompiler = [this](const std::string& path) {
        workspace_.settings.compiler = path;
        workspace_.reload();
    };
    commands.push_back({"File", "Open…", kCtrl | ImGuiKey_O, asking(ChooseFile{.title = "Open shaders"})});
    commands.push_back(
        {"File", "Open folder…", kCtrlShift | ImGuiKey_O, asking(ChooseFile{"Open a folder", Purpose::Folder})});
    commands.push_back({"File", "Open the examples", 0, [this] { workspace_.openExamples(); }});
    for (const std::string& path : workspace_.settings.recent)
        commands.push_back({"File/Recent", path, 0, asking(OpenFiles{{path}})});
    commands.push_back({"File", "Reload", ImGuiKey_F5, [this] { workspace_.reload(); }, pipeline != nullptr});
    commands.push_back(startingGroup({"File", "Compare with file…", 0,
                                      asking(choosing("Compare the shader with", Purpose::Open, compare)), hasScene}));
    commands.push_back({"File", "Compare with folder…", 0,
                        asking(choosing("Compare every shader with its namesake in", Purpose::Folder, compare)),
                        hasScene});
    commands.push_back(
        {"File", "Stop comparing", 0, [compare] { compare({}); }, pipeline && !pipeline->recipe.baseline.empty()});
    commands.push_back(startingGroup({"File", "Save source", kCtrl | ImGuiKey_S, [this] { editor_.save(workspace_); },
                                      pipeline && pipeline->recipe.isSource() && pipeline->contents}));
    const bool hasEditedScenario = pipeline && pipeline->editedScenario;
    commands.push_back({"File", "Save scenario edits…", 0,
                        [this] { workspace_.save({workspace_.place().pipeline, Unsaved::Kind::Scenario}); },
                        hasEditedScenario});
    commands.push_back(
        {"File", "Discard scenario edits", 0, [this] { workspace_.discardScenarioEdits(); }, hasEditedScenario});
    commands.push_back(
        {"File", "Save workspace…", kCtrlShift | ImGuiKey_S,
         asking(ChooseFile{"Save the workspace", Purpose::Save, text("workspace{}", kWorkspaceSuffix), saveAs}),
         pipeline != nullptr});
    const auto saveManifest = [this](const std::string& path) { return workspace_.saveManifest(path); };
    commands.push_back(
        {"File", "Save as manifest…", 0,
         asking(ChooseFile{"Save the pipelines as a manifest", Purpose::Save, "pipelines.json", saveManifest}),
         pipeline != nullptr});
    addExportCommands(commands);
    commands.push_back(startingGroup(
        {"File", "Choose HLSL compiler…", 0, asking(choosing("Where is dxc?", Purpose::Open, useCompiler))}));
    commands.push_back(startingGroup({"File", "Close pipeline", kCtrl | ImGuiKey_W,
                                      [this] { workspace_.close(workspace_.place().pipeline); }, pipeline != nullptr}));
    commands.push_back(
        {"File", "Close all", kCtrlShift | ImGuiKey_W, [this] { workspace_.closeAll(); }, pipeline != nullptr});
    commands.push_back({"File", "Quit", kCtrl | ImGuiKey_Q, [this] { askToQuit(); }});
}

void Shell::addExportCommands(std::vector<Command>& commands) {
    for (const PictureFormat format : {PictureFormat::Svg, PictureFormat::Png}) {
        const auto exportPictures = [this, format] {
            const std::vector<const CanvasState*> canvases = context_->drawnCanvases();
            if (canvases.empty())
                workspace_.toasts.push_back({"This view has no picture to export.", true});
            else
                workspace_.apply(askToExport(canvases, format));
        };
        commands.push_back({"File/Export", format == PictureFormat::Svg ? "Picture as SVG…" : "Picture as PNG…", 0,
                            exportPictures, workspace_.scene() != nullptr});
    }
    const ScenePtr& scene = workspace_.scene();
    for (const bool isWhole : {false, true}) {
        const auto write = [this, isWhole](const std::string& path) -> Expected<std::string> {
            const auto member = isWhole ? std::nullopt : std::optional(workspace_.place().member);
            DXLENS_ASSIGN(const std::string html,
                          htmlReport(workspace_.active()->recipe, member, workspace_.settings.compiler));
            DXLENS_TRY(writeFile(path, asBytes(html)));
            return text("Saved {}", path);
        };
        const std::string name = !scene ? "" : isWhole ? scene->name : fileName(scene->shader().path);
        commands.push_back({"File/Export", isWhole ? "Pipeline as HTML…" : "Shader as HTML…", 0,
                            asking(ChooseFile{"Export a report", Purpose::Save, name + ".html", write}),
                            scene && workspace_.active()});
    }
}

void Shell::addEditCommands(std::vector<Command>& commands) {
    const auto titled = [](std::string_view verb, const std::string& what) {
        return text("{}{}{}", verb, what.empty() ? "" : " ", what);
    };
    // A page hides the pipeline, which must not change unseen.
    const bool isExercise = page_ == Page::Exercise;
    const std::string undone = page_ == Page::None                 ? workspace_.undoName()
                               : isExercise && exercise_.canUndo() ? "the move"
                                                                   : "";
    const std::string redone = page_ == Page::None ? workspace_.redoName() : "";
    commands.push_back({"Edit", titled("Undo", undone), kCtrl | ImGuiKey_Z,
                        [this, isExercise] { isExercise ? exercise_.undo() : workspace_.undo(); }, !undone.empty()});
    commands.push_back(
        {"Edit", titled("Redo", redone), kCtrlShift | ImGuiKey_Z, [this] { workspace_.redo(); }, !redone.empty()});
    const auto find = [this] {
        if (!workspace_.showsSource())
            workspace_.apply(ShowView{"code"});
        page_ = Page::None;
        context_->wantsSearch = true;
    };
    const ScenePtr& scene = workspace_.scene();
    commands.push_back(
        startingGroup({"Edit", "Find in the IR and the HLSL…", kCtrl | ImGuiKey_F, find,
                       workspace_.showsSource() || (scene && !scene->shader().module.functions().empty())}));
}

void Shell::addPatchCommands(std::vector<Command>& commands) {
    const ScenePtr& scene = workspace_.scene();
    const auto applying = [this](const std::string& pass) {
        return [this, pass] {
            workspace_.apply(ApplyPatch{pass});
            workspace_.apply(ShowView{"diff"});
        };
    };
    for (const patch::PassInfo& pass : patch::allPasses()) {
        const std::string whyNot(patch::whyNotApplicable(pass.name, scene ? std::span(scene->shaders())
                                                                          : std::span<const dxil::ShaderPtr>()));
        const uint32_t count = pass.argument.empty() || !whyNot.empty() ? 1 : viewid::kMaxViews;
        for (uint32_t argument = 0; argument < count; ++argument) {
            const std::string spelling =
                count == 1 ? pass.spelling() : patch::Step{std::string(pass.name), argument}.spelling();
            commands.push_back(
                {.menu = "Patch",
                 .title = text("Apply {}", spelling),
                 .run = applying(spelling),
                 .isEnabled = whyNot.empty(),
                 .startsGroup = argument == 0,
                 .detail = argument + 1 == count ? signature::capitalized(std::string(pass.purpose)) + '.' : "",
                 .whyNot = whyNot});
        }
    }
}

void Shell::addViewCommands(std::vector<Command>& commands) {
    const ScenePtr& scene = workspace_.scene();
    const Tab* current = workspace_.currentTab();
    for (const auto [index, tab] : llvm::enumerate(workspace_.tabs()))
        commands.push_back(
            {"View", std::string(tab.title), index < 10 ? kAlt | (ImGuiKey_0 + static_cast<int>(index + 1) % 10) : 0,
             asking(ShowView{std::string(tab.id)}), scene && tab.view->appliesTo(*scene), &tab == current});
    const auto present = [this] {
        isPresenting_ = !isPresenting_;
        page_ = Page::None;
    };
    commands.push_back(startingGroup({"View", "Present", ImGuiKey_F9, present, current || isPresenting_}));
    Settings& settings = workspace_.settings;
    const auto zoomingTo = [&settings](float zoom) {
        return [&settings, zoom] { settings.zoom = std::clamp(zoom, Settings::kLeastZoom, Settings::kMostZoom); };
    };
    commands.push_back(startingGroup({"View", "Zoom in", kCtrl | ImGuiKey_Equal, zoomingTo(settings.zoom + 0.125F)}));
    commands.push_back({"View", "Zoom out", kCtrl | ImGuiKey_Minus, zoomingTo(settings.zoom - 0.125F)});
    commands.push_back({"View", "Actual size", kCtrl | ImGuiKey_0, zoomingTo(1)});
    for (const Theme theme : {Theme::Dark, Theme::Light})
        commands.push_back({"View", theme == Theme::Dark ? "Dark theme" : "Light theme", 0,
                            [&settings, theme] { settings.theme = theme; }, true, settings.theme == theme,
                            theme == Theme::Dark});
    commands.push_back({"View", "Reset the panels", 0, [&settings] { settings.panels = {}; }});
}

void Shell::addGoCommands(std::vector<Command>& commands) {
    const ScenePtr& scene = workspace_.scene();
    const auto stepPipeline = [this](int step) {
        return [this, step] {
            if (const uint64_t id = files_.neighbour(workspace_, step))
                workspace_.goTo({id, 0, 0, workspace_.place().view});
        };
    };
    const size_t stages = scene ? scene->originals.size() : 1;
    const auto stepStage = [this, stages](size_t step) {
        return [this, stages, step] {
            const Place& place = workspace_.place();
            workspace_.goTo({place.pipeline, (place.member + step) % stages, 0, place.view});
        };
    };
    const auto showPalette = [this] { palette_.show(jumps()); };
    commands.push_back({"Go", "Command palette…", kCtrlShift | ImGuiKey_P, showPalette});
    commands.push_back({"Go", "Jump to…", kCtrl | ImGuiKey_P, showPalette});
    commands.push_back(startingGroup(
        {"Go", "Back", kAlt | ImGuiKey_LeftArrow, [this] { workspace_.goBack(); }, workspace_.canGoBack()}));
    commands.push_back(
        {"Go", "Forward", kAlt | ImGuiKey_RightArrow, [this] { workspace_.goForward(); }, workspace_.canGoForward()});
    commands.push_back(startingGroup({"Go", "Previous pipeline", kAlt | ImGuiKey_UpArrow, stepPipeline(-1)}));
    commands.push_back({"Go", "Next pipeline", kAlt | ImGuiKey_DownArrow, stepPipeline(1)});
    commands.push_back({"Go", "Previous stage", kCtrlShift | ImGuiKey_Tab, stepStage(stages - 1), stages > 1});
    commands.push_back({"Go", "Next stage", kCtrl | ImGuiKey_Tab, stepStage(1), stages > 1});
}

void Shell::addLearnCommands(std::vector<Command>& commands) {
    for (const auto& [title, path] : lessons_)
        commands.push_back({"Learn/Lessons", title, 0, [this, path] { lesson_.start(path); }});
    for (const auto& [kind, title] :
         {std::pair(ExerciseKind::Signature, "Pack a signature"), {ExerciseKind::Record, "Lay out a shader record"}})
        commands.push_back({"Learn/Exercises", title, 0, [this, kind] {
                                exercise_.start(kind);
                                showPage(Page::Exercise);
                            }});
    commands.push_back(
        startingGroup({"Learn", "Add this screen to a lesson…", 0, [this] { stepDialog_.show(*context_, workspace_); },
                       workspace_.currentTab() && page_ == Page::None}));
    const auto write = [this, lesson = lesson_.path()](const std::string& path) -> Expected<std::string> {
        DXLENS_ASSIGN(const std::string html, lessonPage(lesson, workspace_.settings.compiler));
        DXLENS_TRY(writeFile(path, asBytes(html)));
        return text("Saved {}", path);
    };
    const std::string name = fileName(lesson_.path());
    commands.push_back(
        {.menu = "Learn",
         .title = "Export the lesson as a web page…",
         .run = asking(ChooseFile{"Export the lesson", Purpose::Save, name.substr(0, name.find('.')) + ".html", write}),
         .isEnabled = lesson_.isPlaying(),
         .whyNot = lesson_.isPlaying() ? "" : "Start the lesson first."});
}

void Shell::addHelpCommands(std::vector<Command>& commands) {
    const Tab* tab = workspace_.currentTab();
    const std::string_view page = page_ == Page::Exercise    ? "lessons.md"
                                  : page_ != Page::None      ? kManualContents
                                  : workspace_.showsSource() ? "window.md#editing-hlsl"
                                  : tab                      ? tab->manualPage
                                                             : kManualContents;
    commands.push_back({"Help", "Manual for this view", ImGuiKey_F1, [this, page] { showManual(page); }});
    commands.push_back({"Help", "Manual from the start", 0, [this] { showManual(kManualContents); }});
    commands.push_back({"Help", "Keys", 0, [this] {
                            manual_.openText(keysPage(this->commands()));
                            showPage(Page::Manual);
                        }});
    commands.push_back(startingGroup({"Help", "Welcome page", 0, [this] { showPage(Page::Welcome); }}));
}

std::vector<Command> Shell::jumps() {
    std::vector<Command> jumps;
    const auto add = [&](std::string title, std::function<void()> run) {
        jumps.push_back({{}, std::move(title), 0, std::move(run)});
    };
    for (const Pipeline& pipeline : workspace_.pipelines())
        for (size_t member = 0; member < pipeline.members.size(); ++member)
            add(text("File {}", fileName(pipeline.members[member].path)),
                [this, id = pipeline.id, member] { workspace_.goTo({id, member, 0, workspace_.place().view}); });
    const ScenePtr& scene = workspace_.scene();
    if (!scene)
        return jumps;
    const auto selecting = [this](const Subject& subject, const char* view) {
        return [this, subject, view] {
            workspace_.apply(ShowView{view});
            workspace_.apply(Select{subject});
        };
    };
    const dxil::Shader& shader = scene->shader();
    if (const dxil::EntryPoint* entry = scene->entry())
        for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
            for (const dxil::SignatureElement& element : entry->signature(kind))
                add(text("Semantic {} ({})", element.displayName(), nameOf(kind)),
                    selecting(Subject::semantic(element), "signatures"));
    for (const dxil::Resource& resource : shader.resources)
        add(text("Resource {}", resource.displayName()),
            selecting(Subject::resource(resource.displayName()), "overview"));
    const ir::Module& module = shader.module;
    const ir::Printer printer(module);
    for (const ir::FunctionId function : module.functions()) {
        const std::string_view name = dxil::unmangled(module.nameOf(function));
        const std::vector<ir::ValueId> instructions = module.instructions(function);
        if (!instructions.empty())
            add(text("Function {}", name), asking(ShowInstruction{instructions.front()}));
        for (const ir::ValueId id : instructions)
            if (!module.typeOf(id).isVoid())
                add(text("{} in {}", printer.operand(id), name), [this, id] { workspace_.apply(ShowInstruction{id}); });
    }
    return jumps;
}

}  // namespace dxlens::ui
