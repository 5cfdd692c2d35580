#include "core/run/verdict.h"

#include "core/run/side_effects.h"
#include "core/scenario/formats.h"
#include "core/viewid/storage.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::run {
namespace {

class Judge {
public:
    Judge(const RunRequest& request, const scenario::Scenario& scenario, std::span<const dxil::ShaderPtr> shaders,
          const Runner& run)
        : request_(request), scenario_(scenario), shaders_(shaders), originals_(shaders), run_(run),
          report_{.passes = request.passes} {}

    void setOriginals(std::span<const dxil::ShaderPtr> originals) {
        originals_ = originals;
        report_.passes = "the change of shaders";
    }

    Expected<RunReport> judge(const RunResult* original) {
        DXLENS_ASSIGN(report_.steps, patch::parseStepsIfAny(request_.passes));
        if (original)
            report_.original = *original;
        DXLENS_TRY(requirePinnedView());
        DXLENS_TRY(runAndCompare(request_));
        if (!report_.differences.empty())
            DXLENS_TRY(findOtherCauses());
        report_.unmet = checkExpectations(scenario_, report_.result, report_.steps);
        for (const Output& output : report_.result.outputs) {
            if (const size_t count = checkedCount(scenario_, output, report_.steps))
                report_.checked[output.name] = count;
            if (original && isTelling(scenario_, output))
                report_.telling.insert(output.name);
        }
        addFormatCaveats();
        return std::move(report_);
    }

private:
    void addFormatCaveats() {
        for (const dxil::ShaderPtr& shader : shaders_)
            for (std::string& caveat : formatCaveats(scenario_, *shader))
                if (!llvm::is_contained(report_.result.caveats, caveat))
                    report_.result.caveats.push_back(std::move(caveat));
    }

    /// The number of views, where the patch pins one that the shaders can tell from the others; else 0.
    uint32_t viewsUnderPin() const {
        const auto* draw = std::get_if<scenario::Draw>(&scenario_.work);
        const auto readsView = [](const dxil::ShaderPtr& shader) { return shader->has(dxil::ShaderFlag::ViewId); };
        return draw && patch::pinnedView(report_.steps) && std::ranges::any_of(shaders_, readsView) ? draw->views : 0;
    }

    Error requirePinnedView() const {
        const uint32_t views = viewsUnderPin();
        const uint32_t pin = patch::pinnedView(report_.steps).value_or(0);
        const bool isJudged = report_.original || llvm::any_of(scenario_.expectations, [](const auto& item) {
                                  return item.second.checksAnything();
                              });
        // The patch itself refuses a view that cannot exist.
        if (!isJudged || views == 0 || pin < views || pin >= viewid::kMaxViews)
            return Error::success();
        return failure("view={} has nothing to be compared with, because the scenario draws {}; set draw.views to {}",
                       pin, counted(views, "view"), pin + 1);
    }

    Error runAndCompare(const RunRequest& request) {
        Expected<RunResult> result = run_(request, scenario_, shaders_);
        DXLENS_ASSIGN(report_.result, report_.original
                                          ? within(request.passes.empty() ? "with the other shaders"
                                                                          : text("after `{}`", request.passes),
                                                   std::move(result))
                                          : std::move(result));
        if (report_.original)
            report_.differences = compareRuns(scenario_, *report_.original, report_.result, report_.steps);
        return Error::success();
    }

    void setAside(std::string doubt, llvm::function_ref<bool(const std::string&)> isInDoubt) {
        const auto rest = std::ranges::stable_partition(
            report_.differences, [&](const Difference& difference) { return !isInDoubt(difference.output); });
        if (report_.unjudged.empty() && !rest.empty())
            report_.doubt = std::move(doubt);
        llvm::append_range(report_.unjudged, rest);
        report_.differences.erase(rest.begin(), rest.end());
    }

    Error findOtherCauses() {
        const SideEffects effects = sideEffectsOf(shaders_);
        if (effects == SideEffects::None)
            return Error::success();
        DXLENS_TRY(ruleOutOrder(effects));
        if (viewsUnderPin() > 1)
            setAside("the views share their UAVs, and the original also ran the other views",
                     [&](const std::string& name) {
                         return effects == SideEffects::Atomics || scenario_.resources.contains(name);
                     });
        return Error::success();
    }

