#include "ui/views/run/run_model.h"

#include "core/cost/cost.h"
#include "core/devices/devices.h"
#include "core/dxil/stages.h"
#include "core/run/data_files.h"
#include "core/scenario/file.h"
#include "core/scenario/generate.h"
#include "core/support/files.h"

#include "core/patch/applicability.h"
#include <algorithm>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens::ui {
namespace {

using scenario::Scenario;

/// "folder/terrain" for "folder/terrain.hs.dxil".
std::string stemOf(const std::string& path) {
    const std::string name = fileName(path);
    return path.substr(0, path.size() - name.size()) + name.substr(0, name.find('.'));
}

bool listsJustTheOpenShaders(const Scenario& scenario, const Scene& scene) {
    const auto isOpen = [&](const std::string& listed) {
        return std::ranges::any_of(scene.originals, [&](const dxil::ShaderPtr& shader) {
            return llvm::sys::fs::equivalent(listed, shader->path);
        });
    };
    return scenario.shaders.size() == scene.originals.size() && std::ranges::all_of(scenario.shaders, isOpen);
}

bool holds(const std::string& path, const dxil::Shader& shader) {
    const std::optional<ByteBuffer> bytes = llvm::expectedToOptional(readFile(path));
    return bytes && *bytes == shader.container.bytes;
}

std::string costChangeOf(const dxil::Shader& before, const dxil::Shader& after) {
    const auto old = llvm::expectedToOptional(cost::analyzeCost(before, dxil::SourceMap()));
    const auto now = llvm::expectedToOptional(cost::analyzeCost(after, dxil::SourceMap()));
    if (!old || !now)
        return "The change in cost is not known.";
    return text("Instructions in {}: {} → {}. Live values at the peak: {} → {}.", fileName(after.path),
                old->totals.counts.total(), now->totals.counts.total(), old->totals.peakLive.all,
                now->totals.peakLive.all);
}

/// A sentence, after a space; empty if every stage has an earlier version.
std::string stagesWithoutLastBuild(const Scene& scene) {
    std::vector<std::string> names;
    const std::vector<dxil::ShaderPtr> earlier = scene.withBaselines();
    for (const auto [old, now] : llvm::zip(earlier, scene.originals))
        if (old == now)
            names.push_back(fileName(now->path));
    return names.empty() ? "" : text(" Both runs used the present {}.", listed(names));
}

}  // namespace

Expected<ScenarioInUse> scenarioOf(const Scene& scene) {
    DXLENS_TRY(scene.resolved->requireApplication());
    const raytracing::ApplicationState& application = scene.checkSettings->application;
    const std::string beside = stemOf(scene.originals.front()->path) + std::string(scenario::kFileSuffix);
    ScenarioInUse use{scene.scenario, scene.scenarioPath.empty() ? "an edited scenario" : fileName(scene.scenarioPath)};
    if (!use.scenario && application.empty() && llvm::sys::fs::exists(beside)) {
        Expected<Scenario> found = scenario::loadScenario(beside);
        if (!found)
            use.problem = messageOf(found.takeError());
        else if (listsJustTheOpenShaders(*found, scene))
            use = {std::make_shared<const Scenario>(std::move(*found)), fileName(beside)};
    }
    if (!use.scenario) {
        DXLENS_ASSIGN(const std::vector<patch::Step> steps, patch::parseStepsIfAny(scene.passes()));
        DXLENS_ASSIGN(Scenario generated, scenario::generateScenario(scene.originals, application, steps));
        use.scenario = std::make_shared<const Scenario>(std::move(generated));
        use.origin = "a generated scenario";
    }
    if (run::hasUnreadFiles(*use.scenario)) {
        Scenario whole = *use.scenario;
        DXLENS_TRY(within(use.origin, run::loadFiles(whole)));
        use.scenario = std::make_shared<const Scenario>(std::move(whole));
    }
    use.inputs = inputsOf(*use.scenario, scene.originals);
    return use;
}

