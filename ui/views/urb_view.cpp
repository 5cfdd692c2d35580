#include "core/urb/explain.h"
#include "ui/views/urb/pictures.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <llvm/ADT/Hashing.h>

namespace dxlens::ui {
namespace {

constexpr size_t kFindingsShown = 2;
/// The messages take the height that they need, within these bounds.
constexpr float kLeastMessagesHeight = 90;
constexpr float kMostMessagesShare = 0.28F;
constexpr float kCanvasMargins = 20;

struct UrbModel {
    urb::Chain chain;
    std::string sentence;
};

/// The `urb` pass leaves only handles in the signatures; the layout that it implements is that of its input.
const std::vector<dxil::ShaderPtr>& shadersBeforeLowering(const Scene& scene) {
    const auto lowered = std::ranges::find(scene.patches, "urb", &PatchStep::pass);
    return lowered == scene.patches.begin() ? scene.originals : std::prev(lowered)->shaders;
}

/// The active entry point comes first, so that it is the one shown of its stage.
std::vector<urb::StageSource> urbSourcesOf(const Scene& scene) {
    const std::vector<dxil::ShaderPtr>& shaders = shadersBeforeLowering(scene);
    std::vector<urb::StageSource> sources;
    if (scene.entry())
        sources.push_back({shaders[scene.active].get(), &shaders[scene.active]->entries[scene.activeEntry]});
    for (const dxil::ShaderPtr& shader : shaders)
        if (!shader->isLibrary())
            sources.push_back({shader.get(), &shader->entry()});
    return sources;
}

Expected<UrbModel> buildUrbModel(const Scene& scene, const urb::Options& options) {
    UrbModel model{urb::analyzeChain(urbSourcesOf(scene), options)};
    model.sentence = summarize(model.chain);
    return model;
}

class UrbView final : public ModelView<UrbModel, urb::Options> {
public:
    UrbView() : ModelView(buildUrbModel) {}

    bool appliesTo(const Scene& scene) const override {
        return std::ranges::any_of(urbSourcesOf(scene), urb::usesUrb,
                                   [](const urb::StageSource& source) { return source.entry->stage; });
    }

    void enter(const Scene& /*scene*/) override { options = {}; }

private:
    void draw(const UrbModel& model, const Frame& frame) override {
        const urb::Chain& chain = model.chain;
        summary(model.sentence);
        drawControls(chain);
        display_.values = chooseValues(chain, frame);
        for (size_t index = 0; index < std::min(chain.findings.size(), kFindingsShown); ++index)
            drawFinding(chain.findings[index]);
        legend({{Role::Neutral, "written or pushed"},
                {Role::Neutral, "pulled by a message", LegendItem::Mark::DashedLine},
                {Role::Neutral, "not read", LegendItem::Mark::Faint},
                kPaddingLegend});

        const uint64_t revision = llvm::hash_combine(display_.merges, display_.showsAllPoints, display_.values.data());
        const float messagesHeight = std::min(std::max(messagesNeed_ + kCanvasMargins, kLeastMessagesHeight),
                                              ImGui::GetContentRegionAvail().y / px(1) * kMostMessagesShare);
        const CanvasEvents events =
            canvas(frame, "urb", [&](Size room) { return urb_view::layOutEntries(chain, display_, room); },
                   {.leaveBelow = messagesHeight, .revision = revision});
        // Hovering is about one dword, but a click selects its semantic in every view.
        if (const Subject semantic = events.clicked ? urb_view::semanticAt(chain, events.clicked->subject) : Subject())
            frame.request(Select{semantic, events.clicked->explain()});
        const auto layOutMessages = [&](Size room) {
            Picture picture = urb_view::layOutMessages(chain, display_, room);
            messagesNeed_ = picture.size().height;
            return picture;
        };
        canvas(frame, "messages", layOutMessages, {.revision = revision});
    }

    void drawControls(const urb::Chain& chain) {
        if (chain.find(dxil::Stage::Hull)) {
            size_t isSingle = chain.layout.hull.dispatch == urb::DispatchMode::EightPatch ? 0 : 1;
            if (segmented("Patches", isSingle, {"8", "1"}))
                options.dispatch = isSingle ? urb::DispatchMode::SinglePatch : urb::DispatchMode::EightPatch;
            sameLineOrWrap();
            toggle("Pad factors", options.padsFactors);
            sameLineOrWrap();
        }
        if (chain.layout.isTessellated) {
            segmented("Factors", options.factors, {"Legacy", "Reversed"});
            sameLineOrWrap();
        }
        if (chain.find(urb::EntryKind::Vertex)) {
            size_t pairs = chain.layout.vertex.headerSlots / 2;
            if (segmented("Header", pairs, {"0", "2", "4"}))
                options.headerSlots = 2 * pairs;
            sameLineOrWrap();
        }
        toggle("Merge", display_.merges);
        if (chain.layout.isTessellated) {
            sameLineOrWrap();
            toggle("All points", display_.showsAllPoints);
        }
        if (chain.isModel()) {
            sameLineOrWrap();
            modelBadge();
        }
    }

    std::span<const uint32_t> chooseValues(const urb::Chain& chain, const Frame& frame) {
        readBack_ = frame.urbReadBack;
        if (!readBack_ || readBack_->entries.empty() || !chain.layout.isTessellated)
            return {};
        const auto lastPatch = static_cast<uint32_t>(readBack_->entries.size() - 1);
        sameLineOrWrap();
        stepper("Values of patch", patch_, 0, lastPatch);
        patch_ = std::min(patch_, lastPatch);
        return readBack_->entries[patch_];
    }

    static void drawFinding(const Finding& finding) {
        banner(text("{}: {}; {}.", finding.severity == Severity::Error ? "Error" : "Warning", finding.message,
                    finding.fix),
               finding.severity == Severity::Error ? Role::Error : Role::Warning);
    }

    void drawDetails(const UrbModel& model, const Frame& frame) override {
        const auto [stage, message] = urb_view::findMessage(model.chain, frame.selected);
        if (message && !message->parts.empty() && link("Show the instruction")) {
            const std::vector<dxil::ShaderPtr>& shaders = shadersBeforeLowering(frame.scene);
            const auto shader = std::ranges::find(shaders, stage->source.shader, &dxil::ShaderPtr::get);
            frame.request(ShowInstruction{message->parts.front().call, shader - shaders.begin()});
        }
        for (size_t index = kFindingsShown; index < model.chain.findings.size(); ++index)
            drawFinding(model.chain.findings[index]);
        if (!model.chain.advice.empty())
            heading("Advice");
        for (const urb::Advice& advice : model.chain.advice)
            banner(advice.text, Role::Accent);
    }

    urb_view::Display display_;
    float messagesNeed_ = 0;  ///< the height of their picture, which is laid out after the entries have taken theirs
    uint32_t patch_ = 0;
    std::shared_ptr<const UrbReadBack> readBack_;  ///< keeps `display_.values` alive
};

}  // namespace

std::unique_ptr<View> makeUrbView() {
    return std::make_unique<UrbView>();
}

}  // namespace dxlens::ui
