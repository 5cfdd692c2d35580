#include "core/run/result.h"
#include "ui/views/stack/picture.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <llvm/ADT/Hashing.h>

namespace dxlens::ui {
namespace {

using raytracing::StackAnalysis;
using raytracing::StackTarget;

constexpr float kChainWidth = 200;
constexpr float kChainGap = 24;

Expected<StackAnalysis> buildStackModel(const Scene& scene, const StackTarget& target) {
    DXLENS_TRY(scene.resolved->requireApplication());
    DXLENS_ASSIGN(const raytracing::StateObject state,
                  raytracing::buildStateObject(scene.shaders(), scene.checkSettings->application));
    return analyzeStack(state, target);
}

stack_view::DeviceSizes deviceSizesOf(const Frame& frame) {
    stack_view::DeviceSizes sizes;
    if (frame.lastRun)
        for (const run::StackSize& size : frame.lastRun->stackSizes)
            sizes[size.name] = size.bytes;
    return sizes;
}

class StackView final : public ModelView<StackAnalysis, StackTarget> {
public:
    StackView() : ModelView(buildStackModel) {}

    bool appliesTo(const Scene& scene) const override {
        return std::ranges::any_of(scene.shader().entries, dxil::isRayTracing, &dxil::EntryPoint::stage);
    }

    void enter(const Scene& /*scene*/) override { chosenDepth_.reset(); }

private:
    void draw(const StackAnalysis& analysis, const Frame& frame) override {
        uint32_t depth = chosenDepth_.value_or(analysis.recursionDepth);
        summary(text("{} bytes of stack for each ray at {}depth {}; the smallest config is payload {}, attributes {}.",
                     pipelineStack(analysis.shaders, depth).totalBytes,
                     analysis.isDepthAssumed && !chosenDepth_ ? "the assumed " : "", depth, analysis.maxPayloadBytes,
                     analysis.maxAttributeBytes));
        if (!analysis.absentCode.empty())
            banner(analysis.caveat(), Role::Warning);
        if (stepper("Recursion depth", depth, 0, raytracing::kMaxRecursionDepth))
            chosenDepth_ = depth;
        sameLineOrWrap();
        toggle("Scratch memory", options.hasScratchMemory);
        sameLineOrWrap();
        toggle("32-bit pointers", options.has32BitPointers);
        sameLineOrWrap();
        modelBadge();
        if (frame.lastRun && !frame.lastRun->stackSizes.empty())
            label(text("Device sizes are those of {}.", frame.lastRun->device), Role::DimText, Font::Small);
        legend(stack_view::frameLegend());

        const auto layOut = [&](Size room) {
            const float framesWidth = std::max(room.width - kChainWidth - kChainGap, kChainWidth);
            Picture picture = stack_view::layOutFrames(analysis, frame.scene, deviceSizesOf(frame), framesWidth);
            picture.add(stack_view::layOutChain(analysis, depth, {kChainWidth, room.height}),
                        {framesWidth + kChainGap, 0});
            return picture;
        };
        canvas(frame, "stack", layOut, {.revision = llvm::hash_combine(depth, frame.lastRun.get())});
    }

    void drawDetails(const StackAnalysis& analysis, const Frame& frame) override {
        const auto [entry, site] = stack_view::findItem(analysis, frame.selected);
        const bool isInstruction =
            entry && entry->value && frame.scene.shaders()[entry->library]->module[entry->value].isInstruction();
        if (isInstruction && link("Show the value"))
            frame.request(ShowInstruction{entry->value, entry->library});
        if (site && link("Show the call"))
            frame.request(ShowInstruction{site->call, site->library});
    }

    std::optional<uint32_t> chosenDepth_;
};

}  // namespace

std::unique_ptr<View> makeStackView() {
    return std::make_unique<StackView>();
}

}  // namespace dxlens::ui
