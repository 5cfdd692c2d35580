#include "core/report/debug.h"
#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "app/cli/scenario_input.h"
#include "core/debug/open.h"

#include "core/debug/reasons.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

struct Break {
    std::string file;  ///< the end of its path; empty for any
    uint32_t line = 0;

    bool isAt(const dxil::SourceLine& place) const {
        const llvm::StringRef path = place.file;
        return line == place.line &&
               (file.empty() || path.equals_insensitive(file) || path.ends_with_insensitive("/" + file));
    }
};

Expected<Break> parseBreak(llvm::StringRef spelling) {
    const size_t colon = spelling.rfind(':');
    Break place;
    if (colon != llvm::StringRef::npos)
        place.file = llvm::sys::path::convert_to_slash(spelling.take_front(colon), llvm::sys::path::Style::windows);
    if (!llvm::to_integer(spelling.substr(colon + 1), place.line, 10) || place.line == 0)
        return failure("--break takes LINE or FILE:LINE, not '{}'", spelling.str());
    return place;
}

class DebugCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", files_, "A scenario (*.run.json), or the shaders of a pipeline to generate one for",
                    Options::kRequired);
        options.add("--stage", stage_,
                    "compute, vertex, hull, domain, geometry, pixel, amplification, mesh, ray or node",
                    Options::kRequired);
        options.add("--at", at_, "The invocation, such as X,Y of a pixel", Options::kRequired);
        options.add("--break", breaks_, "Stop only at this LINE or FILE:LINE; may be repeated");
        options.add("--why", why_, "Follow a variable, such as colour or colour.x, back from the last stop");
        options.add("--patch", request_.passes, "Find the first value that these passes change");
        options.addSeveral("--against", otherFiles_, "Find the first value that these shaders change");
        options.add("--wave", request_.waveSize, "The wave size, from 4 to 128");
        options.add("--timeout", request_.timeLimitSeconds, "Stop after this many seconds");
        options.flag("--json", asJson_, "Print the stops as JSON");
        addLibraryOptions(options, library_);
        options.footer("Example:\n  dxlens debug lit.run.json --stage pixel --at 120,80 --break 42 --why colour.x");
    }

    Expected<ExitStatus> run() override {
        DXLENS_ASSIGN(const debug::Target target, debug::parseTarget(stage_, at_));
        DXLENS_TRY(checkWaveSize(request_.waveSize));
        if (!request_.passes.empty() && !otherFiles_.empty())
            return failure("--against compares two builds as they are, so leave out --patch");
        Expected<ExitStatus> status = follow(target);
        if (status || !asJson_)
            return status;
        reportBadFile(files_.front(), status.takeError(), asJson_);
        return ExitStatus::Unusable;
    }

private:
    Error chooseStops(report::DebugReport& report) const {
        const debug::Session& session = report.session;
        std::vector<Break> breaks;
        for (const std::string& spelling : breaks_) {
            DXLENS_ASSIGN(breaks.emplace_back(), parseBreak(spelling));
        }
        if (!session.hasSources() && (!breaks.empty() || !why_.empty()))
            return failure(
                "{}: the shader has no lines or variables; compile it with -Zi, or leave out --break and --why",
                files_.front());
        std::vector<bool> isReached(breaks.size());
        for (const debug::Stop& stop : session.stops()) {
            bool stops = breaks.empty() && !report.isCompared;
            for (const auto [index, place] : llvm::enumerate(breaks))
                if (place.isAt(session.lineOf(session.eventAt(stop.cursor))))
                    stops = isReached[index] = true;
            if (stops && !stop.isReturn)
                report.stops.push_back(stop.cursor);
        }
        for (const auto [index, spelling] : llvm::enumerate(breaks_))
            if (!isReached[index])
                report.notes.push_back(text("This invocation runs no instruction of line {}.", spelling));
        return Error::success();
    }

    Error explain(const debug::Debuggee& debuggee, report::DebugReport& report) const {
        const debug::Session& session = report.session;
        const debug::Cursor cursor = breaks_.empty() || report.stops.empty() ? session.end() : report.stops.back();
        if (breaks_.empty())
            report.stops.clear();
        debug::ReasonFinder finder(debuggee);
        std::vector<std::string> names;
        for (const debug::Variable& variable : session.variablesAt(cursor)) {
            names.push_back(variable.name);
            for (const auto [component, value, source] :
                 llvm::zip(variable.type->components, variable.values, variable.sources)) {
                const std::string name = variable.name + component.path;
                if (name != why_ && !name.starts_with(why_ + ".") && !name.starts_with(why_ + "["))
                    continue;
                finder.reasons.push_back({0, {name, value ? toText(*value, component.type) : "optimized away"}});
                if (value)
                    finder.addCauses(session, source, 1);
            }
        }
        report.reasons = std::move(finder.reasons);
        llvm::append_range(report.notes, finder.notes);
        if (report.reasons.empty())
            return failure("there is no variable {} at the last stop{}", why_,
                           names.empty() ? "" : "; there are " + listed(names));
        return Error::success();
    }

    Expected<ExitStatus> follow(const debug::Target& target) const {
        DXLENS_ASSIGN(const ScenarioInput input, loadScenarioInput(files_, library_, request_.passes));
        DXLENS_ASSIGN(const auto shaders, withOtherBuild(input.shaders, otherFiles_));
        const std::string& place = files_.front();
        DXLENS_ASSIGN(const auto debuggee, within(place, debug::Debuggee::prepare(request_, input.scenario, shaders)));
        DXLENS_ASSIGN(const debug::SessionPtr session, within(place, debuggee.open(target)));
        report::DebugReport report{.session = *session,
                                   .isCompared = !request_.passes.empty() || !otherFiles_.empty(),
                                   .notes = session->trace.notes};
        if (report.isCompared) {
            DXLENS_ASSIGN(const auto original,
                          within(place, debug::Debuggee::prepare(request_.unpatched(), input.scenario, input.shaders)));
            DXLENS_ASSIGN(const debug::SessionPtr before, within(place, original.open(target)));
            report.isComparedToEnd = before->trace.isComplete && session->trace.isComplete;
            report.divergence = firstDifference(*before, *session,
                                                request_.passes.empty() ? debug::Change::Edit : debug::Change::Patch);
        }
        DXLENS_TRY(chooseStops(report));
        if (!why_.empty())
            DXLENS_TRY(explain(debuggee, report));
        if (constexpr size_t kMostPrinted = 1000; !asJson_ && report.stops.size() > kMostPrinted) {
            report.notes.push_back(text("Of {} stops, the first {} and the last are shown; --json has them all.",
                                        report.stops.size(), kMostPrinted - 1));
            report.stops.erase(report.stops.begin() + kMostPrinted - 1, report.stops.end() - 1);
        }
        print(asJson_ ? toLine(report::debugJson(report)) : report::debugText(report));
        return report.divergence || !report.isComparedToEnd ? ExitStatus::Finding : ExitStatus::Fine;
    }

    std::vector<std::string> files_;
    std::string stage_;
    std::string at_;
    std::vector<std::string> breaks_;
    std::string why_;
    std::vector<std::string> otherFiles_;
    run::RunRequest request_;
    bool asJson_ = false;
    project::ApplicationFiles library_;
};

}  // namespace

std::unique_ptr<Command> makeDebugCommand() {
    return std::make_unique<DebugCommand>();
}

}  // namespace dxlens::cli
