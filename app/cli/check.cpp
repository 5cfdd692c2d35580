#include "core/pipeline/check.h"

#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "app/cli/progress_meter.h"
#include "core/dxil/stages.h"
#include "core/pipeline/rules.h"
#include "core/project/describe.h"
#include "core/project/folder.h"
#include "core/project/manifest.h"
#include "core/report/findings.h"
#include "core/report/sarif.h"
#include "core/viewid/storage.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace dxlens::cli {
namespace {

using project::Description;

class CheckCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", given_.files,
                    "The stages, libraries and root signature of one pipeline, in any order; a scenario; or a "
                    "project's folders");
        options.add("--manifest", manifest_, "Check all the pipelines that this file lists");
        options.add("--views", views_, "The number of view instances, 1 to 4; as in D3D12, 0 means 1");
        options.add("--stream", given_.settings.rasterizedStream,
                    "The geometry shader's rasterized stream (default: the one that fits the pixel shader)");
        addLibraryOptions(options, given_.applicationFiles);
        options.add("--silence", silenced_, "Leave out the findings of a rule; may be repeated");
        options.flag("--json", asJson_, "Print the findings as JSON");
        options.flag("--sarif", asSarif_, "Print the findings as SARIF 2.1.0");
        options.flag("--list-rules", listsRules_, "List every rule and stop");
        options.footer("Exit status: 0 without errors, 1 with errors, 2 if a file cannot be used.\n"
                       "What could not be judged is listed as not checked, and does not change the status.\n"
                       "Examples:\n"
                       "  dxlens check scene.vs.dxil scene.ps.dxil scene.rts --views 2\n"
                       "  dxlens check --manifest pipelines.json --sarif > findings.sarif");
    }

    Expected<ExitStatus> run() override {
        if (listsRules_) {
            if (!given_.files.empty() || !manifest_.empty() || describesPipeline() || !silenced_.empty() || asJson_ ||
                asSarif_)
                return failure("--list-rules takes no file and no other option");
            print(report::rulesText());
            return ExitStatus::Fine;
        }
        DXLENS_TRY(checkUsage());
        Expected<std::vector<Description>> pipelines =
            manifest_.empty() ? givenPipeline() : project::readManifest(manifest_);
        if (!pipelines) {
            reportBadFile(manifest_.empty() ? given_.files.front() : manifest_, pipelines.takeError(), asJson_);
            return ExitStatus::Unusable;
        }
        if (pipelines->empty() && !manifest_.empty())
            return failure("{}: lists no pipeline, so nothing was checked; add some to \"pipelines\"", manifest_);
        for (Description& files : *pipelines)
            llvm::append_range(files.settings.silencedRules, silenced_);
        std::optional<ProgressMeter> line("Checking pipelines");
        const project::BatchResult result = project::checkFiles(*pipelines, &line->progress);
        line.reset();
        if (result.badFiles.empty())
            DXLENS_TRY(requireEffect(result.stages));
        return show(result);
    }

private:
    bool describesPipeline() const {
        return views_ || given_.settings.rasterizedStream || !given_.applicationFiles.empty();
    }

    Error requireEffect(const std::set<dxil::Stage>& stages) const {
        using dxil::Stage;
        if (views_ && llvm::none_of(stages, dxil::isGraphics))
            return failure("--views has no effect without a graphics stage; leave it out");
        if (given_.settings.rasterizedStream && !(stages.contains(Stage::Geometry) && stages.contains(Stage::Pixel)))
            return failure("--stream has no effect without a geometry and a pixel shader; leave it out");
        if (!given_.applicationFiles.localRootSignatureFile.empty() && llvm::none_of(stages, dxil::isRayTracing))
            return failure("--local-root-signature has no effect without a ray-tracing shader; leave it out");
        return refuseIdleLibraryOptions(given_.applicationFiles, stages.contains(Stage::Library));
    }

    Error checkUsage() const {
        if (manifest_.empty() == given_.files.empty())
            return failure("check takes either the files of one pipeline or --manifest FILE");
        if (asJson_ && asSarif_)
            return failure("choose one of --json and --sarif");
        if (!manifest_.empty() && describesPipeline())
            return failure("with --manifest, give views, streams and subobjects for each pipeline in the manifest");
        if (views_ > viewid::kMaxViews)
            return failure("--views {}: D3D12 draws 1 to {} views at once", *views_, viewid::kMaxViews);
        if (given_.settings.rasterizedStream >= dxil::kMaxStreams)
            return failure("--stream {}: a geometry shader has streams 0 to {}", *given_.settings.rasterizedStream,
                           dxil::kMaxStreams - 1);
        for (const std::string& rule : silenced_)
            DXLENS_TRY(within("--silence", pipeline::requireRule(rule)));
        return Error::success();
    }

    Expected<std::vector<Description>> givenPipeline() const {
        DXLENS_ASSIGN(Description files, project::describeFiles(given_.files));
        if (files.isScenario && views_)
            return failure("{}: a scenario has its own number of views; leave --views out", files.files.front());
        files.applicationFiles = given_.applicationFiles;
        files.settings = given_.settings;
        files.settings.views = views_.value_or(1);
        // A state object describes one pipeline, whatever its libraries are.
        project::Store store;
        if (llvm::none_of(given_.files, [](const std::string& path) { return llvm::sys::fs::is_directory(path); }) ||
            !given_.applicationFiles.stateObjectFile.empty() || project::holdsOnePipeline(files.files, store))
            return std::vector{std::move(files)};
        return pipelinesOfProject(std::move(files), store);
    }

    /// A root signature that is named beside the folders applies to the whole project.
    std::vector<Description> pipelinesOfProject(Description all, project::Store& store) const {
        std::vector<std::string> roots;
        for (const std::string& path : given_.files)
            if (!llvm::sys::fs::is_directory(path) && store.file(path)->isRootSignature())
                roots.push_back(path);
        std::erase_if(all.files, [&](const std::string& path) { return llvm::is_contained(roots, path); });
        ProgressMeter line("Reading files");
        std::vector<Description> pipelines = pipelinesToCheck(surveyFiles(all.files, store, line.progress), roots);
        for (Description& each : pipelines) {
            each.applicationFiles = all.applicationFiles;
            each.settings.views = all.settings.views;
            each.settings.rasterizedStream = all.settings.rasterizedStream;
        }
        return pipelines;
    }

    ExitStatus show(const project::BatchResult& result) const {
        for (const project::BadFile& file : result.badFiles)
            reportBadFile(file.path, failureFromText(file.error), asJson_);
        if (asSarif_)
            print(report::findingsSarif(result));
        else if (result.checkedFileCount > 0 || result.badFiles.empty())
            print(asJson_ ? report::findingsJson(result) : report::findingsText(result));
        if (!result.badFiles.empty())
            return ExitStatus::Unusable;
        return result.count(Severity::Error) > 0 ? ExitStatus::Finding : ExitStatus::Fine;
    }

    Description given_;
    std::string manifest_;
    std::optional<uint32_t> views_;
    std::vector<std::string> silenced_;
    bool asJson_ = false;
    bool asSarif_ = false;
    bool listsRules_ = false;
};

}  // namespace

std::unique_ptr<Command> makeCheckCommand() {
    return std::make_unique<CheckCommand>();
}

}  // namespace dxlens::cli
