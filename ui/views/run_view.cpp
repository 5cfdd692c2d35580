#include "core/devices/devices.h"
#include "core/image/png.h"
#include "core/run/data_files.h"
#include "core/scenario/file.h"
#include "ui/views/debug/model.h"
#include "ui/views/run/outputs.h"
#include "ui/views/run/scenario_editor.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

using run::Output;

/// More layers than this are shown one at a time.
constexpr uint32_t kMostLayers = 4;
constexpr float kTableHeight = 130;
constexpr std::string_view kPixelSubject = "pixel";

std::string timesOf(const RunModel& model) {
    const std::string times = model.patched() ? text("{} before and {} after", report::timeOf(model.original()),
                                                     report::timeOf(*model.patched()))
                                              : report::timeOf(model.original());
    std::string sentences = text("Ran {} on {}: {}.", model.use.origin, model.report->result.device, times);
    for (const std::string& note : model.report->result.notes)
        sentences += " " + note;
    return model.costChange.empty() ? sentences : sentences + " " + model.costChange;
}

void drawVerdict(const RunModel& model, const Frame& frame) {
    if (!model.use.problem.empty())
        banner(text("{}. A generated scenario runs in its place.", model.use.problem), Role::Error);
    if (!model.report)
        return;
    if (frame.isRebuilding)
        summary("Running. The results below are those of the run before.");
    else if (model.isWithoutDoubt)
        summary(model.verdict);
    else
        banner(model.verdict, model.report->isWrong() ? Role::Error : Role::Warning);
}

void askToSaveExr(const Frame& frame, const Output& output, uint32_t layer) {
    frame.request(ChooseFile{.title = text("Save '{}'", output.name),
                             .purpose = ChooseFile::Purpose::Save,
                             .suggestedName = "image.exr",
                             .use = [output, layer](const std::string& path) -> Expected<std::string> {
                                 DXLENS_TRY(run::writeExr(path, output, layer));
                                 return text("Saved {}", path);
                             }});
}

class RunView final : public ModelView<RunModel, RunOptions> {
public:
    RunView() : ModelView(buildRunModel) {}

    bool appliesTo(const Scene& scene) const override { return scene.original().form == dxil::Form::Bitcode; }

    void enter(const Scene& scene) override {
        if (std::exchange(comparisons_, comparisonsFor(scene)) != comparisons_)
            options.comparison = 0;
        if (std::exchange(pipeline_, scene.name) != pipeline_)
            place_ = {};
    }

private:
    /// Where the user is within one pipeline's results.
    struct Place {
        std::string output;
        uint32_t layer = 0;
        uint32_t mip = 0;
        size_t inputGroup = 0;
        std::optional<Pixel> pixel;
        ImageGrid grid;
    };
    using TileKey = std::tuple<uint64_t, std::string, ImageChoice, uint32_t, uint32_t, ImageLook>;

    void draw(const RunModel& model, const Frame& frame) override {
        if (std::exchange(version_, frame.modelVersion) != frame.modelVersion)
            adopt(model, frame);
        editor_.update(frame, model.use);
        drawVerdict(model, frame);
        if (Context::current().isSlide && drawSlide(model))
            return;
        drawToolbar(model, frame);
        if (!model.problem.empty())
            banner(model.problem, Role::Error);
        if (!model.report)
            return emptyState("The shaders did not run",
                              "Change the device or the inputs, or save the scenario and edit its file.");
        paragraph(timesOf(model), Role::DimText);

        drawFaults(model, frame);
        const std::vector<const Output*> outputs = listedOutputs(model);
        if (outputs.empty())
            return emptyState("The run wrote nothing", "These shaders have no colour target and no UAV.");
        const OutputPair pair = chosenPair(model, outputs);
        if (pair.original.image)
            drawImages(pair, frame);
        if (pair.original.image && place_.pixel && visits_)
            return drawVisits(model, frame);
        if (const std::optional<size_t> row =
                outputTable(frame, model, outputs, pair.original.image ? 0 : kTableHeight))
            choose(outputs[*row]->name);
        if (!pair.original.image) {
            heading(pair.original.name);
            if (const std::optional<size_t> row = valueTable(frame, pair))
                offer_ = DebugStart{.writes = std::pair(pair.original.name, *row * bytesOf(pair.original.values.type))};
        }
    }

    OutputPair chosenPair(const RunModel& model, const std::vector<const Output*>& outputs) {
        const auto chosen = std::ranges::find(outputs, place_.output, &Output::name);
        return mips_.pairAt(model, version_, **(chosen == outputs.end() ? outputs.begin() : chosen), place_.mip);
    }

    /// Gives false where there is no image to fill it with.
    bool drawSlide(const RunModel& model) {
        const std::vector<const Output*> outputs = model.report ? listedOutputs(model) : std::vector<const Output*>();
        if (outputs.empty() || !model.problem.empty())
            return false;
        const OutputPair pair = chosenPair(model, outputs);
        if (!pair.original.image)
            return false;
        refreshTiles(pair);
        place_.grid.draw(tiles_, ImGui::GetContentRegionAvail().y, place_.pixel);
        return true;
    }

