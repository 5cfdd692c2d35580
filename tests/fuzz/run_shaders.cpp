// The targets that execute their input.
#include "core/cost/lines.h"
#include "core/debug/causes.h"
#include "core/debug/open.h"
#include "core/dxil/debug_module.h"
#include "core/input/input.h"
#include "core/pipeline/check.h"
#include "core/report/debug.h"
#include "core/report/inspection.h"
#include "core/scenario/generate.h"
#include "tests/fuzz/readers.h"
#include "tests/support/data.h"

#include <nlohmann/json.hpp>

namespace dxlens::fuzz {
namespace {

/// A mutation easily makes a loop endless.
constexpr uint32_t kRunSeconds = 1;
/// Of a trace, whose every stop would take too long to ask about.
constexpr size_t kMostStops = 12;

dxil::ShaderPtr shaderIn(Bytes input) {
    const std::optional<input::InputFile> file = llvm::expectedToStdOptional(input::loadBytes("fuzz", input));
    return file && file->shaders.size() == 1 ? file->shaders.front() : nullptr;
}

/// The generated one, with as few invocations as still reach each stage.
std::optional<scenario::Scenario> smallScenarioFor(const dxil::ShaderPtr& shader) {
    auto small = shader ? llvm::expectedToStdOptional(scenario::generateScenario({&shader, 1})) : std::nullopt;
    if (!small)
        return std::nullopt;
    if (auto* dispatch = std::get_if<scenario::Dispatch>(&small->work))
        dispatch->groups = {1, 1, 1};
    if (auto* trace = std::get_if<scenario::Trace>(&small->work))
        trace->size = {3, 3, 1};
    if (auto* draw = std::get_if<scenario::Draw>(&small->work)) {
        draw->target = {4, 4};
        draw->instances = 1;
        if (draw->mesh)
            draw->mesh->detail = 2;
        if (draw->groups)
            draw->groups = scenario::Extent{1, 1, 1};
    }
    return small;
}

bool runOnReference(const dxil::ShaderPtr& shader, bool sanitizes) {
    const std::optional<scenario::Scenario> small = smallScenarioFor(shader);
    const auto program = small ? llvm::expectedToStdOptional(run::prepare(*small, {shader}, {})) : std::nullopt;
    return program &&
           test::errorOf(
               cpu::runProgram(*program, {.sanitizes = sanitizes, .threads = 1, .timeLimitSeconds = kRunSeconds}))
               .empty();
}

debug::Target firstInvocationOf(const dxil::Shader& shader) {
    const std::string_view stage = shader.isLibrary() ? "ray" : debug::stageWordOf(shader.stage);
    const std::string_view place = stage == "pixel" ? "2,2" : stage == "domain" ? "0,0,0" : "0";
    return llvm::expectedToStdOptional(debug::parseTarget(stage, place)).value_or(debug::Target{.at = {0}});
}

void askEverything(const debug::Session& session) {
    report::DebugReport report{.session = session};
    for (size_t index = 0; index < session.stops().size(); index += 1 + session.stops().size() / kMostStops) {
        const debug::Cursor cursor = report.stops.emplace_back(session.stops()[index].cursor);
        session.stackAt(cursor);
        session.lineValuesAt(cursor);
        session.step(cursor, debug::Move::Over, false);
        session.step(cursor, debug::Move::Out, true);
        causesOf(session, cursor);
    }
    for (const debug::Variable& variable : session.variablesAt(session.end()))
        if (!variable.sources.empty() && variable.sources.front() != debug::kNone)
            causesOf(session, variable.sources.front());
    report.divergence = firstDifference(session, session, debug::Change::Edit);
    report::debugText(report);
    toLine(report::debugJson(report));
}

}  // namespace

bool debugShader(Bytes input) {
    const dxil::ShaderPtr shader = shaderIn(input);
    if (!shader)
        return false;
    const dxil::SourceMap sources = dxil::findSources(*shader);
    if (const auto measured = llvm::expectedToStdOptional(cost::analyzeCost(*shader, sources)))
        cost::costByLine(*measured, sources);
    const std::optional<scenario::Scenario> small = smallScenarioFor(shader);
    if (!small)
        return false;
    const auto debuggee =
        llvm::expectedToStdOptional(debug::Debuggee::prepare({.timeLimitSeconds = kRunSeconds}, *small, {&shader, 1}));
    const auto session =
        debuggee ? llvm::expectedToStdOptional(debuggee->open(firstInvocationOf(*shader))) : std::nullopt;
    if (session)
        askEverything(**session);
    return session && (*session)->hasSources();
}

bool runShader(Bytes input) {
    const dxil::ShaderPtr shader = shaderIn(input);
    return runOnReference(shader, false) && runOnReference(shader, true);
}

bool openWorkGraph(Bytes input) {
    const dxil::ShaderPtr shader = shaderIn(input);
    if (!shader)
        return false;
    test::errorOf(report::inspectionJson(*shader));
    test::errorOf(report::inspectionText(*shader));
    pipeline::checkPipeline({&shader, 1});
    return runOnReference(shader, true);
}

}  // namespace dxlens::fuzz
