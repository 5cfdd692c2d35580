#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "core/project/describe.h"
#include "core/project/resolve.h"
#include "core/report/inspection.h"
#include "core/support/parallel.h"

#include <atomic>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

class InspectCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", paths_, "Shaders, root signatures, or folders to search for them", Options::kRequired);
        options.flag("--json", asJson_, "Print one JSON object for each shader, one on a line");
        addLibraryOptions(options, inputs_);
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const project::Description described, project::describeFiles(paths_));
        const std::vector<std::string>& files = described.files;
        // Only a library's report reads these files, but a misspelt name must not pass unnoticed.
        application_ = project::resolve({.applicationFiles = inputs_});
        complainOfEach(application_.remarks);
        ExitStatus status = ExitStatus::Fine;
        // In batches, so that output starts early and a large folder is never all in memory.
        for (size_t first = 0; first < files.size(); first += kBatchFiles) {
            std::vector<Outcome> outcomes(std::min(kBatchFiles, files.size() - first));
            forEachInParallel(outcomes.size(), [&](size_t index) {
                if (Error error = inspect(files[first + index], outcomes[index].report))
                    outcomes[index].error = messageOf(std::move(error));
            });
            for (size_t index = 0; index < outcomes.size(); ++index) {
                const Outcome& outcome = outcomes[index];
                print(!asJson_ && first + index > 0 && !outcome.report.empty() ? "\n" : "");
                print(outcome.report);
                if (!outcome.error.empty()) {
                    reportBadFile(files[first + index], failureFromText(outcome.error), asJson_);
                    status = ExitStatus::Unusable;
                }
            }
        }
        if (status == ExitStatus::Fine)
            DXLENS_TRY(refuseIdleLibraryOptions(inputs_, hasSeenLibrary_));
        return status;
    }

private:
    static constexpr size_t kBatchFiles = 512;

    struct Outcome {
        std::string report;
        std::string error;
    };

    Error inspect(const std::string& path, std::string& output) {
        const project::StoredFilePtr stored = store_.file(path);
        const project::StoredFile& file = *stored;
        if (!file.isRead)
            return failureFromText(file.error);
        DXLENS_TRY(application_.requireApplication());
        const raytracing::ApplicationState& application = application_.settings.application;
        if (file.shaders.empty()) {
            DXLENS_ASSIGN(const rootsig::RootSignature signature,
                          within(path, rootsig::readRootSignature(file.rootSignature)));
            output =
                asJson_ ? toLine(report::inspectionJson(path, signature)) : report::inspectionText(path, signature);
        }
        for (const dxil::ShaderPtr& shader : file.shaders) {
            if (shader->isLibrary())
                hasSeenLibrary_ = true;
            if (asJson_) {
                DXLENS_ASSIGN(const Json json, report::inspectionJson(*shader, application));
                output += toLine(json);
            } else {
                DXLENS_ASSIGN(const std::string readable, report::inspectionText(*shader, application));
                output += (output.empty() ? "" : "\n") + readable;
            }
        }
        return file.error.empty() ? Error::success() : failureFromText(file.error);
    }

    std::vector<std::string> paths_;
    bool asJson_ = false;
    project::ApplicationFiles inputs_;
    project::Resolved application_;  ///< of `inputs_` alone; if they cannot be read, that is reported for each file
    project::Store store_;
    std::atomic<bool> hasSeenLibrary_ = false;
};

}  // namespace

std::unique_ptr<Command> makeInspectCommand() {
    return std::make_unique<InspectCommand>();
}

}  // namespace dxlens::cli
