#include "core/report/run.h"
#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "core/chips/compile.h"
#include "core/report/compiled.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/support/files.h"

#include "app/cli/progress_meter.h"
#include "app/cli/scenario_input.h"
#include "core/devices/reference.h"
#include "core/image/png.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

Expected<scenario::Extent> parseRay(const std::string& spelling) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(spelling).split(parts, ',');
    scenario::Extent ray = {0, 0, 0};
    for (size_t axis = 0; axis < parts.size(); ++axis) {
        if (axis >= ray.size() || parts[axis].trim().getAsInteger(10, ray[axis]))
            return failure("--ray takes X,Y or X,Y,Z, not '{}'", spelling);
    }
    return ray;
}

/// The layers stand side by side.
Error writeMainImage(const run::RunResult& result, const std::string& path) {
    const run::Output* output = result.mainImage();
    if (!output)
        return failure("{}: the run wrote no texture or colour target to save", path);
    const run::ImageSize& size = *output->image;
    const size_t rowBytes = size_t{4} * size.width;
    ByteBuffer pixels(rowBytes * size.layers * size.height);
    for (uint32_t layer = 0; layer < size.layers; ++layer) {
        const ByteBuffer part = toPixels(*output, layer);
        for (size_t row = 0; row < size.height; ++row)
            std::memcpy(&pixels[(row * size.layers + layer) * rowBytes], &part[row * rowBytes], rowBytes);
    }
    return image::writePng(path, size.width * size.layers, size.height, pixels);
}

class RunCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", files_, "A scenario (*.run.json), or the shaders of a pipeline to generate one for",
                    Options::kRequired);
        options.add("--patch", request_.passes, "Patch the shaders first, with passes as for `dxlens patch`");
        options.flag("--compare", compares_, "Run the original too, and report the first value that differs");
        options.flag("--json", asJson_, "Print the results as JSON");
        options.add("--png", pngPath_, "Save the first colour target or written texture, with its views side by side");
        options.add("--save", savePath_, "Save the scenario, such as a generated one, to edit it");
        options.add("--device", request_.device,
                    "A number or part of a name from `dxlens devices`; cpu is the reference device");
        options.add("--wave", request_.waveSize, "Run on the reference device with waves of 4 to 128 lanes");
        options.flag("--sanitize", request_.sanitizes,
                     "Run on the reference device, and report NaNs, races and other faults");
        options.flag("--reference", crossChecks_, "Run on Vulkan and on the reference device, and compare them");
        options.addSeveral("--against", otherFiles_,
                           "Run again with these shaders in place of those of their stages, and compare");
        options.add("--timeout", request_.timeLimitSeconds,
                    text("Stop a run after this many seconds ({})", run::kDefaultTimeLimitSeconds));
        options.add("--ray", ray_, "List the records that run for the DispatchRaysIndex X,Y");
        options.flag("--validate", request_.validates, "Run under Vulkan's validation layer, and fail on any message");
        options.flag("--compile-only", compilesOnly_,
                     "Build the pipeline and run nothing; --device may then name a chip, such as navi31 or b580");
        options.flag("--assembly", wantsAssembly_, "With --compile-only, print the driver's assembly too");
        addLibraryOptions(options, library_);
        options.footer("Examples:\n"
                       "  dxlens run terrain_quads.run.json --patch urb --compare --png terrain.png\n"
                       "  dxlens run lit.vs.dxil lit.ps.dxil --save lit.run.json");
    }

    Expected<ExitStatus> run() override {
        if (compares_ && request_.passes.empty())
            return failure("--compare needs --patch, to have something to compare the original with");
        if (wantsAssembly_ && !compilesOnly_)
            return failure("--assembly needs --compile-only");
        if (compilesOnly_ && (compares_ || !pngPath_.empty() || !ray_.empty()))
            return failure("--compile-only runs nothing, so leave out --compare, --png and --ray");
        DXLENS_TRY(checkDeviceOptions());
        if (request_.timeLimitSeconds == 0)
            return failure("--timeout must be at least 1 second");
        Expected<ExitStatus> status = loadAndRun();
        if (status || !asJson_)
            return status;
        reportBadFile(files_.front(), status.takeError(), asJson_);
        return ExitStatus::Unusable;
    }

