#include "core/report/cost.h"
#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "core/chips/chips.h"

#include "app/cli/progress_meter.h"
#include <llvm/Support/FileSystem.h>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

namespace dxlens::cli {
namespace {

using measure::Summary;
using LimitOutcome = measure::LimitVerdict::Outcome;

std::string costHelp() {
    std::string help = "Figures:\n";
    for (const measure::Figure& figure : measure::allFigures())
        help += text("{}: {}\n", figure.name, figure.meaning);
    help += "\nChips:\n";
    for (const chips::Chip& chip : chips::knownChips())
        help += text("{}: {}\n", chip.name, chip.description);
    return help + "\nExample: dxlens cost new --before old --gpu amd --sort change:registers --limit instructions=+5%";
}

/// For a log: a line on standard error for each tenth.
class ProgressLog {
public:
    void add(const Progress& progress) {
        const std::scoped_lock lock(mutex_);
        const size_t done = progress.done;
        const size_t tenth = done * 10 / std::max<size_t>(progress.total, 1);
        if (std::exchange(tenth_, tenth) != tenth)
            complain(text("measured {} of {}", done, counted(progress.total, "file")));
    }

private:
    std::mutex mutex_;
    size_t tenth_ = 0;
};

class CostCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", batch_.paths, "Shaders, folders, scenarios or manifests", Options::kRequired);
        options.add("--gpu", gpu_, "Also compile on a Vulkan driver: amd, intel, a chip, or an installed device");
        options.add("--before", batch_.before,
                    "Compare with an earlier build: a file, or a folder with the same names");
        options.add("--patch", batch_.passes, "Compare with the result of these passes, as for `dxlens patch`");
        options.add("--sort", sort_, "FIGURE or change:FIGURE; the worst comes first");
        options.add("--top", top_, "With --sort: print only this many; limits still apply to all");
        options.add("--limit", limitSpellings_,
                    "Exit with 1 past FIGURE=N, or a change of FIGURE=+N or FIGURE=+N%; may be repeated");
        options.flag("--lines", listsLines_, "Report each shader in full, with all its HLSL lines");
        options.flag("--assembly", batch_.request.wantsAssembly, "With --gpu: add the driver's assembly");
        options.flag("--progress", showsProgress_, "Report progress in lines, for a log");
        options.flag("--json", asJson_, "Print one JSON object for each shader, one on a line");
        addLibraryOptions(options, batch_.applicationFiles);
        options.footer(costHelp());
    }

    Expected<ExitStatus> run() override {
        DXLENS_TRY(readOptions());
        const bool isOneFile = batch_.paths.size() == 1 && !llvm::sys::fs::is_directory(batch_.paths.front());
        const bool reportsEach = asJson_ || listsLines_ || batch_.request.wantsAssembly;
        batch_.request.wantsSources = reportsEach || isOneFile;
        const measure::Describe describe = [&](const measure::Measurement& measured, const Summary& summary) {
            return asJson_ ? toLine(jsonOf(measured, summary)) : report::costText(measured, listsLines_);
        };
        std::optional<ProgressMeter> meter;
        Progress logged;
        Progress& progress = showsProgress_ ? logged : meter.emplace("Measuring").progress;
        ProgressLog log;
        DXLENS_ASSIGN(std::vector<Summary> summaries,
                      measure::measureFiles(batch_, progress, batch_.request.wantsSources ? describe : nullptr, [&] {
                          if (showsProgress_)
                              log.add(progress);
                      }));
        meter.reset();
        if (llvm::all_of(summaries, [](const Summary& one) { return one.error.empty(); }))
            DXLENS_TRY(refuseIdleLibraryOptions(
                batch_.applicationFiles,
                llvm::any_of(summaries, [](const Summary& one) { return one.stage == "library"; })));
        if (order_)
            measure::sortBy(*order_, summaries);
        const std::span shown =
            std::span(summaries).first(std::min<size_t>(summaries.size(), top_.value_or(UINT32_MAX)));
        if (reportsEach || (isOneFile && summaries.size() == 1))
            printEach(shown);
        else
            printTable(summaries, shown);
        const ExitStatus problems = reportProblems(summaries);
        return std::max(problems, reportLimits(summaries));
    }

private:
    Error readOptions() {
        if (!gpu_.empty())
            batch_.request.gpus = {gpu_};
        if (batch_.request.wantsAssembly && gpu_.empty())
            return failure("--assembly has no effect without --gpu; add one, such as --gpu amd");
        if (top_ && sort_.empty())
            return failure("--top has no effect without --sort; add one, such as --sort instructions");
        if (listsLines_ && asJson_)
            return failure("--lines has no effect with --json, which always has the lines; leave it out");
        if (!sort_.empty()) {
            DXLENS_ASSIGN(order_, within("--sort", measure::parseOrder(sort_)));
            DXLENS_TRY(requireMeans("--sort " + sort_, order_->figure, order_->isByChange));
        }
        for (const std::string& spelling : limitSpellings_) {
            DXLENS_ASSIGN(const measure::Limit limit, within("--limit", measure::parseLimit(spelling)));
            DXLENS_TRY(requireMeans("--limit " + spelling, limit.figure, limit.kind != measure::Limit::Kind::Value));
            limits_.push_back(limit);
        }
        return Error::success();
    }

