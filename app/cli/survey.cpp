#include "core/report/survey.h"

#include "app/cli/commands.h"
#include "app/cli/progress_meter.h"
#include "core/project/describe.h"
#include "core/project/folder.h"
#include "core/project/manifest.h"
#include "core/support/files.h"
#include "core/support/paths.h"

#include <llvm/Support/FileSystem.h>

namespace dxlens::cli {
namespace {

class SurveyCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", paths_, "Shaders, or folders to search for them", Options::kRequired);
        options.flag("--json", asJson_, "Print one JSON object, with every file by name");
        options.add("--write-manifest", manifest_,
                    "Start a manifest in this new file, from the pipelines that the names and links suggest");
    }

    Expected<ExitStatus> run() override {
        if (!manifest_.empty() && llvm::sys::fs::exists(manifest_))
            return failure("{}: exists; choose another name, or delete it", manifest_);
        DXLENS_ASSIGN(const project::Description described, project::describeFiles(paths_));
        project::Store store;
        std::optional<ProgressMeter> line("Reading files");
        const project::Survey survey = surveyFiles(described.files, store, line->progress);
        line.reset();
        ExitStatus status = ExitStatus::Fine;
        for (const project::Survey::File& file : survey.files) {
            if (file.error.empty())
                continue;
            reportBadFile(file.path, failureFromText(file.error), asJson_);
            status = ExitStatus::Unusable;
        }
        if (asJson_)
            report::writeSurveyJson(survey, print);
        else if (!survey.shaders.empty() || status == ExitStatus::Fine)
            print(report::surveyText(survey));
        if (!manifest_.empty())
            DXLENS_TRY(writeFile(
                manifest_, asBytes(project::writeManifest(project::draftPipelines(survey), folderOf(manifest_)))));
        return status;
    }

private:
    std::vector<std::string> paths_;
    std::string manifest_;
    bool asJson_ = false;
};

}  // namespace

std::unique_ptr<Command> makeSurveyCommand() {
    return std::make_unique<SurveyCommand>();
}

}  // namespace dxlens::cli