    Error ruleOutOrder(SideEffects effects) {
        if (report_.result.device == kReferenceDevice)
            return Error::success();
        if (canRunOnOneThread(report_.result.device)) {
            RunRequest ordered = request_;
            ordered.usesOneThread = true;
            DXLENS_ASSIGN(report_.original, run_(ordered.unpatched(), scenario_, originals_));
            DXLENS_TRY(runAndCompare(ordered));
            report_.result.notes.emplace_back("Both runs were made again on one thread, so that atomics and stores "
                                              "come in the same order.");
            return Error::success();
        }
        const std::string cure = "; the device cpu runs them in one order, so compare there";
        if (effects == SideEffects::Atomics) {
            setAside("the results may depend on the order of atomics" + cure, [](const std::string&) { return true; });
            return Error::success();
        }
        DXLENS_ASSIGN(const RunResult again, run_(request_.unpatched(), scenario_, originals_));
        const std::vector<Difference> unsteady = compareRuns(scenario_, *report_.original, again);
        setAside("two runs of the original differ there too, with the order of threads" + cure,
                 [&](const std::string& name) { return std::ranges::count(unsteady, name, &Difference::output) > 0; });
        return Error::success();
    }

    const RunRequest& request_;
    const scenario::Scenario& scenario_;
    std::span<const dxil::ShaderPtr> shaders_;
    std::span<const dxil::ShaderPtr> originals_;
    const Runner& run_;
    RunReport report_;
};

size_t writtenCount(const RunResult& result) {
    size_t count = 0;
    for (const Output& output : result.outputs)
        count += output.isWritten ? output.values.size() : 0;
    return count;
}

/// "8 values are as expected (of 64 written)"; empty if none was checked.
std::string metClause(const RunReport& report) {
    const size_t checked = report.checkedCount();
    const size_t written = writtenCount(report.result);
    return checked == 0 ? ""
                        : text("{} as expected{}", counted(checked, "value is", "values are"),
                               checked < written ? text(" (of {} written)", written) : "");
}

std::string outcomeOf(const RunReport& report, const scenario::Scenario& scenario) {
    if (!report.differences.empty())
        return text("After {} the results differ: {}.", report.passes, report.differences.front().sentence());
    if (!report.unmet.empty())
        return text("The results are not as expected: {}.", report.unmet.front().sentence());
    if (const std::vector<std::string> idle = report.unproved(); !idle.empty() && !report.comparesNothing())
        return text(
            "The comparison does not prove {}, because the patched code of {} never ran; change the scenario so "
            "that it does.",
            report.passes, listed(idle));
    if (!report.unjudged.empty())
        return text("The comparison of {} says nothing about {}: {}.", report.unjudged.front().output, report.passes,
                    report.doubt);
    if (report.comparesNothing())
        return text("{}, so the comparison proves nothing; change the scenario's inputs.",
                    report.isEmpty() ? "Nothing was drawn or written"
                                     : "All that was written is NaN, or within the tolerance of what was there");
    const std::string met = metClause(report);
    if (report.original) {
        const bool isExact =
            llvm::all_of(scenario.expectations, [](const auto& item) { return item.second.tolerance == 0; });
        return text("Before and after {}, the results {} in {}{}{}.", report.passes,
                    scenario.outdatedExpectations.empty() ? "agree" : "are the same",
                    counted(report.comparedCount(), "value"), isExact ? "" : " within the tolerance",
                    met.empty() ? "" : ", and " + met);
    }
    if (!met.empty())
        return met + (report.isEmpty() ? ", but nothing was drawn or written." : ".");
    if (report.isEmpty())
        return "Nothing was drawn or written; change the scenario's inputs.";
    return text("The run gave {}{}.", counted(writtenCount(report.result), "value"),
                report.crossCheck ? "" : ", and none was checked");
}

std::string sentenceOn(const std::vector<Fault>& faults) {
    if (faults.empty())
        return "The sanitizer found no fault.";
    const Fault& first = faults.front();
    return text("The sanitizer found {}, {} {}.", counted(faults.size(), "fault"),
                faults.size() == 1 ? "at" : "the first at", first.place());
}

std::string sentenceOn(const CrossCheck& check) {
    if (!check.differences.empty())
        return text("The device differs from the reference device: {}. {}", check.differences.front().sentence(),
                    check.suspect);
    if (check.compared == 0)
        return "There was nothing to compare with the reference device.";
    std::string sentence =
        text("It agrees with the reference device in {}", counted(check.compared - check.unsteady, "value"));
    if (check.rounded > 0)
        sentence += text(", {} of them within the rounding that D3D allows", check.rounded);
    if (check.unsteady > 0)
        sentence +=
            text("; {} more differ, and were not judged, since that rounding alone makes as many jump", check.unsteady);
    return sentence + ".";
}

/// Sentences on what the outcome does not cover.
std::vector<std::string> gapsOf(const RunReport& report, const scenario::Scenario& scenario) {
    std::vector<std::string> outdated;
    for (const auto& [name, expectation] : scenario.outdatedExpectations)
        if (!scenario.expectations.contains(name))
            outdated.push_back(name);
    std::vector<std::string> hollow;
    std::vector<std::string> blank;
    std::vector<std::string> pinned;
    for (const Output& output : report.result.outputs) {
        if (skipsExpectedViews(scenario, output, report.steps))
            pinned.push_back(output.name);
        else if (!report.original && !report.checked.empty() && scenario.expectations.contains(output.name) &&
                 !report.checked.contains(output.name))
            hollow.push_back(output.name);
        if (report.original && report.passed() && output.isWritten && !report.telling.contains(output.name))
            blank.push_back(output.name);
    }
    std::vector<std::string> gaps;
    if (report.original && report.passed() && report.result.edits && !report.result.edits->empty()) {
        const size_t count = report.result.edits->size();
        const auto ran = static_cast<size_t>(std::ranges::count(*report.result.edits, true, &PatchedPlace::hasRun));
        gaps.push_back(ran == count ? text("Every edit of the patch ran.")
                                    : text("Of the patch's {} edits, {} ran; the others are not proved.", count, ran));
    }
    if (!outdated.empty())
        gaps.push_back(text("The inputs were edited, so the expected values of {} are not checked.", listed(outdated)));
    if (!pinned.empty())
        gaps.push_back(text("Every view shows view {}, so what is expected of the others in {} was not checked.",
                            patch::pinnedView(report.steps).value_or(0), listed(pinned)));
    if (!hollow.empty())
        gaps.push_back(text("No value of {} was checked.", listed(hollow)));
    if (!blank.empty())
        gaps.push_back(text("The shaders left nothing to compare in {}.", listed(blank)));
    return gaps;
}

}  // namespace

