#include "app/window/flags.h"

#include "core/patch/driver.h"
#include "core/raytracing/application_state.h"
#include "ui/workspace/workspace.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>

namespace dxlens::window {
namespace {

std::string_view libraryFlagOf(const Launch& launch) {
    if (!launch.applicationFiles.stateObjectFile.empty())
        return "--state-object";
    return launch.applicationFiles.localRootSignatureFile.empty() ? "" : "--local-root-signature";
}

Error checkAgainstProduct(const Launch& launch, Product product) {
    const bool isDrawn = product == Product::Window || product == Product::Screenshot;
    // A report lays out its own pictures, so the window matters to it only as the place of clicks.
    const bool usesWindow = product != Product::Report || launch.listsNames || !launch.clicks.empty();
    constexpr std::string_view kReportHasAll = "a report has all its views, at a size of its own";
    const struct {
        std::string_view flag;
        const std::string& value;
        bool hasEffect;
        std::string_view reason;
    } rules[] = {
        {"--device", launch.device, isDrawn, "only a .png is drawn by a device"},
        {"--scale", launch.scale, isDrawn, "only a .png is made of pixels"},
        {"--hover", launch.hover, isDrawn || launch.listsNames, "only a .png shows what is under the mouse"},
        {"--theme", launch.theme, isDrawn || product == Product::Figure, "only a .png or an .svg has a theme"},
        {"--size", launch.size, usesWindow, kReportHasAll},
        {"--view", launch.view, usesWindow, kReportHasAll},
    };
    for (const auto& rule : rules)
        if (!rule.value.empty() && !rule.hasEffect)
            return failure("{} has no effect here, as {}; leave it out", rule.flag, rule.reason);
    return Error::success();
}

bool appliesToAnyShader(ui::Workspace& workspace, const std::string& view) {
    for (size_t member = 0; member < workspace.active()->members.size(); ++member) {
        workspace.apply(ui::Activate{member});
        for (const ui::Tab& tab : workspace.tabs())
            if (tab.id == view && tab.view->appliesTo(*workspace.scene()))
                return true;
    }
    return false;
}

/// Opens the files in a workspace of its own, so that the window does not appear before the error.
Error checkAgainstFiles(const Launch& launch, bool checksView, ui::Workspace& trial) {
    trial.start(launch.files, {.view = "overview"});
    do
        trial.jobs().waitForAll();
    while (trial.update() || !trial.jobs().running().empty());

    const ui::Pipeline* pipeline = trial.active();
    const std::string_view flag = pipelineFlagOf(launch).empty() && checksView ? "--view" : pipelineFlagOf(launch);
    if (!trial.lessonToStart.empty() && !pipeline)
        return failure("{} has no effect on a lesson, which chooses its own views and patches; leave it out", flag);
    if (!pipeline || !pipeline->error.empty())
        return Error::success();  // the files' own errors say more
    const std::string& name = pipeline->recipe.name;
    if (!trial.scene())
        return failure("{} has no effect on {}, which holds no shader; name its shaders too", flag, name);
    if (!libraryFlagOf(launch).empty() && std::ranges::none_of(trial.scene()->originals, &dxil::Shader::isLibrary))
        return failure("{} has no effect on {}, which has no library; name the library first, or leave it out",
                       libraryFlagOf(launch), name);
    // The window keeps a wanted view for the first shader that it applies to, and a source can be edited into one.
    if (checksView && trial.pipelines().size() == 1 && !pipeline->recipe.isSource() &&
        !appliesToAnyShader(trial, launch.view))
        return failure("--view {} applies to no shader of {}; choose another view, or leave it out", launch.view, name);
    return Error::success();
}

}  // namespace

std::string_view pipelineFlagOf(const Launch& launch) {
    return launch.patches.empty() ? libraryFlagOf(launch) : "--patch";
}

Error checkFlags(const Launch& launch, Product product, const ui::Settings& settings) {
    DXLENS_TRY(checkAgainstProduct(launch, product));
    ui::Workspace trial(settings);
    if (!launch.view.empty() && !llvm::is_contained(trial.viewIds(), launch.view))
        return failure("--view {}: there is no such view; choose {}", launch.view, listed(trial.viewIds(), "or"));
    if (!launch.patches.empty())
        DXLENS_TRY(patch::parseSteps(launch.patches).takeError());
    const project::ApplicationFiles& inputs = launch.applicationFiles;
    DXLENS_TRY(inputs.load().takeError());

    // `shot` finds out about its view as it shows it. Folders and sources are slow to open twice, and any view or
    // patch may come to apply to them.
    const bool checksView = product == Product::Window && !launch.view.empty();
    const bool isQuick = !launch.files.empty() && std::ranges::none_of(launch.files, [](const std::string& file) {
        return llvm::sys::fs::is_directory(file) || hlsl::isSourcePath(file);
    });
    if (!libraryFlagOf(launch).empty() || (isQuick && (checksView || !launch.patches.empty())))
        return checkAgainstFiles(launch, checksView, trial);
    return Error::success();
}

}  // namespace dxlens::window