    void refreshTiles(const OutputPair& pair) {
        const uint32_t layers = pair.original.image->layers;
        place_.layer = layers > kMostLayers ? std::min(place_.layer, layers - 1) : 0;
        const TileKey key = {version_, pair.original.name, choice_, place_.layer, pair.mip, look_};
        if (std::exchange(tileKey_, key) != key)
            tiles_ = tilesOf(pair, choice_, place_.layer, layers > kMostLayers ? 1 : layers, look_);
    }

    void drawFaults(const RunModel& model, const Frame& frame) {
        const std::vector<run::Fault>* faults = model.faults();
        const std::optional<size_t> row =
            faults && !faults->empty() ? faultTable(frame, *faults, kTableHeight) : std::nullopt;
        if (!row)
            return;
        const run::Fault& fault = (*faults)[*row];
        offer_ = DebugStart{.target = debug::Target{debug::targetStageOf(fault.stage), fault.invocation},
                            .line = fault.source.line};
    }

    void drawDetails(const RunModel& model, const Frame& frame) override {
        if (offer_ && primaryButton(offer_->target ? text("start\tDebug {}", offer_->target->label())
                                                   : "start\tDebug the thread that wrote it"))
            startDebugging(frame, *offer_);
        heading("Scenario");
        if (!model.scenario().description.empty())
            paragraph(model.scenario().description, Role::DimText);
        editor_.draw(frame, model.use, place_.inputGroup);
    }

    void adopt(const RunModel& model, const Frame& frame) {
        if (model.published)
            frame.request(PublishRun{model.published});
        forgetPixel();
        if (frame.selected.isOther(kPixelSubject))
            frame.request(Select{});
        if (std::exchange(hasAskedForDevices_, true))
            return;
        frame.request(RunJob{"Listing the devices", [this]() -> Expected<RunJob::Finish> {
                                 return [this, devices = devices::listDevices()] {
                                     for (const run::DeviceSummary& device : devices)
                                         devices_.push_back(device.name);
                                 };
                             }});
    }

    void choose(const std::string& output) {
        place_ = {.output = output, .inputGroup = place_.inputGroup};
        forgetPixel();
    }

    void forgetPixel() {
        place_.pixel.reset();
        visits_.reset();
        offer_.reset();
        ++pixelTurn_;
    }

    void drawToolbar(const RunModel& model, const Frame& frame) {
        std::vector<std::string> names = comparisons_;
        std::ranges::replace(names, std::string("none"), std::string("encoding again"));
        names.back() = "no comparison";
        dropdown("Compare with", options.comparison, names);
        tooltip("A patch to run beside the original. Encoding again, which is the patch none, changes no code.");
        if (!devices_.empty() && !options.findsFaults) {
            sameLineOrWrap();
            if (dropdown("Device\t", device_, devices_))
                options.device = device_ + 1 == devices_.size() ? devices_.back()
                                 : device_ == 0                 ? ""
                                                                : text("{}", device_);
        }
        sameLineOrWrap();
        toggle("Find faults", options.findsFaults);
        tooltip("Runs on the reference device, and reports NaNs, races, wrong indices and more, each with its line.");
        sameLineOrWrap();
        if (button("Run again", frame.isRebuilding ? "It is running" : ""))
            ++options.repeats;
        sameLineOrWrap();
        if (button("Save scenario"))
            frame.request(SaveScenario{std::make_shared<const scenario::Scenario>(editor_.latest(model.use))});
        if (!model.problem.empty()) {
            sameLineOrWrap();
            stepper("Seconds allowed", options.timeLimitSeconds, 1, 3600);
        }
    }

    void drawImageControls(const OutputPair& pair, const Frame& frame) {
        if (pair.patched) {
            segmented("Show\t", choice_, {"All", "Original", "Patched", "Difference"});
            sameLineOrWrap();
        }
        dropdown("Channels\t", look_.channels, {"RGB", "red", "green", "blue", "alpha"});
        sameLineOrWrap();
        constexpr int32_t kMostStops = 8;
        std::vector<std::string> exposures;
        for (int32_t stops = -kMostStops; stops <= kMostStops; ++stops)
            exposures.push_back(text("{:+} EV", stops));
        if (size_t chosen = look_.stops + kMostStops; dropdown("Exposure\t", chosen, exposures))
            look_.stops = static_cast<int32_t>(chosen) - kMostStops;
        sameLineOrWrap();
        toggle("Fit range", look_.fitsRange);
        tooltip("Shows the least value as black and the greatest as white. NaN is always magenta, infinity cyan, and a "
                "pixel with another fault red. For a thread or a ray, that is the texel at its ID, whatever it wrote.");
        sameLineOrWrap();
        if (const auto* texture = pair.model.scenario().find<scenario::Texture>(pair.original.name);
            texture && texture->mips > 1) {
            if (stepper("Mip", place_.mip, 0, texture->mips - 1))
                forgetPixel();
            sameLineOrWrap();
        }
        const uint32_t layers = pair.original.image->layers;
        if (layers > kMostLayers) {
            stepper("Layer", place_.layer, 0, layers - 1);
            sameLineOrWrap();
        }
        refreshTiles(pair);
        if (button("Save PNG", tiles_.front().isBlank ? "No pixel differs, so there is no image." : "")) {
            frame.request(ChooseFile{.title = text("Save '{}'", tiles_.front().title),
                                     .purpose = ChooseFile::Purpose::Save,
                                     .suggestedName = "image.png",
                                     .use = [tile = tiles_.front()](const std::string& path) -> Expected<std::string> {
                                         DXLENS_TRY(image::writePng(path, tile.width, tile.height, *tile.pixels));
                                         return text("Saved {}", path);
                                     }});
        }
        sameLineOrWrap();
        if (button("Save EXR"))
            askToSaveExr(frame, pair.patched && choice_ != ImageChoice::Original ? *pair.patched : pair.original,
                         place_.layer);
        tooltip("The values as they are, in 32-bit floats. Of two runs it saves the second, unless only the first is "
                "shown.");
        sameLineOrWrap();
        ImGui::AlignTextToFramePadding();
        label(place_.grid.zoom() > 1 ? text("{:.1f}×; double-click to fit", place_.grid.zoom())
                                     : "Scroll to zoom, drag to orbit, click a pixel",
              Role::DimText);
    }

