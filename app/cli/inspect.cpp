#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "core/input/input.h"
#include "core/project/describe.h"
#include "core/report/inspection.h"
#include "core/support/parallel.h"

#include <atomic>
#include <llvm/ADT/StringExtras.h>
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
        if (Expected<raytracing::ApplicationState> state = inputs_.load())
            application_ = std::move(*state);
        else
            inputsProblem_ = messageOf(state.takeError());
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
        DXLENS_ASSIGN(const input::InputFile file, input::loadFile(path));
        if (!inputsProblem_.empty())
            return failureFromText(inputsProblem_);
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
                DXLENS_ASSIGN(const Json json, report::inspectionJson(*shader, application_));
                output += toLine(json);
            } else {
                DXLENS_ASSIGN(const std::string readable, report::inspectionText(*shader, application_));
                output += (output.empty() ? "" : "\n") + readable;
            }
        }
        return file.problems.empty() ? Error::success() : failureFromText(llvm::join(file.problems, "\n"));
    }

    std::vector<std::string> paths_;
    bool asJson_ = false;
    project::ApplicationFiles inputs_;
    raytracing::ApplicationState application_;
    std::atomic<bool> hasSeenLibrary_ = false;
    std::string inputsProblem_;  ///< why `inputs_` cannot be read; it is reported for each file
};

}  // namespace

std::unique_ptr<Command> makeInspectCommand() {
    return std::make_unique<InspectCommand>();
}

}  // namespace dxlens::cli
