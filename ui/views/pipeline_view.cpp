#include "core/pipeline/settings.h"
#include "core/support/files.h"
#include "core/viewid/storage.h"
#include "ui/views/pipeline/pictures.h"
#include "ui/views/view.h"
#include "ui/views/viewid/chain_list.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

using Mark = LegendItem::Mark;
using pipeline::Diagnostic;

constexpr float kSectionGap = 16;
constexpr float kTableRowHeight = 22;
constexpr float kTableMargin = 12;
constexpr float kMostOfHeightForFindings = 0.3F;
constexpr float kMostOfHeightForUnchecked = 0.2F;

/// For a table that shows as many of its rows as fit into `room`, and at least two; 0 if it has none.
float tableHeight(size_t rowCount, float room) {
    const size_t rows = std::min(rowCount, static_cast<size_t>(std::max(room / kTableRowHeight - 1, 2.0F)));
    return rows == 0 ? 0 : kTableRowHeight * static_cast<float>(rows + 1) + kTableMargin;
}

Picture layOutPipeline(const PipelineModel& model, Size room) {
    const Picture bindings = bindingsPicture(model, room.width);
    const float height = std::max(room.height - bindings.size().height - kSectionGap, room.height * 0.6F);
    Picture picture = stagesPicture(model, {room.width, height});
    if (!bindings.shapes().empty())
        picture.add(bindings, {0, picture.size().height + kSectionGap});
    return picture;
}

Explanation explain(const Diagnostic& finding) {
    Explanation explanation{.title =
                                text("{}: {}", finding.severity == Severity::Error ? "Error" : "Warning", finding.rule),
                            .facts = {{"File", fileName(finding.file)}},
                            .reasons = {finding.message, finding.fix}};
    if (!finding.otherFile.empty() && finding.otherFile != finding.file)
        explanation.facts.push_back({"Other end", fileName(finding.otherFile)});
    if (finding.source)
        explanation.facts.push_back({"Source", text("{}:{}", fileName(finding.source.file), finding.source.line)});
    if (finding.messageId != 0)
        explanation.facts.push_back({"D3D12 message", std::to_string(finding.messageId)});
    return explanation;
}

Explanation explain(const pipeline::Unchecked& item) {
    Explanation explanation{.title = "Not checked", .reasons = {item.reason}};
    for (const std::string& file : item.files)
        explanation.facts.push_back({"File", fileName(file)});
    return explanation;
}

/// The last region that a finding lights, which is an element or a resource rather than its stage.
std::string regionLitBy(const Picture& picture, const Subject& finding) {
    for (const Region& region : llvm::reverse(picture.regions()))
        if (llvm::is_contained(region.litBy, finding))
            return region.name;
    return {};
}

void offerPatch(const Frame& frame, std::string_view scope, const std::string& patch) {
    if (primaryButton(text("{}\t{}", scope, patch == "none" ? "Fix: rebuild" : "Fix: " + patch)))
        frame.request(ApplyPatch{patch});
}

class PipelineView final : public ModelView<PipelineModel, PipelineOptions> {
public:
    PipelineView() : ModelView(buildPipelineModel) {}

    bool appliesTo(const Scene& /*scene*/) const override { return true; }
    void enter(const Scene& scene) override {
        if (std::exchange(listedViews_, scene.checkSettings->views) != scene.checkSettings->views)
            options.views = std::max(listedViews_, 1U);
    }

private:
    void draw(const PipelineModel& model, const Frame& frame) override {
        revealFinding(model, frame);
        summary(model.sentence);
        drawToolbar(model, frame);
        legend({{hueAt(2), "linked", Mark::Line},
                {Role::Error, "broken", Mark::DashedLine},
                {Role::Error, "has an error", Mark::Outline},
                {Role::Warning, "has a warning", Mark::Outline}});

        const float room = ImGui::GetContentRegionAvail().y / px(1);
        const float findingsHeight = tableHeight(model.findings.size(), room * kMostOfHeightForFindings);
        const float uncheckedHeight = tableHeight(model.unchecked.size(), room * kMostOfHeightForUnchecked);
        const CanvasEvents events =
            canvas(frame, "pipeline", [&](Size size) { return layOutPipeline(model, size); },
                   {.leaveBelow = findingsHeight + uncheckedHeight, .reveal = std::exchange(toReveal_, {})});
        if (events.doubleClicked && events.doubleClicked->tag)
            frame.request(Activate{*events.doubleClicked->tag});
        if (!model.findings.empty())
            drawFindings(model, frame, findingsHeight - kTableMargin / 2);
        if (!model.unchecked.empty())
            drawUnchecked(model, frame);
    }

