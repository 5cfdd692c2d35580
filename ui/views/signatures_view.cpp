#include "core/signature/explain.h"
#include "core/signature/hlsl_struct.h"
#include "ui/views/signatures/cards.h"
#include "ui/views/signatures/member_editor.h"
#include "ui/views/signatures/steps.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {
namespace signatures {
namespace {

using signature::Strategy;
using Mark = LegendItem::Mark;

enum class Mode : uint8_t { Layout, Steps, WhatIf };

const LegendItem kReservedLegend = {Role::FaintText, "kept for clip and cull", Mark::Hatch};

/// Only the marks that these sheets have.
void layoutLegend(std::span<const Sheet> sheets) {
    bool hasDistances = false;
    bool hasDynamicRows = false;
    bool hasUnplaced = false;
    for (const Sheet& sheet : sheets) {
        for (const uint32_t id : sheet.elements()) {
            const dxil::SignatureElement& element = sheet.analysis.elements[id];
            hasDistances |=
                interpretationOf(element.kind, sheet.analysis.site.point) == signature::Interpretation::ClipCull;
            hasDynamicRows |= sheet.analysis.use[id].actual.dynamic != 0;
            hasUnplaced |= !element.isAllocated();
        }
    }
    std::vector<LegendItem> items = {
        {Role::Accent, "used by the code"}, {Role::Accent, "unused", Mark::Faint}, {Role::Cell, "free", Mark::Solid}};
    if (hasDistances)
        items.push_back(kReservedLegend);
    if (hasDynamicRows)
        items.push_back({Role::Text, "arrow: dynamic index", Mark::Line});
    if (hasUnplaced)
        items.push_back({Role::Accent, "no register", Mark::DashedLine});
    legend(items);
}

std::string describeDraft(const Model& model) {
    const Sheet& compiled = model.sheets[model.chosen];
    if (model.draft == model.original)
        return "Pick a member, then move it or change its type to see what the packers would do.";
    if (!model.drafted.analysis.packing(Strategy::PrefixStable).isComplete())
        return "With these edits the signature does not fit, and the shader would not compile.";
    return text("With these edits: {}, against {} as compiled.", counted(model.drafted.rows(), "row"), compiled.rows());
}

/// The position that a region's tag stands for, if the region was clicked and its name has this prefix.
std::optional<size_t> clickedPosition(const CanvasEvents& events, std::string_view prefix) {
    return events.clicked && events.clicked->name.starts_with(prefix) ? events.clicked->tag : std::nullopt;
}

class SignaturesView final : public ModelView<Model, Options> {
public:
    SignaturesView() : ModelView(buildModel) {}

    bool appliesTo(const Scene& scene) const override {
        const dxil::EntryPoint* entry = scene.entry();
        const auto hasElements = [](const dxil::Signature& elements) { return !elements.empty(); };
        return scene.shader().form == dxil::Form::LlvmSignatures ||
               (entry && std::ranges::any_of(entry->signatures, hasElements));
    }

    void enter(const Scene& /*scene*/) override { chooseSheet(0); }

private:
    void chooseSheet(size_t sheet) {
        options = {.sheet = sheet};
        step_ = 0;
        member_ = 0;
    }

    void draw(const Model& model, const Frame& frame) override {
        if (model.sheets.empty()) {
            emptyState(model.faults.empty() ? "This entry point has no signatures" : "The signatures are invalid",
                       model.faults.empty() ? "" : model.faults.front());
            return;
        }
        followWhatIf(model, frame);
        switch (mode_) {
        case Mode::Layout: drawLayout(model, frame); break;
        case Mode::Steps: drawSteps(model, frame); break;
        case Mode::WhatIf: drawWhatIf(model, frame); break;
        }
    }

    /// The workspace keeps the edits, so that they can be undone. An undo brings the edited sheet into sight.
    void followWhatIf(const Model& model, const Frame& frame) {
        const std::shared_ptr<const WhatIf> edited = frame.whatIf;
        if (!frame.isRebuilding) {
            const std::shared_ptr<const WhatIf> before = std::exchange(whatIf_, edited);
            if (std::exchange(undoCount_, frame.undoCount) != frame.undoCount && before != edited) {
                mode_ = Mode::WhatIf;
                options.sheet = (edited ? edited : before)->sheet;
            }
        }
        const bool applies = edited && edited->shader == frame.scene.shader().path && edited->sheet == options.sheet &&
                             edited->original == model.original;
        options.draft = applies ? std::optional(edited->draft) : std::nullopt;
    }

    void modeControl() { segmented("Mode\t", mode_, {"Layout", "Packer steps", "What if"}); }

    void sheetControl(const Model& model) {
        std::vector<std::string> titles;
        for (const Sheet& sheet : model.sheets)
            titles.push_back(sheet.title);
        size_t chosen = model.chosen;
        sameLineOrWrap();
        if (dropdown("Signature\t", chosen, titles))
            chooseSheet(chosen);
    }

