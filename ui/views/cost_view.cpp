#include "core/chips/chips.h"
#include "core/chips/figures.h"
#include "core/run/runner.h"
#include "ui/views/cost/folder_pane.h"
#include "ui/views/cost/panes.h"
#include "ui/views/cost/pictures.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <llvm/ADT/Hashing.h>

namespace dxlens::ui {
namespace {

class CostView final : public ModelView<cost_view::Model, cost_view::Options> {
public:
    CostView() : ModelView(cost_view::buildModel) {}

    bool appliesTo(const Scene& scene) const override {
        return scene.shader().form == dxil::Form::Bitcode || scene.shader().form == dxil::Form::Listing;
    }

    void enter(const Scene& scene) override {
        function_ = scene.shader().isLibrary() && scene.entry() ? scene.entry()->name : "";
        registers_.reset();
    }

private:
    using Model = cost_view::Model;
    enum class Pane : uint8_t { Code, Figures, Occupancy, Gpus, Assembly, Folder };

    void draw(const Model& model, const Frame& frame) override {
        summary(cost_view::summaryOf(model));
        drawToolbar(frame);
        if (const std::vector<std::string>& absent = model.now().code.absentFunctions; !absent.empty())
            banner(text("Not counted, as another library defines them: {}.", listed(absent)), Role::Warning);
        if ((pane_ == Pane::Gpus || pane_ == Pane::Assembly) && model.now().gpus.empty())
            return emptyState(options.gpus.empty() ? "Choose a GPU above" : "Compiling",
                              "Its Vulkan driver compiles the shader and tells its registers, occupancy, spills and "
                              "assembly. The GPU need not be in this machine.");
        switch (pane_) {
        case Pane::Code: return drawCodePane(model, frame);
        case Pane::Figures:
            return cost_view::drawFigures(model, frame, ImGui::GetContentRegionAvail().y / px(1), places_);
        case Pane::Occupancy: return drawOccupancy(model, frame);
        case Pane::Gpus:
            drawStairsLegend();
            canvas(frame, "gpus", [&](Size room) { return cost_view::layOutGpus(model, room.width); });
            return;
        case Pane::Assembly: return assembly_.draw(model, frame);
        case Pane::Folder: return folder_.draw(frame, options.gpus.empty() ? "" : options.gpus.front());
        }
    }

    static void drawStairsLegend() {
        legend({{Role::Accent, "what its registers allow"}, {Role::Success, "the next step up"}});
    }

    void drawOccupancy(const Model& model, const Frame& frame) {
        using chips::kMostRegisters;
        uint32_t registers =
            registers_.value_or(std::clamp(model.now().code.totals.peakLive.perLane, 1U, kMostRegisters));
        if (stepper("Registers", registers, 1, kMostRegisters))
            registers_ = registers;
        sameLineOrWrap();
        segmented("Lanes", isWide_, {"32", "64"});
        paragraph("What a number of registers allows. It starts at the most values that are live for each lane, which "
                  "is an estimate: for a driver's own count, choose a GPU.",
                  Role::DimText);
        drawStairsLegend();
        canvas(frame, "occupancy",
               [&](Size room) { return cost_view::layOutOccupancy(registers, isWide_ ? 64 : 32, room.width); },
               {.revision = llvm::hash_combine(registers, isWide_)});
    }

    void drawToolbar(const Frame& frame) {
        segmented("Show\t", pane_, {"Code", "Figures", "Occupancy", "GPUs", "Assembly", "Folder"});
        drawGpuToggle("AMD", "amd");
        drawGpuToggle("Intel", "intel");
        for (const std::string& gpu : std::vector(options.gpus))
            if (gpu != "amd" && gpu != "intel")
                drawGpuToggle(gpu, gpu);
        if (pane_ != Pane::Code && pane_ != Pane::Occupancy)
            drawGpuList(frame);
        if (frame.scene.baseline().shader && !frame.scene.patches.empty()) {
            sameLineOrWrap();
            toggle("Against the other build", options.comparesWithBaseline);
        }
    }

    void drawGpuToggle(std::string_view caption, const std::string& gpu) {
        sameLineOrWrap();
        if (bool isOn = llvm::is_contained(options.gpus, gpu); toggle(caption, isOn))
            chooseGpu(gpu, isOn);
        tooltip(cost_view::captionOf(gpu));
    }

    void drawGpuList(const Frame& frame) {
        if (pane_ == Pane::Gpus && !std::exchange(hasAskedForDevices_, true))
            frame.request(RunJob{"Listing the devices", [this]() -> Expected<RunJob::Finish> {
                                     // Without any, the chips are still there to choose.
                                     auto found = llvm::expectedToOptional(run::listDevicesInChild());
                                     return [this, found] { devices_ = found.value_or(devices_); };
                                 }});
        std::vector<std::string> gpus;
        for (const chips::Chip& chip : chips::knownChips())
            gpus.emplace_back(chip.name);
        for (const run::DeviceSummary& device : devices_)
            if (device.kind != "software")
                gpus.push_back(device.name);
        std::vector<std::string> captions = {"Add a GPU"};
        for (const std::string& gpu : gpus)
            captions.push_back(cost_view::captionOf(gpu));
        sameLineOrWrap();
        if (size_t chosen = 0; dropdown("Other GPUs\t", chosen, captions) && chosen > 0)
            chooseGpu(gpus[chosen - 1], true);
    }

    void chooseGpu(const std::string& gpu, bool isOn) {
        std::erase(options.gpus, gpu);
        if (isOn)
            options.gpus.push_back(gpu);
        if (isOn && (pane_ == Pane::Code || pane_ == Pane::Occupancy))
            pane_ = Pane::Gpus;
    }

    void drawCodePane(const Model& model, const Frame& frame) {
        const cost::ShaderCost& code = model.now().code;
        if (code.functions.size() > 1) {
            std::vector<std::string> names;
            for (const cost::FunctionCost& function : code.functions)
                names.push_back(function.name);
            size_t chosen =
                llvm::find(names, llvm::is_contained(names, function_) ? function_ : code.busiestFunction()->name) -
                names.begin();
            sameLineOrWrap();
            dropdown("Function\t", chosen, names);
            function_ = names[chosen];
        }
        legend(cost_view::kindLegend(model));
        canvas(frame, "code", [&](Size room) { return cost_view::layOutCode(model, function_, room.width); },
               {.height = CanvasOptions::kFitPicture, .revision = llvm::hash_value(function_)});
        if (!model.now().lines.lines.empty())
            return source_.draw(model, frame);
        paragraph("For the cost of each HLSL line, compile with -Zi -Qembed_debug, or keep the PDB beside the shader.",
                  Role::DimText);
        places_.draw(model, frame);
    }

    void drawDetails(const Model& /*model*/, const Frame& frame) override { folder_.drawDetails(frame); }

    Pane pane_ = Pane::Code;
    std::string function_;               ///< whose live values are drawn; empty for the busiest
    std::optional<uint32_t> registers_;  ///< once the user has set them
    bool isWide_ = false;
    bool hasAskedForDevices_ = false;
    std::vector<run::DeviceSummary> devices_;
    cost_view::SourcePane source_;
    cost_view::PlacesPane places_;
    cost_view::AssemblyPane assembly_;
    cost_view::FolderPane folder_;
};

}  // namespace

std::unique_ptr<View> makeCostView() {
    return std::make_unique<CostView>();
}

}  // namespace dxlens::ui