    /// Scrolls to the selected finding, or to the first, whenever that becomes another.
    void revealFinding(const PipelineModel& model, const Frame& frame) {
        const bool isSelected = frame.selected.isOther(kFindingSubject);
        if (!isSelected && revealed_.first == frame.modelVersion)
            return;
        const std::pair wanted(frame.modelVersion, isSelected ? frame.selected.index : 0);
        if (std::exchange(revealed_, wanted) != wanted && wanted.second < model.findings.size())
            toReveal_ = regionLitBy(layOutPipeline(model, {}), Subject::other(kFindingSubject, wanted.second));
    }

    void drawToolbar(const PipelineModel& model, const Frame& frame) {
        const bool canInstance =
            llvm::any_of(model.shaders, [](const dxil::ShaderPtr& shader) { return viewid::hasState(*shader); });
        if (canInstance)
            stepper("Views", options.views, 1, viewid::kMaxViews);
        const auto curable =
            llvm::find_if(model.findings, [](const Finding& finding) { return !finding.patch.empty(); });
        if (curable == model.findings.end())
            return;
        if (canInstance)
            sameLineOrWrap();
        offerPatch(frame, "toolbar", curable->patch);
    }

    static void drawFindings(const PipelineModel& model, const Frame& frame, float height) {
        const auto rowAt = [&](size_t index) {
            const Diagnostic& finding = model.findings[index];
            return TableRow{.cells = {finding.rule, finding.message},
                            .subject = Subject::other(kFindingSubject, index),
                            .explain = [&finding] { return explain(finding); },
                            .swatch = colorOf(finding.severity)};
        };
        table(frame, "findings", {{"Rule", 180}, {"Finding"}}, model.findings.size(), rowAt, height);
    }

    static void drawUnchecked(const PipelineModel& model, const Frame& frame) {
        const auto rowAt = [&](size_t index) {
            const pipeline::Unchecked& item = model.unchecked[index];
            return TableRow{.cells = {item.reason, item.fileNames()},
                            .subject = Subject::other("unchecked", index),
                            .explain = [&item] { return explain(item); },
                            .swatch = Role::Neutral};
        };
        table(frame, "unchecked", {{"Not checked"}, {"Files", 160}}, model.unchecked.size(), rowAt);
    }

    void drawDetails(const PipelineModel& model, const Frame& frame) override {
        if (!frame.selected.isOther(kFindingSubject) || frame.selected.index >= model.findings.size())
            return;
        const Diagnostic& finding = model.findings[frame.selected.index];
        if (!finding.patch.empty())
            offerPatch(frame, "finding", finding.patch);
        const auto owner =
            llvm::find_if(model.shaders, [&](const dxil::ShaderPtr& shader) { return shader->path == finding.file; });
        if (owner == model.shaders.end())
            return;
        const auto shader = static_cast<size_t>(owner - model.shaders.begin());
        if (finding.instruction && link("Show in the code"))
            frame.request(ShowInstruction{finding.instruction, shader});
        drawChain(frame, finding.trace, shader);
    }

    std::pair<uint64_t, uint64_t> revealed_ = {~uint64_t{0}, 0};  ///< a model's version and a finding
    std::string toReveal_;
    uint32_t listedViews_ = 1;  ///< the manifest's count; the user's own stays until that changes
};

}  // namespace

std::unique_ptr<View> makePipelineView() {
    return std::make_unique<PipelineView>();
}

}  // namespace dxlens::ui
