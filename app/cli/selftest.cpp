#include "core/report/selftest.h"
#include "app/cli/commands.h"
#include "core/report/run.h"
#include "core/scenario/file.h"
#include "core/support/assets.h"

#include <algorithm>
#include <cstdio>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

/// A folder stands for the scenarios that are directly in it.
Expected<std::vector<std::string>> scenariosAt(const std::string& path) {
    if (!llvm::sys::fs::exists(path))
        return failure("{}: there is no such file or folder", path);
    if (!llvm::sys::fs::is_directory(path))
        return std::vector{path};
    std::vector<std::string> files;
    std::error_code error;
    for (llvm::sys::fs::directory_iterator item(path, error), end; !error && item != end; item.increment(error)) {
        if (llvm::StringRef(item->path()).ends_with_insensitive(scenario::kFileSuffix))
            files.push_back(item->path());
    }
    if (error)
        return failure("{}: {}", path, error.message());
    if (files.empty())
        return failure("{}: no scenario (*{}) is in there; name another folder", path, scenario::kFileSuffix);
    std::ranges::sort(files);
    return files;
}

class SelfTestCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", paths_, "Scenarios, or folders of them; without any, the bundled ones");
        options.add("--device", request_.device, "A number or part of a name from `dxlens devices`");
        options.add("--timeout", request_.timeLimitSeconds,
                    text("Stop each run after this many seconds ({})", run::kDefaultTimeLimitSeconds));
        options.flag("--json", asJson_, "Print the results as JSON");
        options.footer("The table is Markdown, to paste into a bug report. Nothing is sent anywhere.");
    }

    Expected<ExitStatus> run() override {
        if (request_.timeLimitSeconds == 0)
            return failure("--timeout must be at least 1 second");
        std::vector<std::string> files;
        for (const std::string& path : paths_.empty() ? std::vector{assetPath("examples")} : paths_) {
            DXLENS_ASSIGN(const std::vector<std::string> found, scenariosAt(path));
            files.insert(files.end(), found.begin(), found.end());
        }
        DXLENS_ASSIGN(const std::vector<run::DeviceSummary> devices, run::listDevicesInChild());
        for (size_t number = 0; number < devices.size(); ++number) {
            if (run::isChosenDevice(request_.device, number, devices[number].name))
                return tryDevice(devices[number], number, files);
        }
        if (request_.device.empty())
            return failure("no Vulkan 1.3 device was found; install a GPU driver");
        return failure("no device matches '{}'; `dxlens devices` lists them", request_.device);
    }

private:
    void show(std::string_view part) const {
        print(asJson_ ? "" : part);
        std::fflush(stdout);
    }

    ExitStatus tryDevice(const run::DeviceSummary& device, size_t number, std::span<const std::string> files) {
        const std::string build = text("dxlens {} for {}", programVersion(), std::string_view(LLVM_HOST_TRIPLE));
        request_.device = std::to_string(number);
        show(report::selfTestHeading(build, device));
        std::vector<run::Trial> trials;
        for (const std::string& file : files) {
            for (run::Trial& trial : tryScenario(file, request_, device))
                show(report::selfTestRow(trials.emplace_back(std::move(trial))));
        }
        print(asJson_ ? toLine(report::selfTestJson(build, report::deviceJson(device, number), trials))
                      : report::selfTestEnding(trials));
        const auto count = [&](run::TrialOutcome outcome) {
            return std::ranges::count(trials, outcome, &run::Trial::outcome);
        };
        const bool isFine = count(run::TrialOutcome::Passed) > 0 && count(run::TrialOutcome::Failed) == 0 &&
                            count(run::TrialOutcome::Unproved) == 0;
        return isFine ? ExitStatus::Fine : ExitStatus::Finding;
    }

    std::vector<std::string> paths_;
    run::RunRequest request_;
    bool asJson_ = false;
};

}  // namespace

std::unique_ptr<Command> makeSelfTestCommand() {
    return std::make_unique<SelfTestCommand>();
}

}  // namespace dxlens::cli