bool RunReport::isEmpty() const {
    return std::ranges::none_of(result.outputs, &Output::hasChanged);
}

bool RunReport::isWrong() const {
    return !unmet.empty() || !differences.empty() || (result.faults && !result.faults->empty()) ||
           (crossCheck && !crossCheck->differences.empty());
}

std::vector<std::string> RunReport::unproved() const {
    return original && result.edits ? ownersThatNeverRan(*result.edits) : std::vector<std::string>();
}

bool RunReport::passed() const {
    return !isWrong() && unjudged.empty() && !comparesNothing() && unproved().empty() &&
           (!crossCheck || crossCheck->compared > 0);
}

size_t RunReport::checkedCount() const {
    size_t count = 0;
    for (const auto& [name, values] : checked)
        count += values;
    return count;
}

size_t RunReport::comparedCount() const {
    size_t count = 0;
    for (const Output& output : result.outputs)
        count += telling.contains(output.name) ? output.values.size() : 0;
    return count;
}

Expected<RunReport> runAndJudge(const RunRequest& request, const scenario::Scenario& scenario,
                                std::span<const dxil::ShaderPtr> shaders, const RunResult* original,
                                const Runner& run) {
    return Judge(request, scenario, shaders, run).judge(original);
}

Expected<RunReport> runAgainst(const RunRequest& request, const scenario::Scenario& scenario,
                               std::span<const dxil::ShaderPtr> originals, const RunResult& original,
                               std::span<const dxil::ShaderPtr> shaders, const Runner& run) {
    Judge judge(request, scenario, shaders, run);
    judge.setOriginals(originals);
    return judge.judge(&original);
}

std::string verdictOf(const RunReport& report, const scenario::Scenario& scenario) {
    std::vector<std::string> sentences = {outcomeOf(report, scenario)};
    if (const std::optional<std::vector<Fault>>& faults = report.result.faults)
        sentences.insert(faults->empty() ? sentences.end() : sentences.begin(), sentenceOn(*faults));
    if (report.crossCheck)
        sentences.push_back(sentenceOn(*report.crossCheck));
    llvm::append_range(sentences, gapsOf(report, scenario));
    llvm::append_range(sentences, report.result.caveats);
    return llvm::join(sentences, " ");
}

}  // namespace dxlens::run
