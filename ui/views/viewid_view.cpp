#include "ui/views/view.h"
#include "core/viewid/state_text.h"
#include "ui/views/viewid/chain_list.h"
#include "ui/views/viewid/matrix.h"
#include "ui/views/viewid/model.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

#include <functional>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

using Mark = LegendItem::Mark;

/// The cards, their legend, and the canvas's margins and scroll bar.
constexpr float kStorageHeight = kStorageCardHeight + 58;
constexpr float kNoteHeight = 24;

MatrixOptions matrixOptionsFor(const ViewIdModel& model) {
    MatrixOptions options{
        .added = Role::Warning,
        .removed = Role::Warning,
        .addedMeaning = "DXC misses this, so a driver that trusts its state may compute the value once for all views.",
        .removedMeaning = "That is what DXC says, but the dependency is real; the chain shows what DXC overlooks.",
        .effectiveMasks = model.effectiveMasks};
    if (model.code)
        options.baseline = &(model.analysis == AnalysisKind::Dxc ? model.code->sound : model.code->dxc).state();
    if (model.analysis == AnalysisKind::Conservative) {
        options.added = Role::Neutral;
        options.addedMeaning = "The conservative map lets every output that is written depend on all that is read. "
                               "DXC's analysis does not find this dependency.";
    }
    return options;
}

/// Only what the picture has.
std::vector<LegendItem> matrixLegend(const ViewIdModel& model) {
    std::vector<LegendItem> items = {{Role::Accent, "depends on SV_ViewID", Mark::Solid},
                                     {hueAt(2), "depends on the input of this colour", Mark::Solid}};
    if (!llvm::equal(model.effectiveMasks,
                     llvm::map_range(model.state.outputs, std::mem_fn(&viewid::OutputSet::viewIdMask))))
        items.push_back({Role::Accent, "differs between views through an input"});
    if (!model.code || model.state == *matrixOptionsFor(model).baseline)
        return items;
    if (model.analysis == AnalysisKind::Dxc)
        items.push_back({Role::Warning, "real, but missed by DXC", Mark::Outline});
    else if (model.analysis == AnalysisKind::Sound)
        items.push_back({Role::Warning, "missed by DXC"});
    else
        items.push_back({Role::Neutral, "assumed, beyond DXC's"});
    return items;
}

class ViewIdView final : public ModelView<ViewIdModel, ViewIdOptions> {
public:
    ViewIdView() : ModelView(buildViewIdModel) {}

    bool appliesTo(const Scene& scene) const override {
        return scene.entry() && viewid::hasState(scene.shader(), *scene.entry());
    }

private:
    void draw(const ViewIdModel& model, const Frame& frame) override {
        if (llvm::all_of(model.state.outputs, [](const viewid::OutputSet& set) { return set.scalars.empty(); })) {
            emptyState("This shader has no output in a register",
                       "The ViewID state has no bits for SV_Depth, SV_Coverage and the like.");
            return;
        }
        summary(model.sentence);
        if (model.code)
            segmented("Analysis", options.analysis, {"DXC", "Sound", "Conservative"});
        else
            label("This file holds no DXIL code, so only the conservative map is known.", Role::DimText);
        sameLineOrWrap();
        copyButton("Copy as text", [&] { return viewid::dumpText(model.state); });

        legend(matrixLegend(model));
        const auto matrix = [&](Size room) {
            return matrixPicture(*frame.scene.entry(), model.state, matrixOptionsFor(model), room);
        };
        const bool showsBars =
            llvm::any_of(model.cards, [](const StorageCard& card) { return card.storage.perViewScalars > 0; });
        canvas(frame, "matrix", matrix, {.leaveBelow = showsBars ? kStorageHeight : kNoteHeight});
        if (!showsBars) {
            label("Storage: nothing here is kept once for each view.", Role::DimText);
            return;
        }
        legend({{Role::Neutral, "shared by all views", Mark::Solid},
                {Role::Accent, "one view's copy", Mark::Solid},
                {Role::Text, "D3D12's limit", Mark::DashedLine}});
        canvas(frame, "storage", [&](Size room) { return storagePicture(model.cards, room); });
    }

    void drawDetails(const ViewIdModel& model, const Frame& frame) override {
        const std::optional<viewid::Cell> cell = cellOf(frame.selected);
        if (!cell || !model.code)
            return;
        if (const std::pair key(frame.modelVersion, *cell); key != traced_) {
            const CodeAnalyses& code = *model.code;
            const viewid::Chain chain = (code.dxc.state().has(*cell) ? code.dxc : code.sound).chain(*cell);
            trace_ = viewid::traceOf(frame.scene.shader(), code.printer, code.sources, chain);
            traced_ = key;
        }
        drawChain(frame, trace_, frame.scene.active);
    }

    std::optional<std::pair<uint64_t, viewid::Cell>> traced_;  ///< the model and cell that `trace_` is of
    std::vector<viewid::TraceStep> trace_;
};

}  // namespace

std::unique_ptr<View> makeViewIdView() {
    return std::make_unique<ViewIdView>();
}

}  // namespace dxlens::ui