    void drawLayout(const Model& model, const Frame& frame) {
        summary(model.sentence);
        modeControl();
        if (model.hasLinks) {
            sameLineOrWrap();
            if (button("Repack the pipeline"))
                frame.request(ApplyPatch{"repack"});
            tooltip("Drops what no later stage reads, and packs both sides of each link into the fewest rows.");
        }
        for (const std::string& fault : model.faults)
            banner(fault, Role::Error);
        layoutLegend(model.sheets);
        canvas(frame, "signatures", [&](Size room) { return layOutSheets(model, room); });
    }

    void drawSteps(const Model& model, const Frame& frame) {
        const Walk walk(model.sheets[model.chosen], strategy_);
        const size_t shown = std::min(step_, std::max<size_t>(walk.steps.size(), 1) - 1);
        summary(walk.steps.empty() ? "No element of this signature takes a register." : describeStep(walk, shown));
        step_ = shown;
        modeControl();
        sheetControl(model);
        sameLineOrWrap();
        if (segmented("Packer\t", strategy_, {"Prefix-stable", "Optimized"}))
            step_ = 0;
        if (walk.steps.empty())
            return;
        sameLineOrWrap();
        if (button("Back", shown == 0 ? "This is the first step." : ""))
            showStep(walk, shown - 1, frame);
        sameLineOrWrap();
        if (primaryButton("Next", shown + 1 == walk.steps.size() ? "Every element is placed." : ""))
            showStep(walk, shown + 1, frame);
        legend({{Role::Success, "placed in this step", Mark::Outline},
                {Role::Error, "refused spot", Mark::Solid},
                {Role::Error, "whole row refused", Mark::Line},
                kReservedLegend});
        const CanvasEvents events = canvas(frame, "packer", [&](Size room) { return layOutStep(walk, shown, room); },
                                           {.revision = 2 * shown + static_cast<size_t>(walk.strategy)});
        step_ = clickedPosition(events, "queue/").value_or(step_);
    }

    /// The inspector follows the steps.
    void showStep(const Walk& walk, size_t step, const Frame& frame) {
        step_ = step;
        const uint32_t element = walk.steps[step]->element;
        frame.request(Select{Subject::semantic(walk.sheet.analysis.elements[element]),
                             explainElement(walk.sheet.analysis, element, walk.strategy)});
    }

    void drawWhatIf(const Model& model, const Frame& frame) {
        const signature::Site site = model.drafted.analysis.site;
        const signature::Draft before = options.draft.value_or(model.original);
        signature::Draft draft = before;
        summary(describeDraft(model));
        modeControl();
        sheetControl(model);
        draftButtons(model, draft);
        editMember(draft, member_, site);
        if (draft != before && options.sheet == model.chosen)
            frame.request(SetWhatIf{std::make_shared<const WhatIf>(
                WhatIf{frame.scene.shader().path, model.chosen, model.original, draft})});
        for (const std::string& fault : model.draftFaults)
            banner(fault, Role::Error);
        layoutLegend({&model.drafted, 1});
        const CanvasEvents events = canvas(
            frame, "what-if", [&](Size room) { return layOutDraft(model, member_, room); }, {.revision = member_});
        followClick(model, events);
    }

    static void draftButtons(const Model& model, signature::Draft& draft) {
        const signature::SignatureAnalysis& drafted = model.drafted.analysis;
        sameLineOrWrap();
        if (button("Sort to save rows", model.canSort ? "" : "Sorting the members would save no row."))
            draft = sortedForPacking(draft, drafted.site);
        sameLineOrWrap();
        if (button("Reset", draft == model.original ? "Nothing has been edited." : ""))
            draft = model.original;
        sameLineOrWrap();
        copyButton("Copy HLSL", [&] { return hlslStruct(drafted.elements, drafted.site); });
    }

    void followClick(const Model& model, const CanvasEvents& events) {
        if (const std::optional<size_t> member = clickedPosition(events, "draft/")) {
            member_ = *member;
        } else if (const std::optional<size_t> id = clickedPosition(events, "")) {
            const auto found = std::ranges::find(model.draft, *id, &signature::DraftMember::original);
            member_ = found == model.draft.end() ? member_ : found - model.draft.begin();
        }
    }

    /// The instructions that access the selected element.
    void drawDetails(const Model& model, const Frame& frame) override {
        for (const Sheet& sheet : model.sheets) {
            for (const uint32_t id : sheet.elements()) {
                const std::vector<ir::ValueId>& accesses = sheet.analysis.use[id].accesses;
                if (accesses.empty() || Subject::semantic(sheet.analysis.elements[id]) != frame.selected)
                    continue;
                const std::string_view verb = isOutput(sheet.analysis.site.point) ? "written" : "read";
                if (link(text("{} {}\t{}: show where it is {}", sheet.key, id, sheet.title, verb)))
                    frame.request(ShowInstruction{accesses.front()});
            }
        }
    }

    Mode mode_ = Mode::Layout;
    Strategy strategy_ = Strategy::PrefixStable;
    size_t step_ = 0;
    size_t member_ = 0;
    std::shared_ptr<const WhatIf> whatIf_;
    uint64_t undoCount_ = 0;
};

}  // namespace
}  // namespace signatures

std::unique_ptr<View> makeSignaturesView() {
    return std::make_unique<signatures::SignaturesView>();
}

}  // namespace dxlens::ui