Error saveWithShaders(Scenario scenario, const std::vector<dxil::ShaderPtr>& shaders, const std::string& path) {
    scenario.shaders.clear();
    for (const dxil::ShaderPtr& shader : shaders) {
        std::string& file = scenario.shaders.emplace_back(shader->path);
        if (shader->container.bytes.empty() || holds(file, *shader))
            continue;
        const std::string ending = text("{}.dxil", llvm::StringRef(dxil::abbreviationOf(shader->stage)).lower());
        file = text("{}.{}", stemOf(path), ending);
        for (uint32_t copy = 2; llvm::sys::fs::exists(file) && !holds(file, *shader); ++copy)
            file = text("{}.{}.{}", stemOf(path), copy, ending);
        DXLENS_TRY(writeFile(file, shader->container.bytes));
    }
    return saveScenario(scenario, path);
}

std::vector<dxil::ShaderPtr> lastBuildOf(const Scene& scene) {
    const std::vector<dxil::ShaderPtr> earlier = scene.withBaselines();
    const auto canRun = [](const dxil::ShaderPtr& shader) { return shader->form == dxil::Form::Bitcode; };
    return earlier != scene.originals && llvm::all_of(earlier, canRun) ? earlier : std::vector<dxil::ShaderPtr>();
}

std::vector<std::string> comparisonsFor(const Scene& scene) {
    const auto canUse = [&](std::string_view pass) { return patch::whyNotApplicable(pass, scene.originals).empty(); };
    std::vector<std::string> choices;
    const auto offer = [&](bool applies, const std::string& passes) {
        if (applies && std::ranges::count(choices, passes) == 0)
            choices.push_back(passes);
    };
    offer(!scene.patches.empty(), scene.passes());
    offer(!lastBuildOf(scene).empty(), std::string(kLastBuild));
    offer(canUse("records"), "records");
    offer(canUse("urb"), "urb");
    offer(canUse("repack"), "repack");
    offer(canUse("view"), "view=1");
    offer(true, "none");
    offer(true, "");
    return choices;
}

namespace {

Expected<RunModel> runAsChosen(const Scene& scene, const RunOptions& options, Progress& progress) {
    RunModel model;
    DXLENS_ASSIGN(model.use, scenarioOf(scene));
    const std::vector<std::string> comparisons = comparisonsFor(scene);
    const std::string& comparison = comparisons[std::min(options.comparison, comparisons.size() - 1)];
    model.request = {.device = options.findsFaults ? "" : options.device,
                     .timeLimitSeconds = options.timeLimitSeconds,
                     .sanitizes = options.findsFaults};
    run::RunRequest request = model.request;
    request.progress = &progress;
    const std::vector<dxil::ShaderPtr> earlier = comparison == kLastBuild ? lastBuildOf(scene) : scene.originals;
    Expected<run::RunReport> original = devices::runAndJudge(request, model.scenario(), earlier);
    // A last build that no longer fits the scenario must not hide the new one.
    if (!original && comparison == kLastBuild) {
        model.problem = text("The last build did not run: {}", messageOf(original.takeError()));
        original = devices::runAndJudge(request, model.scenario(), scene.originals);
    }
    if (!original) {
        model.problem = messageOf(original.takeError());
        return model;
    }
    model.report = std::move(*original);
    if (!comparison.empty() && model.problem.empty()) {
        request.passes = comparison == kLastBuild ? "" : comparison;
        Expected<run::RunReport> both =
            comparison == kLastBuild
                ? devices::runAgainst(request, model.scenario(), earlier, model.report->result, scene.originals)
                : devices::runAndJudge(request, model.scenario(), scene.originals, &model.report->result);
        if (both)
            model.report = std::move(*both);
        else
            model.problem = messageOf(both.takeError());
    }
    model.isAgainstLastBuild = comparison == kLastBuild && model.report->original;
    if (model.isAgainstLastBuild)
        model.costChange = costChangeOf(*earlier[scene.active], scene.original()) + stagesWithoutLastBuild(scene);
    const run::RunResult& last = model.report->result;
    model.published = std::make_shared<const run::RunResult>(
        last.urbEntries.empty() && !model.isAgainstLastBuild ? model.original() : last);
    return model;
}

}  // namespace

Expected<RunModel> buildRunModel(const Scene& scene, const RunOptions& options, Progress& progress) {
    DXLENS_ASSIGN(RunModel model, runAsChosen(scene, options, progress));
    if (const std::optional<run::RunReport>& report = model.report) {
        model.verdict = run::verdictOf(*report, model.scenario());
        model.isWithoutDoubt = report->passed() && !report->isEmpty() && model.scenario().outdatedExpectations.empty();
    }
    return model;
}

}  // namespace dxlens::ui
