#include "ui/views/debug/model.h"

#include "core/scenario/stages.h"
#include "ui/views/run/run_model.h"

namespace dxlens::ui {
namespace {

using dxil::Stage;

constexpr llvm::StringRef kInvocationSubject = "debug invocation ";
constexpr llvm::StringRef kWriterSubject = "debug writer of ";

std::vector<Stage> stagesOf(const Scene& scene) {
    std::vector<Stage> stages;
    for (const dxil::ShaderPtr& shader : scene.originals)
        for (const dxil::EntryPoint& entry : shader->entries)
            if (const Stage stage = debug::targetStageOf(entry.stage); !llvm::is_contained(stages, stage))
                stages.push_back(stage);
    return stages;
}

debug::Target firstTargetOf(const scenario::Scenario& scenario, Stage stage) {
    const auto middle = [](uint32_t side) { return std::floor(side / 2.0); };
    if (const auto* draw = std::get_if<scenario::Draw>(&scenario.work); draw && stage == Stage::Pixel)
        return {stage, {middle(draw->target[0]), middle(draw->target[1])}};
    if (const auto* trace = std::get_if<scenario::Trace>(&scenario.work))
        return {stage, {middle(trace->size[0]), middle(trace->size[1])}};
    return {stage, stage == Stage::Domain ? std::vector<double>{0, 0.5, 0.5} : std::vector<double>{0}};
}

Error compareWith(DebugModel& model, std::span<const dxil::ShaderPtr> earlier, const scenario::Scenario& scenario,
                  const run::RunRequest& request) {
    DXLENS_ASSIGN(const auto debuggee, debug::Debuggee::prepare(request.unpatched(), scenario, earlier));
    DXLENS_ASSIGN(const debug::SessionPtr before, debuggee.open(model.target));
    model.divergence =
        firstDifference(*before, *model.session, request.passes.empty() ? debug::Change::Edit : debug::Change::Patch);
    if (!model.divergence && !(before->trace.isComplete && model.session->trace.isComplete))
        return failure("a recording was cut short");
    return Error::success();
}

Error openSession(DebugModel& model, const Scene& scene, const scenario::Scenario& scenario, Progress& progress) {
    run::RunRequest request{.progress = &progress};
    request.passes = scene.passes();
    DXLENS_ASSIGN(const auto debuggee, debug::Debuggee::prepare(request, scenario, scene.originals));
    if (model.start.writes) {
        DXLENS_ASSIGN(model.target, debuggee.findWriter(model.start.writes->first, model.start.writes->second));
    }
    DXLENS_ASSIGN(model.session, debuggee.open(model.target));
    model.target = model.session->trace.target;

    const std::vector<dxil::ShaderPtr> earlier = scene.patches.empty() ? lastBuildOf(scene) : scene.originals;
    if (Error error = earlier.empty() ? Error::success() : compareWith(model, earlier, scenario, request))
        model.whyNotCompared = messageOf(std::move(error));
    return Error::success();
}

}  // namespace

DebugStart startAtPixel(const scenario::Scenario& scenario, const run::Output& image, Pixel pixel) {
    if (scenario.resources.contains(image.name))
        return {.writes = std::pair(image.name,
                                    image.image->indexOf(pixel.x, pixel.y, pixel.layer) * bytesOf(image.values.type))};
    debug::Target target{Stage::Pixel, {static_cast<double>(pixel.x), static_cast<double>(pixel.y)}};
    if (pixel.layer != 0)
        target.at.push_back(pixel.layer);
    return {target};
}

void startDebugging(const Frame& frame, const DebugStart& start) {
    frame.request(ShowView{"debug"});
    frame.request(Select{start.target
                             ? Subject::other(kInvocationSubject.str() + start.target->label(), start.line)
                             : Subject::other(kWriterSubject.str() + start.writes->first, start.writes->second)});
}

std::optional<DebugStart> startIn(const Subject& selection) {
    llvm::StringRef rest = selection.kind == Subject::Kind::Other ? llvm::StringRef(selection.name) : "";
    if (rest.consume_front(kWriterSubject))
        return DebugStart{.writes = std::pair(rest.str(), selection.index)};
    if (!rest.consume_front(kInvocationSubject))
        return std::nullopt;
    const auto [stage, at] = rest.split(' ');
    return DebugStart{.target = llvm::expectedToOptional(debug::parseTarget(stage, at)),
                      .line = static_cast<uint32_t>(selection.index)};
}

Expected<DebugModel> buildDebugModel(const Scene& scene, const DebugOptions& options, Progress& progress) {
    DXLENS_ASSIGN(const ScenarioInUse use, scenarioOf(scene));
    DebugModel model{.start = options.start, .stages = stagesOf(scene)};
    if (model.stages.empty())
        return failure("the library has no entry point to run");
    const std::optional<debug::Target>& wanted = options.start.target;
    const Stage active = scene.original().isLibrary() ? model.stages.front() : scene.original().stage;
    model.target =
        wanted && !wanted->at.empty() ? *wanted : firstTargetOf(*use.scenario, wanted ? wanted->stage : active);
    if (Error error = openSession(model, scene, *use.scenario, progress))
        model.problem = messageOf(std::move(error));
    return model;
}

}  // namespace dxlens::ui