    void drawImages(const OutputPair& pair, const Frame& frame) {
        drawImageControls(pair, frame);
        const float room = ImGui::GetContentRegionAvail().y;
        const ImageGrid::Events events =
            place_.grid.draw(tiles_, std::max(room - px(kTableHeight), px(120)), place_.pixel);
        editor_.orbit(events.turn, events.away);
        if (events.hovered && ImGui::BeginTooltip()) {
            const Explanation explanation = explainPixel(pair, *events.hovered);
            label(explanation.title, Role::Text, Font::Bold);
            for (const Fact& fact : explanation.facts)
                label(text("{}  {}", fact.label, fact.value));
            ImGui::EndTooltip();
        }
        if (!events.clicked)
            return;
        forgetPixel();
        place_.pixel = events.clicked;
        frame.request(Select{Subject::other(kPixelSubject, pixelTurn_), explainPixel(pair, *events.clicked)});
        if (pair.mip != 0 || !pair.original.isWritten)
            return;
        offer_ = startAtPixel(pair.model.scenario(), pair.original, *events.clicked);
        followRay(pair.model, frame, {events.clicked->x, events.clicked->y, events.clicked->layer});
    }

    /// Traces again, with the device logging the records of one DispatchRaysIndex.
    void followRay(const RunModel& model, const Frame& frame, scenario::Extent ray) {
        const auto* trace = std::get_if<scenario::Trace>(&model.scenario().work);
        if (!trace || !std::ranges::equal(ray, trace->size, std::less()))
            return;
        run::RunRequest request = model.request;
        request.loggedRay = ray;
        frame.request(RunJob{"Following the pixel's rays",
                             [this, request, traced = model.use.scenario, shaders = frame.scene.originals,
                              turn = pixelTurn_]() -> Expected<RunJob::Finish> {
                                 DXLENS_ASSIGN(const run::RunResult result,
                                               devices::runOnce(request, *traced, shaders));
                                 return [this, turn, visits = result.visits] {
                                     if (turn == pixelTurn_)
                                         visits_ = visits;
                                 };
                             }});
    }

    void drawVisits(const RunModel& model, const Frame& frame) {
        const auto& trace = std::get<scenario::Trace>(model.scenario().work);
        label(text("The rays of pixel {}, {} ran {}.", place_.pixel->x, place_.pixel->y,
                   counted(visits_->size(), "shader")),
              Role::Text, Font::Bold);
        sameLineOrWrap();
        if (link("Back to the outputs"))
            return forgetPixel();
        const std::optional<size_t> step = visitTable(frame, trace, *visits_);
        if (!step)
            return;
        const std::string place = (*visits_)[*step].record.label() + " ";
        const auto group = std::ranges::find_if(
            model.use.inputs, [&](const scenario::InputGroup& inputs) { return inputs.title.starts_with(place); });
        if (group != model.use.inputs.end())
            place_.inputGroup = group - model.use.inputs.begin();
    }

    std::string pipeline_;
    std::vector<std::string> comparisons_ = {""};
    std::vector<std::string> devices_;
    size_t device_ = 0;
    bool hasAskedForDevices_ = false;
    uint64_t version_ = 0;

    Place place_;
    ImageChoice choice_ = ImageChoice::All;
    ImageLook look_;
    MipCache mips_;
    TileKey tileKey_;
    std::vector<ImageTile> tiles_;
    uint64_t pixelTurn_ = 0;
    std::optional<std::vector<run::RecordVisit>> visits_;
    std::optional<DebugStart> offer_;  ///< for what was last clicked
    ScenarioEditor editor_;
};

}  // namespace

std::unique_ptr<View> makeRunView() {
    return std::make_unique<RunView>();
}

}  // namespace dxlens::ui