    Error requireMeans(const std::string& option, size_t figure, bool isOnChange) const {
        if (measure::allFigures()[figure].needsDriver() && gpu_.empty())
            return failure("{} needs a driver's figures; add one, such as --gpu amd", option);
        if (isOnChange && !batch_.compares())
            return failure("{} needs something to compare with; add --before or --patch", option);
        return Error::success();
    }

    Json jsonOf(const measure::Measurement& measured, const Summary& summary) const {
        Json json = report::costJson(measured);
        if (!summary.pipeline.empty())
            json["pipeline"] = summary.pipeline;
        if (batch_.compares() && !measured.before)
            json["before"] = nullptr;
        for (const measure::Limit& limit : limits_) {
            constexpr const char* kWords[] = {"kept", "broken", "unknown", "new"};
            json["limits"][limit.spelling] = kWords[static_cast<size_t>(measure::judge(limit, summary).outcome)];
        }
        return json;
    }

    void printEach(std::span<const Summary> summaries) const {
        for (const Summary& summary : summaries) {
            if (summary.isRemoved)
                print(asJson_ ? toLine({{"file", summary.path}, {"removed", true}})
                              : text("\n{} was removed\n", summary.path));
            else if (!summary.error.empty() && asJson_)
                reportBadFile(summary.path, failureFromText(summary.error), true);
            else if (summary.error.empty())
                print((asJson_ || &summary == summaries.data() ? "" : "\n") + summary.report);
        }
    }

    void printTable(std::span<const Summary> all, std::span<const Summary> shown) const {
        std::vector<size_t> asked;
        if (order_)
            asked.push_back(order_->figure);
        for (const measure::Limit& limit : limits_)
            asked.push_back(limit.figure);
        print(report::costTable(shown, measure::columnsFor(all, asked), batch_.compares()));
        print(text("\n{}\n", measure::tallyOf(all, batch_.compares(), asked.empty() ? 0 : asked.front())));
        if (const auto compiled = llvm::find_if(all, [](const Summary& one) { return !one.driver.empty(); });
            compiled != all.end())
            print(text("The GPU's figures: {}\n", compiled->driver));
    }

    /// One that many shaders share, such as a missing driver, is told once.
    ExitStatus reportProblems(std::span<const Summary> summaries) const {
        std::map<std::string, std::vector<std::string>> pathsByProblem;
        std::set<std::string> errors;
        std::set<std::string> remarks;
        for (const Summary& summary : summaries) {
            remarks.insert(summary.remarks.begin(), summary.remarks.end());
            if (!summary.gpuProblem.empty())
                pathsByProblem[summary.gpuProblem].push_back(summary.path);
            if (!summary.error.empty() && errors.insert(summary.error).second && (!asJson_ || top_))
                complain(summary.error);
        }
        complainOfEach(remarks);
        for (const auto& [problem, paths] : pathsByProblem)
            complain(text("no figures from a driver for {}{}: {}", paths.front(),
                          paths.size() > 1 ? text(" and {} more", paths.size() - 1) : "", problem));
        return errors.empty() && pathsByProblem.empty() ? ExitStatus::Fine : ExitStatus::Unusable;
    }

    ExitStatus reportLimits(std::span<const Summary> summaries) const {
        ExitStatus status = ExitStatus::Fine;
        for (const measure::Limit& limit : limits_) {
            bool isJudged = false;
            for (const Summary& summary : summaries) {
                if (summary.after.empty())
                    continue;
                const auto [outcome, sentence] = measure::judge(limit, summary);
                isJudged = isJudged || outcome != LimitOutcome::New;
                if (outcome == LimitOutcome::Broken ||
                    (outcome == LimitOutcome::Unknown && summary.gpuProblem.empty())) {
                    complain(text("{}: {}", summary.path, sentence));
                    status =
                        std::max(status, outcome == LimitOutcome::Broken ? ExitStatus::Finding : ExitStatus::Unusable);
                }
            }
            if (!isJudged) {
                complain(text("{} was applied to no shader; check that both builds hold shaders of the same names",
                              limit.spelling));
                status = ExitStatus::Unusable;
            }
        }
        return status;
    }

    measure::Batch batch_;
    std::string gpu_;
    std::string sort_;
    std::optional<uint32_t> top_;
    std::vector<std::string> limitSpellings_;
    bool listsLines_ = false;
    bool showsProgress_ = false;
    bool asJson_ = false;

    std::optional<measure::Order> order_;
    std::vector<measure::Limit> limits_;
};

}  // namespace

std::unique_ptr<Command> makeCostCommand() {
    return std::make_unique<CostCommand>();
}

}  // namespace dxlens::cli
