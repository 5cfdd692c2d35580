#include "ui/views/cost/model.h"

#include "core/support/files.h"

namespace dxlens::ui::cost_view {

Expected<Model> buildModel(const Scene& scene, const Options& options) {
    Model model;
    measure::Pipeline pipeline{.shaders = scene.originals,
                               .passes = scene.passes(),
                               .scenario = scene.scenario,
                               .application = scene.checkSettings->application};
    if (!scene.patches.empty()) {
        pipeline.patched = scene.shaders();
        model.comparison = "the patch " + pipeline.passes;
    }
    if (const dxil::ShaderPtr& other = scene.baseline().shader;
        other && (scene.patches.empty() || options.comparesWithBaseline)) {
        pipeline.earlier = scene.withBaselines();
        pipeline.earlier[scene.active] = other;  // which may be of another stage
        model.comparison =
            other->path == scene.original().path ? "the last edit" : "the change from " + fileName(other->path);
    }
    DXLENS_ASSIGN(measure::Measurement measured,
                  std::move(measure::measurePipeline(pipeline, {options.gpus, true}, scene.active).front()));
    if (measured.before)
        model.sides.push_back(std::move(*measured.before));
    model.sides.push_back(std::move(measured.after));
    return model;
}

std::string summaryOf(const Model& model) {
    const cost::Totals& now = model.now().code.totals;
    const cost::Totals& then = model.sides.front().code.totals;
    const auto change = [&](uint64_t before, uint64_t after) {
        return !model.compares() ? "" : before == after ? " (no change)" : text(" (was {})", before);
    };
    std::vector<std::string> parts = {
        counted(now.counts.total(), "instruction") + change(then.counts.total(), now.counts.total()),
        text("{} at the peak{}", counted(now.peakLive.all, "live value"), change(then.peakLive.all, now.peakLive.all))};
    if (now.localArrayBytes > 0 || then.localArrayBytes > 0)
        parts.push_back(
            text("{} bytes of local arrays{}", now.localArrayBytes, change(then.localArrayBytes, now.localArrayBytes)));
    if (now.groupsharedBytes > 0 || then.groupsharedBytes > 0)
        parts.push_back(text("{} bytes of group memory{}", now.groupsharedBytes,
                             change(then.groupsharedBytes, now.groupsharedBytes)));
    return text("{}{}.", model.compares() ? text("After {}: ", model.comparison) : "", listed(parts));
}

}  // namespace dxlens::ui::cost_view
