#include "ui/views/diff/aligned_code.h"
#include "ui/views/diff/pairs.h"
#include "ui/views/diff/patch_stack.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <imgui.h>

namespace dxlens::ui {
namespace {

class DiffView final : public ModelView<comparison::Model, comparison::Options> {
public:
    DiffView() : ModelView(comparison::buildModel) {}

    bool appliesTo(const Scene& /*scene*/) const override { return true; }

    void enter(const Scene& scene) override {
        options.unfolded.clear();
        if (options.step > scene.patches.size())
            options.step = 0;
    }

private:
    enum class Show : uint8_t { Both, Layouts, Code };

    void draw(const comparison::Model& model, const Frame& frame) override {
        summary(model.before ? text("{}: {}", model.title, model.diff.summary())
                             : "Nothing to compare yet: apply a patch, or compare with another build.");
        comparison::drawPatchControls(frame, view_);
        if (!model.before)
            return emptyState("No patch is applied",
                              "Pick one above to see the shader before and after it. To compare two "
                              "builds, choose File > Compare with file.");
        const bool hasLayouts = !model.diff.sections.empty();
        const bool hasCode = !model.lines.empty();
        const std::optional<size_t> reveal = drawDisplayControls(model, frame, hasLayouts && hasCode);
        if (!hasLayouts && !hasCode)
            return emptyState("No difference", model.steps.empty()
                                                   ? "Numbers, names and debug information do not count."
                                                   : "The patch left this stage as it was.");
        legend({{Role::Added, "added", LegendItem::Mark::Outline},
                {Role::Removed, "removed", LegendItem::Mark::Outline},
                {Role::Changed, "changed or moved", LegendItem::Mark::Outline}});

        const bool showsCode = hasCode && (show_ != Show::Layouts || !hasLayouts);
        if (hasLayouts && (show_ != Show::Code || !hasCode)) {
            const float height = ImGui::GetContentRegionAvail().y / px(1);
            canvas(frame, "pairs", [&](Size room) { return layOutPairs(model, room); },
                   {.leaveBelow = showsCode ? 0.42F * height : 0});
        }
        if (showsCode)
            if (const std::optional<size_t> fold = drawAlignedCode(model, frame, reveal))
                options.unfolded.insert(*fold);
    }

    /// Gives the line to scroll to.
    std::optional<size_t> drawDisplayControls(const comparison::Model& model, const Frame& frame, bool hasBoth) {
        if (hasBoth) {
            segmented("Show\t", show_, {"Both", "Layouts", "Code"});
            sameLineOrWrap();
        }
        toggle("Unchanged code", options.showsAllCode);
        if (model.marks.empty())
            return std::nullopt;
        sameLineOrWrap();
        if (!button("Next change"))
            return std::nullopt;
        // Past the run of changes that is selected, and round to the first.
        std::optional<size_t> line = comparison::lineOf(model, frame.selected);
        while (line && model.marks.contains(*line))
            ++*line;
        auto next = model.marks.lower_bound(line.value_or(0));
        if (next == model.marks.end())
            next = model.marks.begin();
        frame.request(selectionOf(model, next->first));
        return next->first;
    }

    void drawDetails(const comparison::Model& model, const Frame& frame) override {
        const std::optional<size_t> line = comparison::lineOf(model, frame.selected);
        if (const ir::ValueId instruction = line ? model.lines[*line].row.after.instruction : ir::ValueId{};
            instruction && model.after == &frame.scene.shader() && link("Show in Code"))
            frame.request(ShowInstruction{instruction});
        comparison::drawPatchStack(frame, options.step);
    }

    Show show_ = Show::Both;
    uint32_t view_ = 1;
};

}  // namespace

std::unique_ptr<View> makeDiffView() {
    return std::make_unique<DiffView>();
}

}  // namespace dxlens::ui
