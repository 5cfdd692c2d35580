#include "core/cpu/device.h"

#include "core/cpu/draw/draw.h"
#include "core/cpu/graph/run_graph.h"
#include "core/cpu/group.h"
#include "core/cpu/launch.h"
#include "core/cpu/observer.h"
#include "core/cpu/rays/queries.h"
#include "core/cpu/rays/trace.h"

namespace dxlens::cpu {
namespace {

/// A compute shader has no opcode that the interpreter lacks.
class ComputeRun final : public Host {
public:
    ComputeRun(Worker& worker, const Code& code) : group(worker, code, *this, code.stage.entry->threads) {}
    void call(Wave& wave, const Call& call) override {
        wave.fail(text("a compute shader cannot use {}", call.info->name));
    }

    Group group;
};

Expected<run::RunResult> dispatch(Launch& launch, const scenario::Dispatch& work) {
    DXLENS_ASSIGN(const scenario::StageCode stage, scenario::computeStage(launch.program().shaders));
    DXLENS_ASSIGN(const Code* code, launch.compile(stage));
    PerWorker<ComputeRun> runs(launch);
    const std::optional<scenario::Extent>& focus = launch.options().focus;
    const auto idOf = [&](uint64_t index) {
        const auto [x, y, z] = stage.entry->threads;
        return focus ? scenario::Extent{(*focus)[0] / x, (*focus)[1] / y, (*focus)[2] / z}
                     : groupAt(index, work.groups);
    };
    DXLENS_TRY(launch.forEach(focus ? 1 : groupCount(work.groups), [&](Worker& worker, uint64_t index) {
        runs.get(worker, worker, *code).group.run(idOf(index));
    }));
    return launch.finish();
}

Expected<run::RunResult> runWork(Launch& launch, const rays::Worlds& worlds) {
    enableRayQueries(launch, worlds);
    if (Observer* observer = launch.options().observer)
        observer->onRun(launch);
    const auto& work = launch.program().scenario.work;
    if (const auto* drawn = std::get_if<scenario::Draw>(&work))
        return draw(launch, *drawn);
    if (const auto* traced = std::get_if<scenario::Trace>(&work))
        return trace(launch, *traced, worlds);
    if (const auto* graph = std::get_if<scenario::GraphLaunch>(&work))
        return runGraph(launch, *graph);
    return dispatch(launch, std::get<scenario::Dispatch>(work));
}

}  // namespace

Expected<run::RunResult> runProgram(const run::Program& program, const Options& options) {
    const rays::Worlds worlds(program.scenario);
    {
        Launch launch(program, options);
        Expected<run::RunResult> result = runWork(launch, worlds);
        if (!launch.needsOneThread())
            return result;
        llvm::consumeError(result.takeError());
    }
    Options ordered = options;
    ordered.threads = 1;
    Launch launch(program, ordered);
    return runWork(launch, worlds);
}

}  // namespace dxlens::cpu