private:
    Error checkDeviceOptions() {
        DXLENS_TRY(checkWaveSize(request_.waveSize));
        if (size_t number = 0;
            llvm::to_integer(request_.device, number, 10) && number + 1 == devices::listDevices().size())
            request_.device = run::kReferenceDevice;
        if (!otherFiles_.empty() && (!request_.passes.empty() || compilesOnly_))
            return failure("--against compares two builds as they are, so leave out --patch and --compile-only");
        if (crossChecks_ && compilesOnly_)
            return failure("--compile-only runs nothing, so leave out --reference");
        if (!devices::asksForReference(request_))
            return Error::success();
        if (!request_.device.empty() && !equalsIgnoringCase(request_.device, run::kReferenceDevice))
            return failure("--sanitize and --wave run on the reference device, so leave out --device {}",
                           request_.device);
        if (crossChecks_ || compilesOnly_ || request_.validates)
            return failure("{} needs a Vulkan device, so leave out --device cpu, --wave and --sanitize",
                           crossChecks_    ? "--reference"
                           : compilesOnly_ ? "--compile-only"
                                           : "--validate");
        return Error::success();
    }

    Error checkLibraryOptions() const {
        if (std::holds_alternative<scenario::Trace>(scenario_.work) || library_.empty())
            return Error::success();
        return failure("{} has no effect, because {} traces no rays; leave it out",
                       library_.stateObjectFile.empty() ? "--local-root-signature" : "--state-object", files_.front());
    }

    Error checkOutputs() const {
        std::vector<std::string> inputs = {library_.stateObjectFile, library_.localRootSignatureFile};
        llvm::append_range(inputs, files_);
        llvm::append_range(inputs, otherFiles_);
        llvm::append_range(inputs, scenario_.shaders);
        DXLENS_TRY(refuseToOverwrite(pngPath_, FileKind::Png, inputs));
        return refuseInputAsOutput(savePath_, inputs);
    }

    Error chooseRay() {
        const auto* trace = std::get_if<scenario::Trace>(&scenario_.work);
        DXLENS_ASSIGN(const scenario::Extent ray, parseRay(ray_));
        if (!trace || !std::ranges::equal(ray, trace->size, std::less()))
            return failure("{}: it launches no ray {}", files_.front(), ray_);
        request_.loggedRay = ray;
        return Error::success();
    }

    /// `shaders` become those of the last run.
    Expected<run::RunReport> runAndCompare(const run::RunRequest& request,
                                           std::vector<dxil::ShaderPtr>& shaders) const {
        if (!compares_ && otherFiles_.empty())
            return devices::runAndJudge(request, scenario_, shaders);
        DXLENS_ASSIGN(shaders, withOtherBuild(shaders_, otherFiles_));
        Expected<run::RunResult> before = devices::runOnce(request.unpatched(), scenario_, shaders_);
        if (!before)
            return compares_ ? before.takeError() : within("with the old shaders", before.takeError());
        const run::RunResult& original = *before;
        return compares_ ? devices::runAndJudge(request, scenario_, shaders, &original)
                         : devices::runAgainst(request, scenario_, shaders_, original, shaders);
    }

    Expected<run::RunReport> runOnDevice() const {
        ProgressMeter meter;
        run::RunRequest request = request_;
        request.progress = &meter.progress;
        // Falling back would compare the reference device with itself.
        if (crossChecks_ && request.device.empty())
            request.device = "0";
        std::vector<dxil::ShaderPtr> shaders = shaders_;
        DXLENS_ASSIGN(run::RunReport report, runAndCompare(request, shaders));
        if (crossChecks_) {
            DXLENS_ASSIGN(const run::Program program, devices::prepare(request, scenario_, shaders));
            DXLENS_ASSIGN(const std::vector<run::DeviceSummary> all, run::listDevicesInChild());
            const auto device = std::ranges::find(all, report.result.device, &run::DeviceSummary::name);
            DXLENS_ASSIGN(report.crossCheck, within("on the reference device",
                                                    devices::crossCheck(program, request, report.result,
                                                                        device == all.end() ? 0 : device->waveSize)));
        }
        if (!pngPath_.empty())
            DXLENS_TRY(writeMainImage(report.result, pngPath_));
        return report;
    }

    Expected<ExitStatus> compile() const {
        const chips::CompileRequest request{.gpu = request_.device,
                                            .passes = request_.passes,
                                            .wantsAssembly = wantsAssembly_,
                                            .validates = request_.validates,
                                            .timeLimitSeconds = request_.timeLimitSeconds};
        DXLENS_ASSIGN(const chips::Compiled compiled,
                      within(files_.front(), chips::compileScenario(request, scenario_, shaders_)));
        print(asJson_ ? toLine(report::compiledJson(compiled)) : report::compiledText(compiled));
        return ExitStatus::Fine;
    }

    Expected<ExitStatus> loadAndRun() {
        DXLENS_ASSIGN(ScenarioInput input, loadScenarioInput(files_, library_, request_.passes));
        scenario_ = std::move(input.scenario);
        shaders_ = std::move(input.shaders);
        DXLENS_TRY(checkLibraryOptions());
        DXLENS_TRY(checkOutputs());
        if (!ray_.empty())
            DXLENS_TRY(chooseRay());
        if (!savePath_.empty())
            DXLENS_TRY(scenario::saveScenario(scenario_, savePath_));
        if (llvm::sys::fs::equivalent(savePath_, pngPath_))
            return failure("{}: the picture would replace the saved scenario; give --png another name", savePath_);
        if (compilesOnly_)
            return compile();
        DXLENS_ASSIGN(const run::RunReport outcome, within(files_.front(), runOnDevice()));
        print(asJson_ ? toLine(report::runJson(outcome, scenario_)) : report::runText(outcome, scenario_));
        return outcome.passed() ? ExitStatus::Fine : ExitStatus::Finding;
    }

    std::vector<std::string> files_;
    run::RunRequest request_;
    bool compares_ = false;
    bool compilesOnly_ = false;
    bool wantsAssembly_ = false;
    bool asJson_ = false;
    bool crossChecks_ = false;
    std::vector<std::string> otherFiles_;
    std::string pngPath_;
    std::string savePath_;
    std::string ray_;
    project::ApplicationFiles library_;

    scenario::Scenario scenario_;
    std::vector<dxil::ShaderPtr> shaders_;
};

}  // namespace

std::unique_ptr<Command> makeRunCommand() {
    return std::make_unique<RunCommand>();
}

}  // namespace dxlens::cli
