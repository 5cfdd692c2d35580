#include "core/devices/devices.h"

#include "core/devices/reference.h"
#include "core/support/files.h"

namespace dxlens::devices {
namespace {

using run::RunRequest;
using run::RunResult;
using scenario::Scenario;

Expected<RunResult> runOnReference(const RunRequest& request, const Scenario& scenario, Shaders shaders) {
    DXLENS_ASSIGN(const run::Program program, prepare(request, scenario, shaders));
    return runWithCoverage(program, optionsFor(request));
}

/// Both sides of a comparison must run on one device, so neither may fall back by itself.
run::Runner runnerOf(const RunResult& original) {
    if (original.device == run::kReferenceDevice)
        return runOnReference;
    return run::runInChild;
}

/// The caveats of an original that fell back say why it did.
void keepCaveats(run::RunReport& report) {
    for (const std::string& caveat : report.original->caveats)
        if (report.result.device == run::kReferenceDevice && !llvm::is_contained(report.result.caveats, caveat))
            report.result.caveats.push_back(caveat);
}

void addCoverage(RunResult& result, const RunRequest& request, const Scenario& scenario, Shaders shaders) {
    Expected<run::Program> program = prepare(request, scenario, shaders);
    Expected<RunResult> covered = !program                 ? program.takeError()
                                  : program->edits.empty() ? Expected<RunResult>(RunResult())
                                                           : runWithCoverage(*program, optionsFor(request), true);
    if (covered)
        result.edits = std::move(covered->edits);
    else
        result.caveats.push_back(text("Which edits of the patch ran was not examined, since the reference device could "
                                      "not tell: {}.",
                                      messageOf(covered.takeError())));
}

bool standsFor(const dxil::Shader& other, const dxil::Shader& original) {
    return other.stage == original.stage && (!other.isLibrary() || llvm::any_of(other.entries, [&](const auto& entry) {
               return original.findEntry(entry.name) != nullptr;
           }));
}

}  // namespace

bool asksForReference(const RunRequest& request) {
    return equalsIgnoringCase(request.device, run::kReferenceDevice) || request.sanitizes || request.waveSize != 0;
}

Expected<run::Program> prepare(const RunRequest& request, const Scenario& scenario, Shaders shaders) {
    DXLENS_ASSIGN(const std::vector<patch::Step> steps, patch::parseStepsIfAny(request.passes));
    DXLENS_TRY(run::requireCompiled(shaders));
    return run::prepare(scenario, {shaders.begin(), shaders.end()}, steps);
}

Expected<RunResult> runOnce(const RunRequest& request, const Scenario& scenario, Shaders shaders) {
    const bool mayFallBack = request.device.empty() && !request.validates;
    if (asksForReference(request) || (mayFallBack && std::holds_alternative<scenario::GraphLaunch>(scenario.work)))
        return runOnReference(request, scenario, shaders);
    run::Phase reached = run::Phase::Starting;
    Expected<RunResult> result = runInChildUntil(reached, request, scenario, shaders);
    // What is wrong with the scenario is so on any device, and a crash or a hang while it runs is the user's finding.
    if (result || !mayFallBack || reached == run::Phase::Patching || reached >= run::Phase::Running)
        return result;
    const std::string reason = messageOf(result.takeError());
    DXLENS_ASSIGN(const run::Program program, prepare(request, scenario, shaders));
    Expected<RunResult> own = runWithCoverage(program, optionsFor(request));
    if (!own)
        return failure("{}. Nor can the reference device run it: {}", reason, messageOf(own.takeError()));
    own->caveats.push_back(text("It ran on the reference device, because Vulkan could not run it: {}.",
                                llvm::StringRef(reason).split('\n').first.str()));
    return own;
}

Expected<run::RunReport> runAndJudge(const RunRequest& request, const Scenario& scenario, Shaders shaders,
                                     const RunResult* original) {
    if (!original)
        return run::runAndJudge(request, scenario, shaders, nullptr, runOnce);
    DXLENS_ASSIGN(run::RunReport report, run::runAndJudge(request, scenario, shaders, original, runnerOf(*original)));
    keepCaveats(report);
    if (!report.result.edits)
        addCoverage(report.result, request, scenario, shaders);
    return report;
}

Expected<run::RunReport> runAgainst(const RunRequest& request, const Scenario& scenario, Shaders originals,
                                    const RunResult& original, Shaders shaders) {
    DXLENS_ASSIGN(run::RunReport report,
                  run::runAgainst(request, scenario, originals, original, shaders, runnerOf(original)));
    keepCaveats(report);
    return report;
}

Expected<std::vector<dxil::ShaderPtr>> withReplaced(Shaders originals, Shaders others) {
    std::vector<dxil::ShaderPtr> shaders(originals.begin(), originals.end());
    for (const dxil::ShaderPtr& other : others) {
        const auto found = std::ranges::find_if(originals, [&](const auto& own) { return standsFor(*other, *own); });
        if (found == originals.end())
            return failure("{}: the scenario has no {} for it to replace", other->path,
                           other->isLibrary() ? "library with any of its exports"
                                              : text("{} shader", nameOf(other->stage)));
        dxil::ShaderPtr& place = shaders[found - originals.begin()];
        if (place != *found)
            return failure("{} and {} would both replace {}; give one of them", place->path, other->path,
                           fileName((*found)->path));
        place = other;
    }
    return shaders;
}

std::vector<run::DeviceSummary> listDevices(std::string* whyNoVulkan) {
    Expected<std::vector<run::DeviceSummary>> found = run::listDevicesInChild();
    std::vector<run::DeviceSummary> devices = found ? std::move(*found) : std::vector<run::DeviceSummary>();
    const std::string reason = !found            ? messageOf(found.takeError())
                               : devices.empty() ? "no Vulkan 1.3 device was found; install a GPU driver"
                                                 : "";
    if (whyNoVulkan)
        *whyNoVulkan = reason;
    devices.push_back({.name = std::string(run::kReferenceDevice),
                       .kind = "reference",
                       .driver = "dxlens",
                       .waveSize = 32,
                       .abilities = {"every stage", "work graphs", "waves of 4 to 128 lanes", "the sanitizer"},
                       .gaps = {"sampler feedback"}});
    return devices;
}

}  // namespace dxlens::devices
